import { EventEmitter } from 'node:events';
import { type Account, newId } from './account.js';
import type { FakeActor } from './actors.js';
import { Dataset } from './datasets.js';
import { iso, type Json } from './http.js';
import { KeyValueStore } from './key-value-stores.js';
import { generateRows } from './rows.js';

export type EndStatus = 'SUCCEEDED' | 'FAILED' | 'TIMED-OUT' | 'ABORTED';

export interface RunScript {
  /** The rows, or a change to those that the input would give. */
  items?: Json[] | ((generated: Json[], input: Json) => Json[]);
  /** The most that one query finds. Without it, a query fills its limit. */
  perQuery?: number;
  status?: EndStatus;
  statusMessage?: string;
  /** Rows arrive evenly over this time. A run that would pass its `timeout` ends `TIMED-OUT` there. */
  durationMs?: number;
  /** Runs, with only `rowsWhileHeld` rows and no timeout, until `release()` or an abort. */
  hold?: boolean;
  rowsWhileHeld?: number;
  /** The whole bill, instead of the Actor's prices. It never passes the run's cap. */
  costUsd?: number;
  /** How a run ends at its cap: `ABORTED` by the platform (the default), or `SUCCEEDED` if the Actor stops itself. */
  statusAtCap?: EndStatus;
  log?: string;
}

export interface RunOptions {
  build: string;
  timeoutSecs: number;
  memoryMbytes: number;
  maxTotalChargeUsd?: number;
  maxItems?: number;
}

interface Ending {
  at: number;
  status: EndStatus;
  rows: number;
  message?: string;
}

const roundUsd = (usd: number) => Math.round(usd * 1e8) / 1e8;

/** A run's state follows from the clock, so it needs no timer and survives a change of date. */
export class FakeRun {
  readonly id = newId();
  readonly startedAt: number;
  readonly dataset: Dataset;
  readonly store: KeyValueStore;
  /** Emits `change` when the run is ended from outside. */
  readonly events = new EventEmitter().setMaxListeners(0);
  readonly chargedEventCounts: Record<string, number> = {};
  /** As set by the run itself, through the API. */
  ownStatusMessage: string | undefined;
  private script: RunScript = {};
  private planned: Json[] = [];
  private ending: Ending | undefined;
  private readonly prices: { unitUsd: number; startUsd: number };

  constructor(
    private readonly account: Account,
    readonly actor: FakeActor,
    /** As it was sent; the `INPUT` record also has the schema's defaults. */
    readonly input: Json,
    readonly options: RunOptions,
    readonly startedBy: { token?: string; origin: string; openToLimited: boolean },
  ) {
    this.startedAt = account.clock.now();
    this.prices = { unitUsd: actor.unitUsd, startUsd: actor.startUsd * Math.max(1, options.memoryMbytes / 1024) };
    this.dataset = new Dataset(account, startedBy, (at) => this.planned.slice(0, this.rowsAt(at)));
    this.dataset.starter = startedBy.token;
    this.store = new KeyValueStore(account, startedBy);
    account.runsById.set(this.id, this);
  }

  begin(script: RunScript, input: Json): void {
    this.script = { ...script, durationMs: script.durationMs ?? this.account.settings.runMs };
    const { items = (rows: Json[]) => rows, perQuery } = script;
    const generate = () => generateRows(this.actor, input, { perQuery, settings: this.account.settings });
    this.planned = Array.isArray(items) ? items : items(generate(), input);
    if (!script.hold) this.ending = this.plannedEnding(this.script.durationMs ?? 0);
  }

  get status(): string {
    return this.ended?.status ?? 'RUNNING';
  }

  get isFinished(): boolean {
    return this.ended !== undefined;
  }

  /** When it ended or will end; never, while it is held. */
  get endsAt(): number {
    return this.ending?.at ?? Number.POSITIVE_INFINITY;
  }

  /** The rows stored so far. */
  get items(): Json[] {
    return this.dataset.items;
  }

  /** The true bill so far, which `usageTotalUsd` shows late. */
  get costUsd(): number {
    return this.costAt(this.account.clock.now());
  }

  get log(): string {
    return this.script.log ?? `${iso(this.startedAt)} ACTOR: Starting container.\n`;
  }

