import pLimit from 'p-limit';
import { type ApifyApi, ApifyError } from '../../apify/api.js';
import { apifyClock } from '../../apify/clock.js';
import { type ApifyRun, endedAt, getRun } from '../../apify/runs.js';
import type { Store } from '../../store/store.js';
import type { Background } from '../background.js';
import { type JobRecords, jobScopedKey } from '../record.js';
import type { StartDecision, StartReport } from '../runs/start-records.js';
import type { Hold, HoldRef } from './books.js';
import type { Ledger } from './ledger.js';

const REVIEW_EVERY_MS = 3000;
/** A live process claims its start within moments of reserving for it. */
const ABANDONED_AFTER_MS = 30_000;

export function feeKey(jobId: string): string {
  return jobScopedKey(jobId, 'fee');
}

/** Turns holds into real costs: this process's own when their runs end, and those that dead processes left. */
export class Settler {
  /** Holds that a job on this process is looking after. */
  readonly tended = new Set<string>();
  private review: { at: number; stuck: Promise<Set<string>> } | undefined;

  constructor(
    private readonly store: Store,
    private readonly records: JobRecords,
    private readonly ledger: Ledger,
    private readonly background: Background,
  ) {}

  /** Counts the run at `provisionalUsd` now, and at its real cost from `settlesAt`. */
  settleRun(api: ApifyApi, hold: HoldRef, run: ApifyRun, provisionalUsd: number, settlesAt: number | undefined): void {
    if (settlesAt === undefined) {
      this.ledger.settle(hold, provisionalUsd, endedAt(run));
      this.tended.delete(hold.id);
      return;
    }
    this.ledger.postLater({ kind: 'expect', ...hold, usd: provisionalUsd });
    const { id } = run;
    const settle = async (): Promise<void> => {
      const final = await getRun(api, id).finally(() => this.tended.delete(hold.id));
      if (final) this.ledger.settle(hold, final.usageTotalUsd ?? provisionalUsd, endedAt(final));
    };
    setTimeout(() => this.background.run("a run's settlement", settle()), settlesAt - apifyClock.now()).unref();
  }

  /** Gives back what is reserved for a fee that will not be charged. */
  async releaseFee(jobId: string): Promise<void> {
    const hold = (await this.ledger.view(0)).holds[feeKey(jobId)];
    if (hold) this.ledger.settle(hold, 0);
  }

  /** Settles what it can of the holds that nobody here tends, and gives the IDs of those that waiting will not free. */
  reviewHolds(api: ApifyApi): Promise<Set<string>> {
    if (this.review && Date.now() - this.review.at < REVIEW_EVERY_MS) return this.review.stuck;
    const review = { at: Number.POSITIVE_INFINITY, stuck: this.findStuck(api) };
    this.review = review;
    return review.stuck.finally(() => {
      review.at = Date.now();
    });
  }

  private async findStuck(api: ApifyApi): Promise<Set<string>> {
    const stuck = new Set<string>();
    await pLimit(8).map(Object.values((await this.ledger.view(0)).holds), async (hold) => {
      const isFee = hold.id === feeKey(hold.jobId);
      if (!isFee && this.tended.has(hold.id)) return;
      if (isFee ? await this.reviewFee(hold) : await this.reviewStart(api, hold)) stuck.add(hold.id);
    });
    return stuck;
  }

  private async reviewFee(hold: Hold): Promise<boolean> {
    const outcome =
      apifyClock.now() - hold.at > ABANDONED_AFTER_MS ? (await this.records.find(hold.jobId))?.outcome : undefined;
    if (outcome && !outcome.hasData) this.ledger.settle(hold, 0);
    return true;
  }

  private async reviewStart(api: ApifyApi, hold: Hold): Promise<boolean> {
    const report = await this.store.get<StartReport>(hold.id);
    if (!report) return apifyClock.now() - hold.at > ABANDONED_AFTER_MS && this.voidStart(hold);
    if (report.kind !== 'started' || report.holdNonce !== hold.nonce) {
      this.ledger.settle(hold, 0);
      return false;
    }
    const run = await getRun(api, report.runId).catch((error) => {
      if (error instanceof ApifyError && !error.isTransient) return undefined;
      throw error;
    });
    if (!run) return true;
    if (run.isSettled) this.ledger.settle(hold, run.usageTotalUsd ?? hold.capUsd, endedAt(run));
    return false;
  }

  /** Taking the start's claim makes sure that nobody will start a run on this hold. */
  private async voidStart(hold: Hold): Promise<boolean> {
    const decision = await this.store.claim<StartDecision>(hold.id, { kind: 'retry' });
    if (decision.kind === 'start' && decision.holdNonce === hold.nonce) return true;
    if (decision.kind !== 'start') await this.store.put(hold.id, decision);
    this.ledger.settle(hold, 0);
    return false;
  }
}
