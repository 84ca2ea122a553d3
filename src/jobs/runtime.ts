import type { ApifyApi } from '../apify/api.js';
import type { JsonObject } from '../base/json.js';
import type { Progress, Row, RowKind } from '../base/reply.js';
import type { Store } from '../store/store.js';
import { Background } from './background.js';
import type { JobPlan } from './kind.js';
import { Budget } from './money/budget.js';
import { Prices } from './money/estimate.js';
import { Ledger } from './money/ledger.js';
import { Settler } from './money/settling.js';
import { type JobRecord, JobRecords } from './record.js';
import { RowParts } from './row-parts.js';
import { BoughtItems } from './runs/bought-items.js';
import { Purchases } from './runs/purchases.js';
import { RunSlots } from './runs/run-slots.js';
import { Searches } from './runs/searches.js';

export interface RuntimeParts {
  store: Store;
  /** The store is Apify's, where each request takes time and money. */
  onApify?: boolean;
  /** The account's Apify price tier, where it is known. */
  pricingTier?: string;
  planFor(tool: string, args: JsonObject): JobPlan;
  /** For a job with rows whose project came from its caller. It runs before the job ends, perhaps more than once. */
  onFinished?(
    job: { id: string; tool: string; project: string; startedAt: number; rowKind?: RowKind },
    rows: () => AsyncIterable<Row[]>,
  ): Promise<void>;
}

/** What all of a process's jobs share. */
export interface Runtime extends RuntimeParts {
  records: JobRecords;
  ledger: Ledger;
  budget: Budget;
  settler: Settler;
  prices: Prices;
  slots: RunSlots;
  items: BoughtItems;
  purchases: Purchases;
  searches: Searches;
  rowParts: RowParts;
  background: Background;
  /** Aborted when the process is shutting down. */
  closing: AbortSignal;
}

export function createRuntime(parts: RuntimeParts, closing: AbortSignal): Runtime {
  const { store } = parts;
  const background = new Background();
  const records = new JobRecords(store);
  const ledger = new Ledger(store, background);
  const settler = new Settler(store, records, ledger, background);
  const items = new BoughtItems(store);
  const purchases = new Purchases(store, items);
  return {
    ...parts,
    records,
    ledger,
    budget: new Budget(ledger, settler),
    settler,
    prices: new Prices(parts.pricingTier),
    slots: new RunSlots(),
    items,
    purchases,
    searches: new Searches(store, records, purchases, background),
    rowParts: new RowParts(store, items),
    background,
    closing,
  };
}

export interface OpenJob {
  job: JobRecord;
  plan: JobPlan;
  api: ApifyApi;
}

/** One job as this process works on it. */
export interface Work extends Runtime, OpenJob {
  /** This process has just created the job, so there is nothing stored to replay. */
  isNew: boolean;
  cancel: AbortController;
  abortRefused: AbortController;
  /** The keys of the job's claims that have no record beside them. */
  claims: Set<string>;
  /** From here on the outcome depends on more than the job's own runs, so processes must agree on it. */
  beginOwnWork(): void;
  report(progress: Progress): void;
  reportRuns(): void;
  /** Takes up another job if its process has died, and gives its progress. */
  carryOn(jobId: string): Promise<Progress | undefined>;
}