  /** Ends the run now, as its script says, with any changes given here. */
  release(changes: Pick<RunScript, 'status' | 'statusMessage' | 'costUsd'> = {}): void {
    if (this.isFinished) return;
    Object.assign(this.script, changes);
    this.end({ ...this.plannedEnding(0), at: this.account.clock.now() });
  }

  abort(): void {
    const at = this.account.clock.now();
    if (!this.isFinished) this.end({ at, status: 'ABORTED', rows: this.rowsAt(at) });
  }

  toJSON() {
    const { ended, actor, account } = this;
    const billedAt = account.clock.now() - account.settings.settleMs;
    const pricingInfo = actor.pricingInfos.at(-1);
    const countsRows = pricingInfo?.pricingPerEvent?.actorChargeEvents.result;
    return {
      id: this.id,
      actId: actor.id,
      userId: account.userId,
      startedAt: iso(this.startedAt),
      finishedAt: ended ? iso(ended.at) : null,
      status: ended?.status ?? 'RUNNING',
      statusMessage: this.ownStatusMessage ?? ended?.message ?? this.script.statusMessage ?? null,
      meta: { origin: this.startedBy.origin },
      stats: { runTimeSecs: ((ended?.at ?? account.clock.now()) - this.startedAt) / 1000, computeUnits: 0 },
      options: { diskMbytes: this.options.memoryMbytes * 2, ...this.options },
      buildId: actor.id,
      buildNumber: '0.1.1',
      exitCode: ended ? Number(ended.status !== 'SUCCEEDED') : null,
      defaultDatasetId: this.dataset.id,
      defaultKeyValueStoreId: this.store.id,
      defaultRequestQueueId: this.id,
      containerUrl: `https://${this.id.toLowerCase()}.runs.apify.net`,
      pricingInfo,
      chargedEventCounts: countsRows ? { result: this.rowsAt(billedAt) } : this.chargedEventCounts,
      usageTotalUsd: this.costAt(billedAt),
      ...(this.startedBy.origin === 'STANDBY' && { standby: { deployment: 'SINGLE_TENANT' } }),
    };
  }

  private get ended(): Ending | undefined {
    return this.endsAt <= this.account.clock.now() ? this.ending : undefined;
  }

  private end(ending: Ending): void {
    this.ending = ending;
    this.events.emit('change');
  }

  private get affordableRows(): number {
    const { maxTotalChargeUsd: cap } = this.options;
    const { unitUsd, startUsd } = this.prices;
    if (!cap || !unitUsd || this.script.costUsd !== undefined) return this.planned.length;
    return Math.min(this.planned.length, Math.max(0, Math.floor(roundUsd((cap - startUsd) / unitUsd))));
  }

  private plannedEnding(durationMs: number): Ending {
    const { status = 'SUCCEEDED', statusAtCap = 'ABORTED' } = this.script;
    const rows = this.affordableRows;
    const isCapped = rows < this.planned.length;
    const tookMs = isCapped ? (durationMs * rows) / this.planned.length : durationMs;
    const timeoutMs = this.options.timeoutSecs * 1000;
    if (timeoutMs && tookMs > timeoutMs) {
      return { at: this.startedAt + timeoutMs, status: 'TIMED-OUT', rows: Math.floor((rows * timeoutMs) / tookMs) };
    }
    const at = this.startedAt + Math.ceil(tookMs);
    if (!isCapped) return { at, status, rows };
    return { at, status: statusAtCap, rows, message: 'The run reached its maximum cost.' };
  }

  private rowsAt(time: number): number {
    if (this.ending && time >= this.ending.at) return this.ending.rows;
    if (time < this.startedAt) return 0;
    const { hold, rowsWhileHeld = 0, durationMs = 0 } = this.script;
    const reached = hold ? rowsWhileHeld : Math.floor((this.planned.length * (time - this.startedAt)) / durationMs);
    return Math.min(reached, this.affordableRows);
  }

  private costAt(time: number): number {
    if (time < this.startedAt) return 0;
    const { costUsd } = this.script;
    const byRow = this.prices.startUsd + this.prices.unitUsd * this.rowsAt(time);
    const usd = costUsd === undefined ? byRow : time >= this.endsAt ? costUsd : 0;
    return roundUsd(Math.min(usd, this.options.maxTotalChargeUsd || usd));
  }
}
