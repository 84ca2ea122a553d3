import type { ErrorInfo } from '../base/errors.js';
import type { WorkContext } from './context.js';
import type { JobResult } from './kind.js';
import type { JobRecord, Outcome } from './record.js';
import type { PaidRun } from './runs/paid-run.js';

const LABELS_NAMED = 5;
const MOST_NOTES = 100;

/** What a finished job amounts to, from its tool's result and the way that its runs ended. */
export function outcomeOf(job: JobRecord, result: JobResult, context: WorkContext): Outcome {
  const runs = [...context.runs.values()];
  const parts = result.parts.filter((part) => part.count > 0);
  const total = parts.reduce((sum, part) => sum + part.count, 0);
  const isCancelled = context.hasOwnWork
    ? context.cancelled.aborted
    : runs.some((run) => run.result.ending === 'cancelled');
  const failure = result.failure ?? runs.find((run) => !run.spec.optional && run.result.error)?.result.error;
  const status = statusOf(isCancelled, failure, total);
  const hasData = status === 'done' && !result.onlyErrors;
  const error = status === 'failed' ? failure : undefined;

  const isRunsOwn = ({ message }: ErrorInfo): boolean => runs.some((run) => run.result.error?.message === message);
  const problems = (run: PaidRun): string | undefined =>
    run.result.error?.message === error?.message && runs.length === 1 ? undefined : run.result.error?.message;
  const silences = ({ result: { ending, statusMessage }, outcome }: PaidRun): string | undefined =>
    ending === 'succeeded' && statusMessage && (total === 0 || outcome.itemCount === 0)
      ? `The run gave no rows. The Actor said: ${JSON.stringify(statusMessage)}.`
      : undefined;
  const notes = [
    ...(isCancelled ? [`The job was cancelled${total ? '; these are the rows gathered before that' : ''}.`] : []),
    ...(result.failure && !error && !isRunsOwn(result.failure) ? [result.failure.message] : []),
    ...notesByRun(runs, problems),
    ...notesByRun(runs, silences),
    ...(result.notes ?? []),
  ];
  const runsEndedAt = Math.max(0, ...runs.map((run) => run.endedAt ?? 0));

  return {
    status,
    finishedAt: (!context.hasOwnWork && runsEndedAt) || Date.now(),
    total,
    parts,
    leftOut: result.leftOut,
    fields: result.fields,
    runs: runs.map((run) => run.outcome),
    hasData,
    feeUsd: hasData ? job.feeUsd : 0,
    replayable: !context.hasOwnWork || undefined,
    notes: notes.slice(0, MOST_NOTES),
    error,
    funnel: result.funnel,
    next: result.next,
  };
}

function statusOf(isCancelled: boolean, failure: ErrorInfo | undefined, total: number): Outcome['status'] {
  if (isCancelled) return 'cancelled';
  if (failure) return total ? 'partial' : 'failed';
  return total ? 'done' : 'empty';
}

/** One note for each distinct message, naming the runs that it applies to. */
function notesByRun(runs: PaidRun[], messageOf: (run: PaidRun) => string | undefined): string[] {
  const labelsOf = new Map<string, string[]>();
  for (const run of runs) {
    const message = messageOf(run);
    if (message) labelsOf.set(message, [...(labelsOf.get(message) ?? []), run.spec.label.slice(0, 80)]);
  }
  return [...labelsOf].map(([message, labels]) => {
    const more = labels.length > LABELS_NAMED ? ` and ${labels.length - LABELS_NAMED} more` : '';
    return `${labels.slice(0, LABELS_NAMED).join(', ')}${more}: ${message}`;
  });
}
