import { countItems, itemsPath } from '../apify/datasets.js';
import { LeadlineError } from '../base/errors.js';
import { compact } from '../base/json.js';
import { type Cost, nextCall, type Reply, type Row } from '../base/reply.js';
import { sumUsd } from '../base/usd.js';
import type { RowSource } from '../rows/selection.js';
import type { JobCaller } from './caller.js';
import { partSourceOf } from './context.js';
import type { RowPart, RowScreen } from './kind.js';
import { TOKEN_HELP } from './money/admission.js';
import { asExpected, committedUsd } from './money/books.js';
import { feeKey } from './money/settling.js';
import type { OpenJob, Standing } from './progression.js';
import { type Outcome, projectOf } from './record.js';
import { RAW_READER } from './row-parts.js';
import type { Runtime } from './runtime.js';

const DATASETS_NAMED = 5;
const RAW_PART_ITEMS = 50;

/** Which of a job's rows: with `all` those left out too, with `raw` the Actor's own. */
export interface RowChoice {
  raw?: boolean;
  all?: boolean;
}

export interface Results {
  /** The reply without rows. Its notes are complete only once the rows have been read. */
  frame(): Reply;
  /** Undefined while the job runs, and when it failed with nothing to read. */
  source?: RowSource;
}

/** What a caller may see of a job as it stands. */
export async function resultsOf(
  runtime: Runtime,
  { plan, api }: OpenJob,
  { job, progress, outage }: Standing,
  { raw, all, ...query }: RowChoice,
  caller: JobCaller,
): Promise<Results> {
  const { outcome } = job;
  const books = await runtime.ledger.view();
  const day = { dayUsd: committedUsd(books, asExpected), dayLimitUsd: caller.limits.dayUsd };
  const subject = compact({ rowKind: raw ? undefined : plan.rowKind, project: projectOf(job) });
  if (!outcome) {
    const scraperUsd = committedUsd(books, (hold) => (hold.id === feeKey(job.id) ? 0 : hold.expectedUsd), job.id);
    const cost: Cost = { scraperUsd, feeUsd: 0, ...day };
    const notes = outage ? [`The job is being retried. ${outage.message}`] : [];
    const next = nextCall('get_results', { jobId: job.id, ...query, raw });
    return {
      frame: () => ({ status: 'running', jobId: job.id, ...subject, ...compact({ progress, cost, notes, next }) }),
    };
  }

  const datasetIds = outcome.runs.flatMap((run) => run.datasetId ?? []);
  const isRaw = raw === true && datasetIds.length > 0;
  const screen = await plan.screen?.();
  const screened = { withheld: 0 };
  const screenNotes = (): string[] =>
    screened.withheld ? [`The do-not-contact list withheld all or part of ${screened.withheld} rows.`] : [];
  const frame = (): Reply => ({
    status: outcome.status,
    jobId: job.id,
    ...subject,
    ...outcome.fields,
    ...compact({
      funnel: outcome.funnel,
      cost: { scraperUsd: sumUsd(outcome.runs.map((run) => run.costUsd)), feeUsd: outcome.feeUsd, ...day },
      datasetUrls: datasetIds.slice(0, DATASETS_NAMED).map((id) => api.publicUrl(itemsPath(id))),
      notes: [
        ...outcome.notes,
        ...screenNotes(),
        ...(raw && !isRaw ? ["No Actor ran for this job, so its raw rows are Leadline's own."] : []),
      ],
      next: outcome.next,
      error: isRaw || leftOut.length ? undefined : outcome.error,
    }),
  });
  const leftOut = (all && outcome.leftOut) || [];
  if (outcome.status === 'failed' && !isRaw && !leftOut.length) return { frame };

  if (!api.token && (isRaw || outcome.parts.some((part) => part.source === 'dataset'))) {
    throw new LeadlineError('no_token', `The rows of job ${job.id} are in an Apify dataset. ${TOKEN_HELP}`);
  }
  const parts = isRaw ? await rawParts(api, outcome) : [...outcome.parts, ...leftOut];
  const partSource = isRaw ? ({ api, view: 'raw', reader: () => RAW_READER } as const) : partSourceOf(job, plan, api);
  const read = (offset: number): AsyncIterable<Row[]> => runtime.rowParts.read(parts, partSource, offset);
  const total = parts.reduce((sum, part) => sum + part.count, 0);
  const version = JSON.stringify([job.id, isRaw, all, total, screen?.version]);
  if (!screen) return { frame, source: { read, total, version, rowKind: subject.rowKind } };
  return {
    frame,
    source: {
      read: () => applyScreen(read(0), screen, screened),
      notes: screenNotes,
      version,
      rowKind: subject.rowKind,
    },
  };
}

async function* applyScreen(
  batches: AsyncIterable<Row[]>,
  screen: RowScreen,
  counts: { withheld: number },
): AsyncIterable<Row[]> {
  counts.withheld = 0;
  for await (const batch of batches) {
    yield batch.flatMap((row) => {
      const allowed = screen.show(row);
      if (allowed !== row) counts.withheld++;
      return allowed ? [allowed] : [];
    });
  }
}

async function rawParts(api: OpenJob['api'], { runs }: Outcome): Promise<RowPart[]> {
  const parts: RowPart[] = [];
  for (const { datasetId, itemCount } of runs) {
    if (!datasetId) continue;
    // An expired dataset gets one part, so that reading it says so.
    const total = itemCount ?? (await countItems(api, datasetId)) ?? 1;
    for (let offset = 0; offset < total; offset += RAW_PART_ITEMS) {
      const count = Math.min(RAW_PART_ITEMS, total - offset);
      parts.push({ source: 'dataset', runKey: '', datasetId, offset, limit: count, count });
    }
  }
  return parts;
}
