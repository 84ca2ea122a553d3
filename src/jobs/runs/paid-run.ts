import { abortRun, endedAt, getRun, hasEnded, SETTLING_MS, type SeenRun } from '../../apify/runs.js';
import { type ErrorInfo, OutageError } from '../../base/errors.js';
import { formatUsd } from '../../base/usd.js';
import { pause } from '../../base/waiting.js';
import type { FinishedRun, RunSpec, RunView } from '../kind.js';
import { DAY_MS } from '../money/books.js';
import { cancelKey, jobScopedKey, type RunOutcome } from '../record.js';
import type { Work } from '../runtime.js';
import { judgeRun, type RunFacts } from './run-ending.js';
import { attemptStart, type StartResult } from './run-start.js';
import type { LostStart, Started, StartReport } from './start-records.js';

const LONG_POLL_SECS = 60;
const WATCH_SECS = 1;
const LEAST_POLL_MS = 250;
/** Apify may answer 404 for a run that it has only just started. */
const NEW_RUN_MS = 30_000;

export type Watch = (run: RunView) => Promise<'continue' | 'stop'>;

/** One of a job's runs, from its start to its settlement. */
export class PaidRun {
  readonly result: FinishedRun;
  private startKey = '';
  private isReplay: boolean;
  private facts: RunFacts | undefined;
  private hold: { id: string; nonce: string } | undefined;
  private settlesAt: number | undefined;
  private lost: LostStart | undefined;

  constructor(
    private readonly work: Work,
    key: string,
    readonly spec: RunSpec,
  ) {
    this.result = { key, ending: 'refused', costUsd: 0 };
    this.isReplay = !work.isNew;
  }

  /** Undefined when no run started. */
  get endedAt(): number | undefined {
    return this.facts && endedAt(this.facts.run);
  }

  get outcome(): RunOutcome {
    const { startKey, facts, settlesAt, result } = this;
    return {
      startKey,
      runId: facts?.run.id,
      datasetId: result.datasetId,
      itemCount: facts?.itemCount,
      costUsd: result.costUsd,
      settlesAt,
      lost: this.lost,
    };
  }

  /** May be called again after an outage. */
  async finish(watch?: Watch): Promise<FinishedRun> {
    const { work } = this;
    const isReplay = this.isReplay;
    this.isReplay = true;
    for (let attempt = 1; ; attempt++) {
      this.startKey = jobScopedKey(work.job.id, 'run', this.result.key, attempt);
      const report = isReplay ? await work.store.get<StartReport>(this.startKey) : undefined;
      if (!report && work.leaveUnfinished) return work.leaveUnfinished();
      if (report) work.slots.takeAtOnce();
      else await work.slots.take(work.cancel.signal);
      try {
        const start = report ?? (await attemptStart(work, this.startKey, this.spec, attempt));
        if (start.kind === 'started') await this.follow(start, watch);
        else if (start.kind !== 'retry') this.endUnstarted(start);
        if (start.kind !== 'retry') return this.result;
      } finally {
        work.slots.release();
        if (!this.facts) work.settler.tended.delete(this.startKey);
      }
    }
  }

  /** What reading the whole dataset showed, which sharpens the ending and the provisional cost. */
  counted(itemCount: number, billedItems: number): void {
    if (!this.facts || !this.hold) return;
    this.facts = { ...this.facts, itemCount, billedItems };
    Object.assign(this.result, judgeRun(this.facts, this.work.api.token));
    if (this.settlesAt) this.work.ledger.postLater({ kind: 'expect', ...this.hold, usd: this.result.costUsd });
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
    const run = await this.waitForEnd(start, watch);
    if (!run) {
      const message = 'Apify no longer keeps this run or its rows. Repeat the call to scrape again.';
      Object.assign(result, { ending: 'failed', error: { code: 'expired', message } });
      return;
    }
    const abortedBy = run.status === 'ABORTED' ? await this.abortedBy() : undefined;
    const quote = await work.prices.quote(work.api, spec);
    const isSettled = !work.isNew && run.isSettled;
    this.settlesAt = isSettled ? undefined : Date.now() + SETTLING_MS;
    this.hold = { id: this.startKey, nonce: start.holdNonce };
    this.facts = { spec, quote, run, capUsd: start.capUsd, isSettled, abortedBy };
    Object.assign(result, { datasetId: run.defaultDatasetId }, judgeRun(this.facts, work.api.token));
    const provisionalUsd =
      run.usageTotalUsd === undefined || run.usageTotalUsd === null ? start.capUsd : result.costUsd;
    work.settler.settleRun(work.api, this.hold, run, provisionalUsd, this.settlesAt);
  }

  private async waitForEnd(start: Started, watch: Watch | undefined): Promise<SeenRun | undefined> {
    const { api, cancel, store, leaveUnfinished } = this.work;
    const waitSecs = leaveUnfinished ? 0 : watch ? WATCH_SECS : LONG_POLL_SECS;
    let isAborting = false;
    let wantsStop = false;
    for (;;) {
      if (!isAborting && !leaveUnfinished && (wantsStop || cancel.signal.aborted)) {
        if (wantsStop) await store.put(this.stopKey, true);
        await abortRun(api, start.runId);
        isAborting = true;
      }
      const polledAt = Date.now();
      const signal = isAborting || leaveUnfinished ? undefined : cancel.signal;
      let run: SeenRun | undefined;
      try {
        run = await getRun(api, start.runId, waitSecs, signal);
      } catch (error) {
        if (signal?.aborted) continue;
        throw error;
      }
      if (run && hasEnded(run)) return run;
      if (leaveUnfinished) return leaveUnfinished();
      if (!run && Date.now() - start.at > DAY_MS) return undefined;
      if (!run && Date.now() - start.at > NEW_RUN_MS) {
        throw new OutageError(
          'run_not_found',
          `Apify does not show run ${start.runId}. Ask with the token that started the job.`,
        );
      }
      if (run && watch && !isAborting)
        wantsStop = (await watch({ key: this.result.key, datasetId: run.defaultDatasetId })) === 'stop';
      const earlyMs = polledAt + LEAST_POLL_MS - Date.now();
      if (earlyMs > 0) await pause(earlyMs, signal);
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

function startUnknown(spec: RunSpec, capUsd: number): ErrorInfo {
  return {
    code: 'start_unknown',
    message: `A start of ${spec.actor.id} got no answer, and no single run clearly matches it. It was not started again, and ${formatUsd(capUsd)} stays reserved. Look at https://console.apify.com/actors/runs, then repeat the call with fresh: true if you want a new run.`,
  };
}
