import type { ErrorInfo } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import type { Funnel, Progress, Row, RowKind } from '../base/reply.js';

export const MAX_JOB_ROWS = 20_000;

/** An Actor and its catalogue price, which estimates use where Apify gives no current one. */
export interface Actor {
  /** `owner/name` */
  id: string;
  /** Undefined when unknown. */
  unitUsd?: number;
  startUsd?: number;
  /** The lowest `maxTotalChargeUsd` that the Actor accepts. */
  minCapUsd?: number;
}

export interface RunSpec {
  actor: Actor;
  input: JsonObject;
  /** The most units that this input can be billed for. Without it there is no estimate, and the cap is the job's. */
  units?: number;
  /** What options in the input add to the price of each unit. */
  extraUnitUsd?: number;
  /** The cap as a multiple of the estimate, where `units` is only a guess. */
  capMargin?: number;
  timeoutSecs: number;
  /** What the run is for, in the caller's own words. Notes about the run name it. */
  label: string;
  /**
   * For a run that the job means to stop early. Its cap is at most this part (0 to 1) of the job limit, and is lowered
   * to what the budget has left, down to the Actor's minimum, where another run would be refused.
   */
  budgetShare?: number;
  /** With `budgetShare`, the units at which it should be stopped: its cost is shown as theirs until it ends. */
  expectedUnits?: number;
  /** The job is whole without this run: its failure is a note, not a reason for `partial`. */
  optional?: boolean;
}

export interface RunView {
  key: string;
  /** Undefined when no run started. */
  datasetId?: string;
}

export interface FinishedRun extends RunView {
  /** `stopped` is the job's own doing, through `watch`. `refused` means that no run started. */
  ending: 'succeeded' | 'stopped' | 'capped' | 'failed' | 'cancelled' | 'refused';
  /** Set for `capped`, `failed` and `refused`. The engine reports it; a tool need not. */
  error?: ErrorInfo;
  statusMessage?: string;
  costUsd: number;
}

/** Turns one run's dataset into rows. It runs again whenever they are read, so it depends on the item alone. */
export interface DatasetReader {
  /** The top-level fields that `toRows` and `observe` use; only these are fetched. */
  fields?: readonly string[];
  toRows(item: JsonObject): Row[];
}

/** Where some of a job's rows are kept. Made only by `JobContext`. */
export type RowPart =
  | { source: 'dataset'; runKey: string; datasetId: string; offset: number; limit: number; count: number }
  | { source: 'store'; key: string; count: number };

/**
 * What a job's `work` may do. Any process may replay `work` from its start at any time, even while another is running
 * it, so whatever varies (a fetched page, the clock, a project's state) and decides what comes next belongs in a step.
 * Keys are unique within the job: at most 40 characters of `a-z0-9-`.
 */
export interface JobContext {
  readonly id: string;
  readonly startedAt: number;
  /** Whether the call that created the job had an Apify token. */
  readonly hasToken: boolean;
  /** Aborted by `cancel_job`. Steps should then return what they have, and `work` should end without throwing. */
  readonly cancelled: AbortSignal;
  report(progress: Progress): void;

  /**
   * Starts the run at most once for all processes, within the budget and the account's limits, and waits for its end.
   * Call it for all runs at once: they take turns where they must. `watch` is called about once a second while the
   * run goes on, and may stop it.
   */
  run(key: string, spec: RunSpec, watch?: (run: RunView) => Promise<'continue' | 'stop'>): Promise<FinishedRun>;
  /** The run's items from `offset` on, a page at a time. For a run that is still going, those stored so far. */
  items(run: RunView, options?: { fields?: readonly string[]; offset?: number }): AsyncIterable<JsonObject[]>;
  /** Makes a finished run's dataset part of the job's rows, through the kind's `reader`. */
  datasetRows(run: FinishedRun, observe?: (item: JsonObject, rows: Row[]) => void): Promise<RowPart[]>;

  /** The JSON value (at most 8 MB) of the first `compute` to finish for this key, on any process. */
  step<T>(key: string, compute: () => Promise<T>): Promise<T>;
  /** As `step`, for rows that Leadline makes. They are stored, and only `summary` stays in memory. */
  makeRows<Summary = undefined>(
    key: string,
    compute: () => Promise<{ rows: Row[]; summary?: Summary }>,
  ): Promise<{ parts: RowPart[]; summary: Summary }>;
  readRows(parts: RowPart[]): Promise<Row[]>;
}

/** The engine derives the status from this and from how the runs ended. */
export interface JobResult {
  parts: RowPart[];
  /** What was found or bought but is not among the rows, each with `leftOut` saying why. */
  leftOut?: RowPart[];
  notes?: string[];
  /** Further fields of the reply. Keep them small. */
  fields?: JsonObject;
  /** Something asked for is missing: `partial` with rows, `failed` without. */
  failure?: ErrorInfo;
  /** The rows hold only errors, so the job is free and is not reused. */
  onlyErrors?: boolean;
  funnel?: Funnel;
  /** The call to suggest once the last page has been read. */
  next?: string;
}

export interface RowScreen {
  /** Withholds a row (undefined) or some of its values (a changed copy) when it is read. It sees raw rows too. */
  show(row: Row): Row | undefined;
  /** Changes whenever `show` would answer differently. */
  version: string;
}

/** One tool's job, bound to its arguments. */
export interface JobPlan {
  /** The runs that are certain or expected, for the estimate. Any that is not `optional` needs a token. */
  runs: RunSpec[];
  /** For what the estimate cannot show, such as a fallback that may run. */
  estimateNotes?: string[];
  /** For `dryRun`: what takes time to work out, such as how the arguments were understood. It may throw a refusal. */
  preview?(): Promise<Pick<JobResult, 'notes' | 'fields'>>;
  /** With a token the job may start runs that `runs` does not list, so only the job limit bounds its cost. */
  mayFallBack?: boolean;
  rowKind?: RowKind;
  /** How long a finished job answers the same call, from its first delivery. */
  reuseMs: number;
  work(job: JobContext): Promise<JobResult>;
  reader?(runKey: string, startedAt: number): DatasetReader | Promise<DatasetReader>;
  /** Undefined when there is nothing to withhold. */
  screen?(): Promise<RowScreen | undefined>;
}

export const REUSE_BUSINESSES_MS = 3 * 24 * 3_600_000;
export const REUSE_BRIEFLY_MS = 15 * 60_000;
