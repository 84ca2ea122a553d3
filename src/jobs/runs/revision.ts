import type { ApifyApi } from '../../apify/api.js';
import { apifyClock } from '../../apify/clock.js';
import { isOutOfReach } from '../../apify/datasets.js';
import { endedAt, getRun, hasEnded, SETTLING_MS } from '../../apify/runs.js';
import type { JobOutcome, JobRecord, RunOutcome } from '../record.js';
import type { Runtime } from '../runtime.js';
import { lookForStart } from './lost-start.js';
import type { LostStart } from './start-records.js';

const FOUND_LATE =
  'A run whose start got no answer has since been found. The same call again uses its rows without paying again.';

function isDue({ settlesAt }: RunOutcome): boolean {
  return settlesAt !== undefined && settlesAt <= apifyClock.now();
}

/** Brings a finished job up to date: settled costs, and runs or rows that Apify showed only later. */
export async function revise(
  runtime: Runtime,
  api: ApifyApi,
  job: JobRecord,
  redo: () => Promise<JobRecord>,
): Promise<JobRecord> {
  const { outcome } = job;
  if (!api.token || !outcome?.runs.some((run) => run.lost || isDue(run))) return job;
  const runs = await Promise.all(
    outcome.runs.map((run) => (run.lost ? found(runtime, api, run, run.lost) : settled(api, run))),
  );
  const wasFound = runs.some((run, index) => outcome.runs[index]?.lost && !run.lost);
  if (outcome.replayable && (wasFound || (await hasLateRows(runtime, api, job.id, outcome)))) return redo();
  if (runs.every((run, index) => run === outcome.runs[index])) return job;
  const revised = {
    ...job,
    outcome: { ...outcome, runs, notes: wasFound ? [FOUND_LATE, ...outcome.notes] : outcome.notes },
  };
  runtime.background.run("a job's revision", runtime.records.save(revised));
  return revised;
}

async function hasLateRows({ items }: Runtime, api: ApifyApi, buyer: string, { runs }: JobOutcome): Promise<boolean> {
  const later = runs.filter(isDue).map(async ({ datasetId, itemCount: offset }) => {
    if (!datasetId || offset === undefined) return false;
    return items.copyLateItems(api, { datasetId, buyer }, offset);
  });
  return (await Promise.all(later)).includes(true);
}

async function settled(api: ApifyApi, run: RunOutcome): Promise<RunOutcome> {
  if (!run.runId || !isDue(run)) return run;
  const final = await getRun(api, run.runId).catch((error) => {
    if (!isOutOfReach(error)) throw error;
  });
  return { ...run, costUsd: final?.usageTotalUsd ?? run.costUsd, settlesAt: undefined };
}

async function found({ store }: Runtime, api: ApifyApi, unknown: RunOutcome, lost: LostStart): Promise<RunOutcome> {
  const { startKey } = unknown;
  const report = await lookForStart(store, api, startKey, lost);
  if (report?.kind !== 'started') return unknown;
  await store.put(startKey, report);
  const run = await getRun(api, report.runId);
  if (!run) return unknown;
  const settlesAt = hasEnded(run)
    ? endedAt(run) + SETTLING_MS
    : lost.intent.at + lost.intent.timeoutSecs * 1000 + SETTLING_MS;
  return { startKey, runId: run.id, datasetId: run.defaultDatasetId, costUsd: run.usageTotalUsd ?? 0, settlesAt };
}
