import { apifyClock } from '../apify/clock.js';
import { LeadlineError } from '../base/errors.js';
import { DAY_MS } from '../base/time.js';
import { hasLostStart, JOBS_KEPT_MS, type JobRecord, newJobId } from './record.js';
import type { Runtime } from './runtime.js';

/*
 * The jobs for one call form a numbered chain of claims. A record points at the latest, so that it is found without
 * walking the chain.
 */

type Call = JobRecord['call'];
type Stores = Pick<Runtime, 'store' | 'records' | 'purchases'>;

interface Latest {
  generation: number;
  jobId: string;
}

export interface Reuse {
  hash: string;
  fresh: boolean;
  /** How long a finished job answers. */
  reuseMs: number;
}

export interface Opening extends Reuse {
  /** The new job's terms. Throws when it cannot be afforded. Not called when an earlier job answers. */
  admit(): Promise<Omit<JobRecord, 'id' | 'startedAt' | 'call'>>;
}

const latestKey = (hash: string): string => `call.${hash}`;
const claimKey = ({ hash, generation }: Call): string => `call.${hash}.${generation}`;

/** Rows that nobody has collected answer however old they are: the time counts from their first delivery. */
async function answers({ purchases }: Stores, job: JobRecord, { fresh, reuseMs }: Reuse): Promise<boolean> {
  const { outcome } = job;
  if (!outcome || fresh) return !outcome;
  const now = apifyClock.now();
  if (hasLostStart(outcome)) return now - outcome.finishedAt < DAY_MS;
  if (!outcome.hasData || now - job.startedAt > JOBS_KEPT_MS) return false;
  const deliveredAt = job.maxUsd === undefined ? outcome.finishedAt : await purchases.deliveredAt(job.id);
  if (deliveredAt === undefined) return true;
  const keptMs = Math.min(reuseMs, job.reuseMs ?? reuseMs);
  return (
    keptMs > 0 && now - deliveredAt < keptMs && (outcome.draws ?? []).every(({ servesUntil }) => now < servesUntil)
  );
}

/** The earlier job that would answer this call, without opening one. */
export async function findAnswer(stores: Stores, reuse: Reuse): Promise<JobRecord | undefined> {
  const latest = await stores.store.get<Latest>(latestKey(reuse.hash));
  const job = latest && (await stores.records.find(latest.jobId));
  return job && (await answers(stores, job, reuse)) ? job : undefined;
}

/** The job that answers this call: an earlier one, or a new one that is now recorded. */
export async function openOrJoin(stores: Stores, opening: Opening): Promise<{ job: JobRecord; isNew: boolean }> {
  const { store, records } = stores;
  const { hash, admit } = opening;
  const askedAt = Date.now();
  const usable = async (latest: Latest | undefined): Promise<JobRecord | undefined> => {
    const job = latest && (await records.find(latest.jobId));
    const ageMs = apifyClock.now() - (job?.startedAt ?? 0);
    const isTwin = ageMs >= 0 && ageMs < Date.now() - askedAt;
    return job && (isTwin || (await answers(stores, job, opening))) ? job : undefined;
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
    const startedAt = apifyClock.now();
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
