import { createHash } from 'node:crypto';
import { LeadlineError } from '../base/errors.js';
import { isObject } from '../base/json.js';
import { DAY_MS } from './money/books.js';
import { hasLostStart, type JobRecord, newJobId } from './record.js';
import type { Runtime } from './runtime.js';

/*
 * The jobs for one call form a numbered chain of claims. A record points at the latest, so that it is found without
 * walking the chain.
 */

type Call = JobRecord['call'];
type Stores = Pick<Runtime, 'store' | 'records'>;

interface Latest {
  generation: number;
  jobId: string;
}

export interface Opening {
  hash: string;
  /** How old a finished job may be; 0 for `fresh`. */
  reuseMs: number;
  /** The new job's terms. Throws when it cannot be afforded. Not called when an earlier job answers. */
  admit(): Promise<Omit<JobRecord, 'id' | 'startedAt' | 'call'>>;
}

const latestKey = (hash: string): string => `call.${hash}`;
const claimKey = ({ hash, generation }: Call): string => `call.${hash}.${generation}`;

export function hashCall(identity: unknown): string {
  const canonical = JSON.stringify(identity, (_name, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
  return createHash('sha256').update(canonical).digest('hex').slice(0, 32);
}

function answers({ outcome }: JobRecord, reuseMs: number): boolean {
  if (!outcome) return true;
  const age = Date.now() - outcome.finishedAt;
  if (hasLostStart(outcome)) return reuseMs > 0 && age < DAY_MS;
  return outcome.hasData && reuseMs > 0 && age < reuseMs;
}

/** The job that answers this call: an earlier one, or a new one that is now recorded. */
export async function openOrJoin(
  { store, records }: Stores,
  { hash, reuseMs, admit }: Opening,
): Promise<{ job: JobRecord; isNew: boolean }> {
  const askedAt = Date.now();
  const usable = async (latest: Latest | undefined): Promise<JobRecord | undefined> => {
    const job = latest && (await records.find(latest.jobId));
    return job && (answers(job, reuseMs) || job.startedAt > askedAt) ? job : undefined;
  };
  let latest = await store.get<Latest>(latestKey(hash));
  for (;;) {
    const earlier = await usable(latest);
    if (earlier) return { job: earlier, isNew: false };
    let terms: Awaited<ReturnType<Opening['admit']>>;
    try {
      terms = await admit();
    } catch (refusal) {
      // The money may have gone to this very call, made at the same moment on another process.
      const twin = await usable(await store.get<Latest>(latestKey(hash)));
      if (twin) return { job: twin, isNew: false };
      throw refusal;
    }
    const startedAt = Date.now();
    const call = { hash, generation: latest ? latest.generation + 1 : 0 };
    const job: JobRecord = { id: newJobId(startedAt), startedAt, call, ...terms };
    await records.save(job);
    latest = { generation: call.generation, jobId: await store.claim(claimKey(call), job.id) };
    await store.put(latestKey(hash), latest);
    if (latest.jobId === job.id) return { job, isNew: true };
    await records.remove(job.id);
  }
}

/** A process can die between recording a job and claiming its call, and another job may have the call by now. */
export async function confirmOwnsCall({ store, records }: Stores, job: JobRecord): Promise<void> {
  const owner = await store.claim(claimKey(job.call), job.id);
  if (owner === job.id) return;
  await records.remove(job.id);
  throw new LeadlineError(
    'job_not_found',
    `Job ${job.id} never started, because job ${owner} answers the same call. Ask for that one.`,
  );
}

export async function forgetCall({ store }: Stores, { id, call }: JobRecord): Promise<void> {
  if ((await store.claim(claimKey(call), id)) === id) await store.dropClaim(claimKey(call));
  if ((await store.get<Latest>(latestKey(call.hash)))?.jobId === id) await store.delete(latestKey(call.hash));
}
