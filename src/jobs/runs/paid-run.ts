import { ApifyError } from '../../apify/api.js';
import { apifyClock } from '../../apify/clock.js';
import { countItems, pinDataset, unpinDataset } from '../../apify/datasets.js';
import { abortRun, endedAt, getRun, hasEnded, SETTLING_MS, type SeenRun } from '../../apify/runs.js';
import { type ErrorInfo, OutageError } from '../../base/errors.js';
import { DAY_MS, pause } from '../../base/time.js';
import { formatUsd, roundUsd } from '../../base/usd.js';
import type { FinishedRun, Quote, RunSpec, Watch } from '../kind.js';
import { cancelKey, jobScopedKey, type RunOutcome } from '../record.js';
import type { Work } from '../runtime.js';
import type { Purchase } from './purchases.js';
import { judgeRun, type RunFacts } from './run-ending.js';
import { attemptStart, type StartResult } from './run-start.js';
import type { LostStart, Started, StartReport } from './start-records.js';

const WATCH_SECS = 1;
const LONGEST_POLL_SECS = 15;
const LEAST_POLL_MS = 250;
/** Apify may answer 404 for a run that it has only just started. */
const NEW_RUN_MS = 30_000;

/** One of a job's runs, from its start to its settlement and its record as a purchase. */
export class PaidRun {
  readonly result: Omit<FinishedRun, 'held'>;
  /** The items that it is known to have stored. */
  itemsSeen = 0;
  startedAt: number | undefined;
  endedAt: number | undefined;
  private pinning: Promise<void> | undefined;
  private startKey = '';
  private isReplay: boolean;
  private finishing: Promise<void> | undefined;
  private recorded: Promise<void> | undefined;
  private facts: RunFacts | undefined;
  private hold: { id: string; nonce: string } | undefined;
  private settlesAt: number | undefined;
  private lost: LostStart | undefined;

  constructor(
    private readonly work: Work,
    key: string,
    readonly spec: RunSpec,
    private readonly searches: Purchase['searches'],
  ) {
    this.result = { key, ending: 'refused', costUsd: 0 };
    this.isReplay = !work.isNew;
  }

  get outcome(): RunOutcome {
    const { startKey, facts, settlesAt, result, lost } = this;
    const { datasetId, costUsd } = result;
    return { startKey, runId: facts?.run.id, datasetId, itemCount: facts?.itemCount, costUsd, settlesAt, lost };
  }

  /** May be called again after an outage. */
  finish(watch?: Watch): Promise<void> {
    this.finishing ??= this.attempts(watch).then(
      () => void this.work.background.run("a purchase's record", this.record()),
      (error) => {
        this.finishing = undefined;
        throw error;
      },
    );
    return this.finishing;
  }

  /** Stores the purchase, once the run has ended. */
  record(): Promise<void> {
    const { work, spec, searches, result, facts, lost, startKey } = this;
    const { key, ending, error, costUsd, datasetId } = result;
    const unitUsd = facts?.quote.unitUsd;
    const affordable = facts && unitUsd && Math.floor(roundUsd((facts.capUsd - facts.quote.startUsd) / unitUsd));
    this.recorded ??= work.purchases
      .save({
        id: `${work.job.id}.${key}`,
        actor: spec.actor.id,
        searches,
        ending,
        error,
        costUsd,
        datasetId,
        endedAt: this.endedAt ?? apifyClock.now(),
        affordableItems: affordable && affordable < (spec.units ?? Number.POSITIVE_INFINITY) ? affordable : undefined,
        lost: lost && { ...lost, startKey },
      })
      .catch((failure) => {
        this.recorded = undefined;
        throw failure;
      });
    return this.recorded;
  }

  /** Copies the ended run's items to the store, and then lets Apify drop its dataset in due course. */
  async copyItems(): Promise<void> {
    const { api, items, job, isNew } = this.work;
    const { datasetId } = this.result;
    if (!datasetId) return;
    await Promise.all([items.copy(api, { datasetId, buyer: job.id }), this.pinning]);
    if (this.pinning || !isNew) await unpinDataset(api, datasetId);
  }

  /** What reading the whole dataset showed, which sharpens the ending and the provisional cost. */
  counted(itemCount: number, billedItems: number): void {
    if (!this.facts || !this.hold) return;
    this.itemsSeen = itemCount;
    this.facts = { ...this.facts, itemCount, billedItems };
    Object.assign(this.result, judgeRun(this.facts, this.work.api.token));
    if (this.settlesAt) this.work.ledger.postLater({ kind: 'expect', ...this.hold, usd: this.result.costUsd });
  }

