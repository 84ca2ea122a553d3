import type { ApifyApi } from '../apify/api.js';
import { apifyClock } from '../apify/clock.js';
import { deleteDataset } from '../apify/datasets.js';
import { listAll } from '../store/store.js';
import { feeKey } from './money/settling.js';
import { BOUGHT_KEY_PREFIX, boughtKey, JOB_KEY_PREFIX, type JobRecord, jobScopedKey, openKey } from './record.js';
import { forgetCall } from './reuse.js';
import type { Purchase } from './runs/purchases.js';
import type { Runtime } from './runtime.js';

/** Gives its argument back, the same object, unless it holds something to erase. Arrays keep their length. */
export type Eraser = <T>(value: T) => T;

export async function* allJobs({ store, records }: Runtime): AsyncIterable<JobRecord> {
  for await (const key of listAll(store, JOB_KEY_PREFIX)) {
    const job = await records.find(key.slice(JOB_KEY_PREFIX.length));
    if (job) yield job;
  }
}

/** Removes a job, but not what it bought. Its own record goes last, so that an interrupted removal can be repeated. */
export async function removeJob(runtime: Runtime, job: JobRecord): Promise<void> {
  const { store, records } = runtime;
  const { runs = [], claims = [], memos = [] } = job.outcome ?? {};
  // It must end before its start claims go, or it could be carried on and start its runs again.
  if (!job.outcome) await records.save({ ...job, outcome: abandonedOutcome(job) });
  await forgetCall(runtime, job);
  for await (const key of listAll(store, jobScopedKey(job.id, ''))) {
    const kind = key.split('.')[2];
    if (kind === 'run') await store.dropClaim(key);
    if (kind === 'step') await store.dropClaim(key.slice(0, key.lastIndexOf('.')));
    await store.delete(key);
  }
  for (const run of runs) if (!run.runId) await store.dropClaim(run.startKey);
  for (const key of claims) await store.dropClaim(key);
  for (const key of memos) if ((await store.get<{ jobId: string }>(key))?.jobId === job.id) await store.delete(key);
  if (job.feeUsd) await store.dropClaim(feeKey(job.id));
  await store.delete(openKey(job.id));
  await records.remove(job.id);
}

/** Removes what a job bought, and gives the IDs of the Apify datasets that held it. */
export async function removePurchases({ store, searches, purchases }: Runtime, buyer: string): Promise<string[]> {
  const datasetIds = new Set<string>();
  for await (const key of listAll(store, boughtKey(buyer, ''))) {
    const [, , kind, name = ''] = key.split('.');
    const purchase = kind === 'run' ? await store.get<Purchase>(key) : undefined;
    if (purchase) await searches.forget(purchase);
    if (purchase?.datasetId) datasetIds.add(purchase.datasetId);
    if (kind === 'items') datasetIds.add(name);
    await store.delete(key);
  }
  purchases.forget();
  return [...datasetIds];
}

/** Gives the datasets that Apify would not delete. */
export async function deleteDatasets(api: ApifyApi, datasetIds: Iterable<string>): Promise<string[]> {
  const kept: string[] = [];
  for (const id of new Set(datasetIds)) if (!api.token || !(await deleteDataset(api, id))) kept.push(id);
  return kept;
}

/** Passes everything that was scraped or typed through `erase`. Gives the datasets whose copies changed. */
export async function rewriteAll(runtime: Runtime, erase: Eraser): Promise<Set<string>> {
  const { store, records, rowParts, purchases } = runtime;
  const rewrite = async (key: string): Promise<boolean> => {
    const stored = await store.get(key);
    const erased = erase(stored);
    if (erased !== stored) await store.put(key, erased);
    return erased !== stored;
  };
  const datasetIds = new Set<string>();
  for await (const key of listAll(store, BOUGHT_KEY_PREFIX)) {
    const [, , kind, name = ''] = key.split('.');
    if (kind === 'run') await rewrite(key);
    if (kind === 'items' && (await rewrite(key))) datasetIds.add(name);
  }
  for await (const job of allJobs(runtime)) {
    const { runs = [], draws = [] } = job.outcome ?? {};
    let hasChanged = [...runs, ...draws].some(({ datasetId = '' }) => datasetIds.has(datasetId));
    for (const kind of ['rows', 'step']) {
      for await (const key of listAll(store, jobScopedKey(job.id, kind, ''))) if (await rewrite(key)) hasChanged = true;
    }
    const { outcome, ...erased } = erase(job);
    if (!hasChanged && erased.args === job.args && outcome === job.outcome) continue;
    await records.save({ ...erased, outcome: outcome && { ...outcome, erasedAt: apifyClock.now() } });
  }
  rowParts.forget();
  purchases.forget();
  return datasetIds;
}

function abandonedOutcome({ startedAt }: JobRecord): JobRecord['outcome'] {
  const error = { code: 'expired', message: 'This job was removed before it had ended. Repeat the original call.' };
  const nothing = { total: 0, parts: [], runs: [], hasData: false, feeUsd: 0, notes: [] };
  return { status: 'failed', finishedAt: startedAt, ...nothing, error };
}
