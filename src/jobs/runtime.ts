import type { ApifyApi } from '../apify/api.js';
import type { Progress } from '../base/reply.js';
import type { Store } from '../store/store.js';
import { Background } from './background.js';
import type { JobPlan } from './kind.js';
import { Budget } from './money/budget.js';
import { Prices } from './money/estimate.js';
import { Ledger } from './money/ledger.js';
import { Settler } from './money/settling.js';
import { type JobRecord, JobRecords } from './record.js';
import { RowParts } from './row-parts.js';
import { RunSlots } from './runs/run-slots.js';

/** What all of a process's jobs share. */
export interface Runtime {
  store: Store;
  records: JobRecords;
  ledger: Ledger;
  budget: Budget;
  settler: Settler;
  prices: Prices;
  slots: RunSlots;
  rowParts: RowParts;
  background: Background;
  /** Aborted when the process is shutting down. */
  closing: AbortSignal;
}

export function createRuntime(store: Store, closing: AbortSignal): Runtime {
  const background = new Background();
  const records = new JobRecords(store);
  const ledger = new Ledger(store, background);
  const settler = new Settler(store, records, ledger, background);
  const budget = new Budget(ledger, settler);
  const rowParts = new RowParts(store);
  return {
    store,
    records,
    ledger,
    budget,
    settler,
    prices: new Prices(),
    slots: new RunSlots(),
    rowParts,
    background,
    closing,
  };
}

/** One job as this process works on it. */
export interface Work extends Runtime {
  job: JobRecord;
  plan: JobPlan;
  api: ApifyApi;
  /** This process has just created the job, so there is nothing stored to replay. */
  isNew: boolean;
  cancel: AbortController;
  report(progress: Progress): void;
  /** Set when the job may only collect what has already finished. It throws, which leaves the job `running`. */
  leaveUnfinished?(): never;
}