  /** Its dataset turned out to be gone or closed. */
  lostItems(error: ErrorInfo): void {
    Object.assign(this.result, { ending: 'failed', error });
  }

  private async attempts(watch: Watch | undefined): Promise<void> {
    const { work } = this;
    const isReplay = this.isReplay;
    this.isReplay = true;
    for (let attempt = 1; ; attempt++) {
      this.startKey = jobScopedKey(work.job.id, 'run', this.result.key, attempt);
      const report = isReplay ? await work.store.get<StartReport>(this.startKey) : undefined;
      if (report) work.slots.takeAtOnce();
      else await work.slots.take(work.cancel.signal);
      try {
        const start = report ?? (await attemptStart(work, this.startKey, this.spec, attempt));
        if (start.kind === 'started') await this.follow(start, watch);
        else if (start.kind !== 'retry') this.endUnstarted(start);
        if (start.kind !== 'retry') return;
      } finally {
        work.slots.release();
        if (!this.facts) work.settler.tended.delete(this.startKey);
      }
    }
  }

  private endUnstarted(start: Exclude<StartResult, Started | { kind: 'retry' }>): void {
    if (start.kind === 'cancelled') {
      this.work.cancel.abort();
      this.result.ending = 'cancelled';
    } else if (start.kind === 'refused') {
      this.result.error = start.error;
    } else {
      this.lost = { actor: this.spec.actor.id, input: this.spec.input, intent: start.intent };
      this.result.error = startUnknown(this.spec, start.intent.capUsd);
    }
  }

  private async follow(start: Started, watch: Watch | undefined): Promise<void> {
    const { work, spec, result } = this;
    work.settler.tended.add(this.startKey);
    this.startedAt = start.at;
    const quote = await work.prices.quote(work.api, spec);
    const run = await this.waitForEnd(start, quote, watch);
    if (run === 'gone' || run === 'hidden') return this.endUnseen(start, quote, run);
    const abortedBy = run.status === 'ABORTED' ? await this.abortedBy() : undefined;
    const isSettled = !work.isNew && run.isSettled;
    this.endedAt = endedAt(run);
    this.settlesAt = isSettled ? undefined : apifyClock.now() + SETTLING_MS;
    this.hold = { id: this.startKey, nonce: start.holdNonce };
    this.facts = { spec, quote, run, capUsd: start.capUsd, isSettled, abortedBy, billedItems: this.itemsSeen };
    Object.assign(result, { datasetId: run.defaultDatasetId }, judgeRun(this.facts, work.api.token));
    const provisionalUsd =
      run.usageTotalUsd === undefined || run.usageTotalUsd === null ? start.capUsd : result.costUsd;
    work.settler.settleRun(work.api, this.hold, run, provisionalUsd, this.settlesAt);
  }

  /** Apify has dropped the run, or will not show it to this token. Its items may be within reach all the same. */
  private async endUnseen(start: Started, quote: Quote, why: 'gone' | 'hidden'): Promise<void> {
    const { api, job, purchases } = this.work;
    const recorded = await purchases.find(api, `${job.id}.${this.result.key}`);
    const costUsd = Math.min(quote.estimateUsd ?? start.capUsd, start.capUsd);
    if (recorded?.datasetId) {
      const { ending, error, datasetId } = recorded;
      Object.assign(this.result, { ending, error, datasetId, costUsd: recorded.costUsd });
      this.endedAt = recorded.endedAt;
    } else if (why === 'gone') {
      const message = 'Apify no longer keeps this run, so it may not have finished, and its cost is the estimate.';
      Object.assign(this.result, { ending: 'failed', error: { code: 'expired', message }, costUsd });
      this.result.datasetId = start.datasetId;
      this.endedAt = start.at;
    } else {
      const { actor, input, timeoutSecs } = this.spec;
      const intent = { ...start, kind: 'start', nonce: '', timeoutSecs, sendBy: start.at } as const;
      this.lost = { actor: actor.id, input, intent };
      Object.assign(this.result, { ending: 'failed', error: runHidden(start.runId), costUsd });
    }
  }

