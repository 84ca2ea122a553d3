import { type ItemPage, pageItems } from '../apify/datasets.js';
import type { JsonObject } from '../base/json.js';
import type { Progress, Row } from '../base/reply.js';
import { pause } from '../base/waiting.js';
import type { FinishedRun, JobContext, JobPlan, RowPart, RunSpec, RunView } from './kind.js';
import { type JobRecord, jobScopedKey } from './record.js';
import { type PartSource, RAW_READER } from './row-parts.js';
import { PaidRun, type Watch } from './runs/paid-run.js';
import type { Work } from './runtime.js';
import { Steps } from './steps.js';

/** A dataset can look empty for some seconds after its run has ended. */
const EMPTY_REPROBES_MS = [1000, 3000, 5000];

export function partSourceOf(job: JobRecord, plan: JobPlan, api: PartSource['api']): PartSource {
  return { api, view: 'rows', reader: (runKey) => plan.reader?.(runKey, job.startedAt) ?? RAW_READER };
}

/** Gives a tool's `work` its durable operations. It outlasts outages, so a replay skips what has finished. */
export class WorkContext implements JobContext {
  readonly id: string;
  readonly startedAt: number;
  readonly hasToken: boolean;
  readonly cancelled: AbortSignal;
  readonly runs = new Map<string, PaidRun>();
  readonly steps: Steps;
  /** Whether the job has done more than start runs and read their datasets. */
  hasOwnWork = false;
  private readonly inFlight = new Map<string, Promise<unknown>>();

  constructor(
    private readonly work: Work,
    private readonly onOwnWork: () => void,
  ) {
    this.id = work.job.id;
    this.startedAt = work.job.startedAt;
    this.hasToken = work.job.hasToken;
    this.cancelled = work.cancel.signal;
    this.steps = new Steps(work);
  }

  report(progress: Progress): void {
    this.work.report(progress);
  }

  run(key: string, spec: RunSpec, watch?: Watch): Promise<FinishedRun> {
    const run = this.runs.get(key) ?? new PaidRun(this.work, key, spec);
    this.runs.set(key, run);
    return this.shared(`run ${key}`, { keep: true }, async () => {
      if (watch) this.beginOwnWork();
      return run.finish(watch);
    });
  }

  /** Every run that was asked for has ended, also those that `work` did not wait for. */
  async runsEnded(): Promise<void> {
    await Promise.all([...this.runs].map(([key, run]) => this.run(key, run.spec)));
  }

  async *items(
    run: RunView,
    { fields, offset }: { fields?: readonly string[]; offset?: number } = {},
  ): AsyncIterable<JsonObject[]> {
    for await (const page of this.pages(run, fields, offset)) yield page.items;
  }

  async datasetRows(run: FinishedRun, observe?: (item: JsonObject, rows: Row[]) => void): Promise<RowPart[]> {
    const { key: runKey, datasetId } = run;
    if (!datasetId) return [];
    const { job, plan, api, rowParts } = this.work;
    const { fields, toRows } = await partSourceOf(job, plan, api).reader(runKey);
    const parts: RowPart[] = [];
    let billedItems = 0;
    let itemCount = 0;
    for await (const { offset, items, characters } of this.pages(run, fields)) {
      const rows = items.flatMap((item) => {
        const made = toRows(item);
        observe?.(item, made);
        if (made.length) billedItems++;
        return made;
      });
      const part = { source: 'dataset', runKey, datasetId, offset, limit: items.length, count: rows.length } as const;
      if (offset === 0) rowParts.remember(part, 'rows', rows, characters);
      parts.push(part);
      itemCount += items.length;
    }
    this.runs.get(runKey)?.counted(itemCount, billedItems);
    return parts;
  }

  step<T>(key: string, compute: () => Promise<T>): Promise<T> {
    return this.ownStep(key, { keep: false }, () => compute());
  }

  makeRows<Summary>(
    key: string,
    compute: () => Promise<{ rows: Row[]; summary?: Summary }>,
  ): Promise<{ parts: RowPart[]; summary: Summary }> {
    return this.ownStep(key, { keep: true }, async (nonce) => {
      const { rows, summary } = await compute();
      const parts = await this.work.rowParts.write(jobScopedKey(this.id, 'rows', key, nonce), rows);
      return { parts, summary: summary as Summary };
    });
  }

  async readRows(parts: RowPart[]): Promise<Row[]> {
    const { job, plan, api, rowParts } = this.work;
    const batches: Row[][] = [];
    for await (const batch of rowParts.read(parts, partSourceOf(job, plan, api))) batches.push(batch);
    return batches.flat();
  }

  private async *pages(run: RunView, fields: readonly string[] | undefined, offset = 0): AsyncIterable<ItemPage> {
    if (!run.datasetId) return;
    const paid = this.runs.get(run.key);
    const endedAt = paid?.result.ending === 'succeeded' ? paid.endedAt : undefined;
    const reprobesAt = endedAt && offset === 0 ? EMPTY_REPROBES_MS.map((ms) => Math.min(endedAt, Date.now()) + ms) : [];
    for (;;) {
      const askedAt = Date.now();
      let count = 0;
      for await (const page of pageItems(this.work.api, run.datasetId, { fields, offset })) {
        count += page.items.length;
        yield page;
      }
      const again = count ? undefined : reprobesAt.find((at) => at > askedAt);
      if (again === undefined) return paid?.counted(offset + count, offset + count);
      await pause(again - Date.now() + 1);
    }
  }

  private ownStep<T>(key: string, options: { keep: boolean }, compute: (nonce: string) => Promise<T>): Promise<T> {
    return this.shared(`step ${key}`, options, async () => {
      this.beginOwnWork();
      return this.steps.valueOf(key, compute);
    });
  }

  private beginOwnWork(): void {
    this.work.leaveUnfinished?.();
    this.hasOwnWork = true;
    this.onOwnWork();
  }

  private shared<T>(name: string, { keep }: { keep: boolean }, begin: () => Promise<T>): Promise<T> {
    let result = this.inFlight.get(name) as Promise<T> | undefined;
    if (!result) {
      result = begin();
      this.inFlight.set(name, result);
      result.then(
        () => keep || this.inFlight.delete(name),
        () => this.inFlight.delete(name),
      );
    }
    return result;
  }
}
