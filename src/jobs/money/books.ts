import { DAY_MS } from '../../base/time.js';
import { roundUsd, sumUsd } from '../../base/usd.js';
import type { SequenceRules } from '../../store/sequence.js';
import { JOBS_KEPT_MS } from '../record.js';

// Spend is summed by the five minutes, rounded later, which bounds the size of the books.
const BUCKET_MS = 5 * 60_000;

/** Money set aside for one run start or one fee. */
export interface Hold {
  /** The key of the start's or the fee's claim. */
  id: string;
  /** Tells this hold from a later one with the same ID, so that it is settled only once. */
  nonce: string;
  jobId: string;
  capUsd: number;
  expectedUsd: number;
  at: number;
  /** A day after the last moment at which the money could be spent. */
  until: number;
}

export interface Books {
  /** Settled spend, by the time at which it leaves the 24-hour window. */
  spent: Record<string, number>;
  holds: Record<string, Hold>;
  /** The settled spend of jobs that have not ended. */
  jobs: Record<string, { usd: number; until: number }>;
}

export type HoldRef = Pick<Hold, 'id' | 'nonce'>;

export type Posting =
  | { kind: 'hold'; hold: Hold }
  | ({ kind: 'expect'; usd: number } & HoldRef)
  | ({ kind: 'settle'; usd: number; spentAt: number } & HoldRef)
  | { kind: 'close'; jobId: string };

export interface BooksEntry {
  at: number;
  postings: Posting[];
}

export const BOOK_RULES: SequenceRules<Books, BooksEntry> = {
  initial: () => ({ spent: {}, holds: {}, jobs: {} }),
  apply(before, { at, postings }) {
    const books: Books = { spent: {}, holds: {}, jobs: {} };
    for (const [until, usd] of Object.entries(before.spent)) if (Number(until) > at) books.spent[until] = usd;
    for (const hold of Object.values(before.holds)) if (hold.until > at) books.holds[hold.id] = hold;
    for (const [id, job] of Object.entries(before.jobs)) if (job.until > at) books.jobs[id] = job;
    for (const posting of postings) post(books, posting);
    return books;
  },
};

/** Changes `books`, which must be a copy made by `BOOK_RULES.apply`. Posting the same thing twice changes nothing. */
export function post(books: Books, posting: Posting): void {
  if (posting.kind === 'close') {
    delete books.jobs[posting.jobId];
    return;
  }
  if (posting.kind === 'hold') {
    const { hold } = posting;
    books.holds[hold.id] = hold;
    books.jobs[hold.jobId] ??= { usd: 0, until: hold.at + JOBS_KEPT_MS };
    return;
  }
  const hold = books.holds[posting.id];
  if (hold?.nonce !== posting.nonce) return;
  if (posting.kind === 'expect') {
    books.holds[hold.id] = { ...hold, expectedUsd: posting.usd, capUsd: Math.max(hold.capUsd, posting.usd) };
    return;
  }
  delete books.holds[hold.id];
  if (!posting.usd) return;
  const until = Math.ceil(posting.spentAt / BUCKET_MS) * BUCKET_MS + DAY_MS;
  books.spent[until] = sumUsd([books.spent[until], posting.usd]);
  const job = books.jobs[hold.jobId];
  if (job) books.jobs[hold.jobId] = { ...job, usd: roundUsd(job.usd + posting.usd) };
}

/** The settled spend plus each open hold as `weigh` counts it, for the last 24 hours or for one job. */
export function committedUsd(books: Books, weigh: (hold: Hold) => number, jobId?: string): number {
  let usd = jobId ? (books.jobs[jobId]?.usd ?? 0) : sumUsd(Object.values(books.spent));
  for (const hold of Object.values(books.holds)) if (!jobId || hold.jobId === jobId) usd += weigh(hold);
  return roundUsd(usd);
}

export const atCap = (hold: Hold): number => hold.capUsd;
export const asExpected = (hold: Hold): number => hold.expectedUsd;