  private async waitForEnd(start: Started, quote: Quote, watch?: Watch): Promise<SeenRun | 'gone' | 'hidden'> {
    const { api, cancel, closing } = this.work;
    const keepDataset = (): void => this.keepDataset(start.datasetId);
    let isAborting = false;
    let wantsStop = false;
    closing.addEventListener('abort', keepDataset);
    try {
      for (let polls = 0; ; polls++) {
        if (!isAborting && (wantsStop || cancel.signal.aborted)) {
          await this.abort(start.runId, wantsStop);
          isAborting = true;
        }
        const polledAt = Date.now();
        const signal = isAborting ? undefined : cancel.signal;
        const waitSecs = watch ? WATCH_SECS : Math.min(1 + (polls >> 1), LONGEST_POLL_SECS);
        let run: SeenRun | undefined;
        try {
          run = await getRun(api, start.runId, waitSecs, signal);
        } catch (error) {
          if (signal?.aborted) continue;
          if (error instanceof ApifyError && error.code === 'forbidden') return 'hidden';
          throw error;
        }
        if (run && hasEnded(run)) return run;
        if (!run && apifyClock.now() - start.at > DAY_MS) return 'gone';
        if (!run && apifyClock.now() - start.at > NEW_RUN_MS) throw runNotFound(start.runId);
        if (run) {
          if (polls === 0) this.keepDataset(run.defaultDatasetId);
          wantsStop = (await this.look(run, quote, start.capUsd, watch)) === 'stop';
        }
        const earlyMs = polledAt + LEAST_POLL_MS - Date.now();
        if (earlyMs > 0) await pause(earlyMs, signal);
      }
    } finally {
      closing.removeEventListener('abort', keepDataset);
    }
  }

  /** Brings the count and the cost of a run that is still going up to date. */
  private async look(run: SeenRun, quote: Quote, capUsd: number, watch?: Watch): Promise<'continue' | 'stop'> {
    const { work, result } = this;
    result.datasetId = run.defaultDatasetId;
    const verdict = await watch?.({ key: result.key, datasetId: run.defaultDatasetId });
    if (!watch) this.itemsSeen = (await countItems(work.api, result.datasetId).catch(() => {})) ?? this.itemsSeen;
    const impliedUsd = quote.startUsd + this.itemsSeen * (quote.unitUsd ?? 0);
    result.costUsd = roundUsd(Math.max(run.usageTotalUsd ?? 0, Math.min(impliedUsd, capUsd)));
    if (!watch) work.reportRuns();
    return verdict ?? 'continue';
  }

  /** Apify drops an unnamed dataset after a week, and nobody may be here to copy this one before then. */
  private keepDataset(datasetId: string | undefined): void {
    if (datasetId) this.pinning ??= this.work.background.hold(pinDataset(this.work.api, datasetId));
  }

  /** A limited token may not be allowed to abort. The run then goes on to its own limit, and its rows are kept. */
  private async abort(runId: string, isOwnChoice: boolean): Promise<void> {
    const { api, store, abortRefused } = this.work;
    if (isOwnChoice) await store.put(this.stopKey, true);
    try {
      await abortRun(api, runId);
    } catch (error) {
      if (!(error instanceof ApifyError) || error.isTransient) throw error;
      abortRefused.abort();
    }
  }

  private async abortedBy(): Promise<RunFacts['abortedBy']> {
    const { store, job, cancel } = this.work;
    const [stopped, cancelled] = await Promise.all([store.get(this.stopKey), store.get(cancelKey(job.id))]);
    if (cancelled) cancel.abort();
    if (stopped) return 'stopped';
    return cancelled ? 'cancelled' : undefined;
  }

  private get stopKey(): string {
    return jobScopedKey(this.work.job.id, 'stop', this.result.key);
  }
}

function runNotFound(runId: string): OutageError {
  return new OutageError('run_not_found', `Apify does not show run ${runId}. Ask with the token that started the job.`);
}

function runHidden(runId: string): ErrorInfo {
  return {
    code: 'forbidden',
    message: `Apify does not let this token read run ${runId}, which an earlier process started. Its rows are at https://console.apify.com/actors/runs/${runId}, and this job gives them to a token that may read it. It was not started again; fresh: true starts a new run.`,
  };
}

function startUnknown(spec: RunSpec, capUsd: number): ErrorInfo {
  return {
    code: 'start_unknown',
    message: `A start of ${spec.actor.id} got no answer, and no single run clearly matches it. It was not started again, and ${formatUsd(capUsd)} stays reserved. Look at https://console.apify.com/actors/runs, then repeat the call with fresh: true if you want a new run.`,
  };
}
