import type { JsonObject } from '../base/json.js';
import { type ApifyApi, actorPath } from './api.js';
import { apifyClock } from './clock.js';
import type { PricingInfo } from './pricing.js';

export const START_TIMEOUT_MS = 15_000;
/** Apify revises a run's cost for about ten seconds after it ends. */
export const SETTLING_MS = 12_000;

const TERMINAL = new Set(['SUCCEEDED', 'FAILED', 'TIMED-OUT', 'ABORTED']);

export interface ApifyRun {
  id: string;
  status: string;
  statusMessage?: string | null;
  startedAt: string;
  finishedAt?: string | null;
  defaultDatasetId: string;
  defaultKeyValueStoreId: string;
  usageTotalUsd?: number | null;
  pricingInfo?: PricingInfo;
  options?: { timeoutSecs?: number; maxTotalChargeUsd?: number | null };
}

export interface SeenRun extends ApifyRun {
  /** The run had ended long enough before it was asked for, so `usageTotalUsd` is final however late it is read. */
  isSettled: boolean;
}

export interface RunStart {
  actor: string;
  input: JsonObject;
  timeoutSecs: number;
  capUsd: number;
}

export function hasEnded(run: ApifyRun): boolean {
  return TERMINAL.has(run.status);
}

export function endedAt(run: ApifyRun): number {
  return Date.parse(run.finishedAt ?? '') || apifyClock.now();
}

/** One attempt: Apify has no idempotency key for starts. */
export async function startRun(api: ApifyApi, { actor, input, timeoutSecs, capUsd }: RunStart): Promise<ApifyRun> {
  const { data } = await api.send<{ data: ApifyRun }>(`${actorPath(actor)}/runs`, {
    method: 'POST',
    query: { timeout: timeoutSecs, maxTotalChargeUsd: capUsd },
    json: input,
    timeoutMs: START_TIMEOUT_MS,
    once: true,
  });
  return data;
}

/** With `waitSecs` (at most 60), Apify answers as soon as the run ends. */
export async function getRun(
  api: ApifyApi,
  id: string,
  waitSecs = 0,
  signal?: AbortSignal,
): Promise<SeenRun | undefined> {
  const sentAt = Date.now();
  const found = await api.find<{ data: ApifyRun }>(`/actor-runs/${id}`, {
    query: { waitForFinish: waitSecs || undefined },
    timeoutMs: (waitSecs + 15) * 1000,
    signal,
  });
  const askedAt = apifyClock.now() - (Date.now() - sentAt);
  return found && { ...found.data, isSettled: hasEnded(found.data) && askedAt - endedAt(found.data) >= SETTLING_MS };
}

export async function abortRun(api: ApifyApi, id: string): Promise<void> {
  await api.send(`/actor-runs/${id}/abort`, { method: 'POST' });
}

export async function runsStartedBetween(api: ApifyApi, actor: string, from: number, to: number): Promise<ApifyRun[]> {
  const { data } = await api.send<{ data: { items: ApifyRun[] } }>(`${actorPath(actor)}/runs`, {
    query: { desc: 1, startedAfter: new Date(from).toISOString(), startedBefore: new Date(to).toISOString() },
  });
  return data.items.filter((run) => Date.parse(run.startedAt) >= from && Date.parse(run.startedAt) <= to);
}

export function inputOf(api: ApifyApi, run: ApifyRun): Promise<unknown> {
  return api.find(`/key-value-stores/${run.defaultKeyValueStoreId}/records/INPUT`);
}
