import type { ApifyApi } from '../apify/api.js';
import { countItems } from '../apify/datasets.js';
import { listAll } from '../store/list-all.js';
import { feeKey } from './money/settling.js';
import { idPrefixAt, JOB_KEY_PREFIX, JOBS_KEPT_MS, type JobRecord, jobScopedKey } from './record.js';
import { forgetCall } from './reuse.js';
import type { Runtime } from './runtime.js';

const SWEEP_EVERY_MS = 3_600_000;
const JOBS_PER_SWEEP = 25;
const CURSOR_KEY = 'sweep.cursor';

/** Removes what has expired, a bounded amount at a time, in the background of calls. */
export class Sweeper {
  readonly tasks: (() => Promise<void>)[] = [];
  private dueAt = 0;

  constructor(private readonly runtime: Runtime) {}

  sweepIfDue(api: ApifyApi): void {
    if (Date.now() < this.dueAt) return;
    this.dueAt = Date.now() + SWEEP_EVERY_MS;
    const { background, settler } = this.runtime;
    const own = [() => this.sweepHistory(api), () => settler.reviewHolds(api)];
    for (const task of [...own, ...this.tasks]) background.run('clean-up', task());
  }

  private async sweepHistory(api: ApifyApi): Promise<void> {
    const { store, records, ledger, closing } = this.runtime;
    const newestExpired = `${JOB_KEY_PREFIX}${idPrefixAt(Date.now() - JOBS_KEPT_MS)}`;
    // Jobs whose datasets live on stay, so a cursor keeps them from hiding the older ones.
    const cursor = await store.get<string>(CURSOR_KEY);
    const keys = await store.list(JOB_KEY_PREFIX, { after: cursor ?? newestExpired, limit: JOBS_PER_SWEEP });
    for (const key of keys) {
      if (closing.aborted) return;
      const job = await records.find(key.slice(JOB_KEY_PREFIX.length));
      if (job && !(await isStillReadable(api, job))) await this.remove(job);
    }
    if (keys.length === JOBS_PER_SWEEP) await store.put(CURSOR_KEY, keys.at(-1));
    else if (cursor) await store.delete(CURSOR_KEY);
    const hasMoreEntries = await ledger.sweep();
    if (keys.length === JOBS_PER_SWEEP || hasMoreEntries) this.dueAt = 0;
  }

  /** The job's own record goes last, so that an interrupted removal is taken up again. */
  private async remove(job: JobRecord): Promise<void> {
    const { store, records } = this.runtime;
    await records.save({ ...job, outcome: job.outcome ?? expiredOutcome(job) });
    for await (const key of listAll(store, jobScopedKey(job.id, ''))) {
      const kind = key.split('.')[2];
      if (kind === 'run') await store.dropClaim(key);
      if (kind === 'step') await store.dropClaim(key.slice(0, key.lastIndexOf('.')));
      await store.delete(key);
    }
    for (const run of job.outcome?.runs ?? []) if (!run.runId) await store.dropClaim(run.startKey);
    if (job.feeUsd) await store.dropClaim(feeKey(job.id));
    await forgetCall(this.runtime, job);
    await records.remove(job.id);
  }
}

/** An unfinished job must end before its start claims go, or it could be carried on and start its runs again. */
function expiredOutcome({ startedAt }: JobRecord): JobRecord['outcome'] {
  const error = { code: 'expired', message: 'This job was not asked for within 30 days. Repeat the original call.' };
  return {
    status: 'failed',
    finishedAt: startedAt,
    total: 0,
    parts: [],
    runs: [],
    hasData: false,
    feeUsd: 0,
    notes: [],
    error,
  };
}

async function isStillReadable(api: ApifyApi, { outcome }: JobRecord): Promise<boolean> {
  const [part] = outcome?.parts ?? [];
  if (part?.source !== 'dataset') return false;
  return !api.token || (await countItems(api, part.datasetId).catch(() => 0)) !== undefined;
}
