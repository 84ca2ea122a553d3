import type { ApifyApi } from '../apify/api.js';
import { apifyClock } from '../apify/clock.js';
import { countItems, unpinDataset } from '../apify/datasets.js';
import { HOUR_MS } from '../base/time.js';
import { listAll } from '../store/store.js';
import { removeJob, removePurchases } from './erasure.js';
import { BOUGHT_KEY_PREFIX, idPrefixAt, JOB_KEY_PREFIX, JOBS_KEPT_MS, type JobRecord, jobScopedKey } from './record.js';
import { lastUseKey } from './runs/purchases.js';
import type { Started } from './runs/start-records.js';
import type { Runtime } from './runtime.js';

const SWEEP_EVERY_MS = HOUR_MS;
const JOBS_PER_SWEEP = 25;
const CURSOR_KEY = 'sweep.cursor';
const SWEPT_KEY = 'sweep.at';

const expiredBefore = (): number => apifyClock.now() - JOBS_KEPT_MS;

/** Removes what has expired, a bounded amount at a time, in the background of calls. */
export class Sweeper {
  readonly tasks: ((api: ApifyApi) => Promise<unknown>)[] = [];
  private dueAt = 0;

  constructor(private readonly runtime: Runtime) {}

  sweepIfDue(api: ApifyApi): void {
    if (Date.now() < this.dueAt) return;
    this.dueAt = Date.now() + SWEEP_EVERY_MS;
    void this.runtime.background.run('clean-up', this.sweep(api));
  }

  /** Standby starts many processes, so one record tells each whether another has just swept. */
  private async sweep(api: ApifyApi): Promise<void> {
    const { store, background, settler, ledger, closing } = this.runtime;
    if (Math.abs(apifyClock.now() - ((await store.get<number>(SWEPT_KEY)) ?? 0)) < SWEEP_EVERY_MS) return;
    const others = [() => settler.reviewHolds(api), ...this.tasks].map((task) => background.run('clean-up', task(api)));
    const haveMore = [await this.sweepJobs(api), await this.sweepPurchases(), await ledger.sweep()];
    await Promise.all(others);
    if (haveMore.includes(true)) this.dueAt = 0;
    else if (!closing.aborted) await store.put(SWEPT_KEY, apifyClock.now());
  }

  private async sweepJobs(api: ApifyApi): Promise<boolean> {
    const { store, records, closing } = this.runtime;
    // Jobs whose datasets live on stay, so a cursor keeps them from hiding the older ones.
    const cursor = await store.get<string>(CURSOR_KEY);
    const after = cursor ?? JOB_KEY_PREFIX + idPrefixAt(expiredBefore());
    const keys = await store.list(JOB_KEY_PREFIX, { after, limit: JOBS_PER_SWEEP });
    for (const key of keys) {
      if (closing.aborted) return false;
      const job = await records.find(key.slice(JOB_KEY_PREFIX.length));
      if (!job || (await isStillReadable(api, job))) continue;
      // Asking Apify may have shown this machine's clock to be wrong.
      if (job.startedAt >= expiredBefore()) continue;
      if (!job.outcome) await this.unpinDatasets(api, job);
      await removeJob(this.runtime, job);
    }
    if (keys.length === JOBS_PER_SWEEP) await store.put(CURSOR_KEY, keys.at(-1));
    else if (cursor) await store.delete(CURSOR_KEY);
    return keys.length === JOBS_PER_SWEEP;
  }

  /** For a job that nobody came back to finish. */
  private async unpinDatasets(api: ApifyApi, { id }: JobRecord): Promise<void> {
    const { store } = this.runtime;
    for await (const key of listAll(store, jobScopedKey(id, 'run', ''))) {
      const datasetId = (await store.get<Partial<Started>>(key))?.datasetId;
      if (datasetId) await unpinDataset(api, datasetId);
    }
  }

  /** A purchase stays for as long as the last job that drew on it. */
  private async sweepPurchases(): Promise<boolean> {
    const { store, closing } = this.runtime;
    let after = BOUGHT_KEY_PREFIX + idPrefixAt(expiredBefore());
    for (let removed = 0; removed < JOBS_PER_SWEEP && !closing.aborted; ) {
      const [key] = await store.list(BOUGHT_KEY_PREFIX, { after, limit: 1 });
      const buyer = key?.split('.')[1];
      if (!buyer) return false;
      after = `${BOUGHT_KEY_PREFIX}${buyer}~`;
      if (((await store.get<number>(lastUseKey(buyer))) ?? 0) > expiredBefore()) continue;
      await removePurchases(this.runtime, buyer);
      removed++;
    }
    return true;
  }
}

async function isStillReadable(api: ApifyApi, { outcome, hasToken }: JobRecord): Promise<boolean> {
  if (!outcome) return hasToken && !api.token;
  const [part] = outcome.parts;
  if (part?.source !== 'dataset') return false;
  return !api.token || (await countItems(api, part.datasetId).catch(() => 0)) !== undefined;
}
