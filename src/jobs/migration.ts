import pLimit from 'p-limit';
import { listAll, type Store } from '../store/store.js';
import type { Beat } from './heartbeat.js';
import { JOB_KEY_PREFIX, type JobRecord, openKey } from './record.js';

/**
 * From format 1. Its records read as they are. Marking its unfinished jobs, and those with rows at Apify, as left open
 * has the next call finish them and copy their rows.
 */
export async function migrateJobs(store: Store): Promise<void> {
  const keys: string[] = [];
  for await (const key of listAll(store, JOB_KEY_PREFIX)) keys.push(key);
  await pLimit(16).map(keys, async (key) => {
    const job = await store.get<JobRecord>(key);
    if (!job || job.outcome?.runs.some((run) => run.datasetId) === false) return;
    await store.put(openKey(job.id), { until: 0 } satisfies Beat);
  });
}
