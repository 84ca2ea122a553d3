import { randomBytes } from 'node:crypto';
import type { TestClock } from '../support/clock-control.js';
import type { FakeActor } from './actors.js';
import type { Dataset } from './datasets.js';
import { type FakeRequest, Refusal } from './http.js';
import type { KeyValueStore } from './key-value-stores.js';
import type { RequestQueue } from './request-queues.js';
import type { FakeRun, RunScript } from './run.js';

/** Tests may change these at any time. Times are on the fake's clock. */
export interface Settings {
  /** Real milliseconds added to every request. */
  latencyMs: number;
  /** How long a run takes unless it is scripted. */
  runMs: number;
  /** How far `usageTotalUsd` trails the truth. */
  settleMs: number;
  /** How far a dataset's `itemCount` and total header trail its items. */
  countLagMs: number;
  /** How long unnamed storages are kept. */
  retentionDays: number;
  maxConcurrentRuns: number;
  maxMemoryMbytes: number;
  /** Record reads answer 302 to another origin, which refuses an `Authorization` header. */
  redirectRecords: boolean;
  /** Whether storages show their `urlSigningSecretKey`. */
  showSigningKeys: boolean;
  /** Every abort of a run is answered 403, as it may be for a limited token. */
  refuseAborts: boolean;
  /** Naming a run's dataset is answered 403, so that it expires. */
  refuseNames: boolean;
  /** A limited token may not read the runs and datasets that another token started, which Apify leaves open. */
  isolateRuns: boolean;
  /** The Date header is from the fake's clock, from a proxy that keeps the real time, or missing. */
  dateHeader: 'own' | 'proxy' | 'none';
  /** Off for long runs, where the request log would fill the memory. */
  recordRequests: boolean;
  /** A generated place's website. The default is under `.example`; set it in any test that crawls. */
  placeWebsite(place: { query: string; index: number; slug: string }): string | undefined;
}

export const DEFAULT_SETTINGS: Settings = {
  latencyMs: 0,
  runMs: 50,
  settleMs: 10_000,
  countLagMs: 5000,
  retentionDays: 7,
  maxConcurrentRuns: 25,
  maxMemoryMbytes: 65_536,
  redirectRecords: false,
  showSigningKeys: true,
  refuseAborts: false,
  refuseNames: false,
  isolateRuns: false,
  dateHeader: 'own',
  recordRequests: true,
  placeWebsite: ({ slug }) => `https://${slug}.example/`,
};

export interface Grant {
  limited: boolean;
  /** The run whose `APIFY_TOKEN` this is. */
  runId?: string;
}

export interface Charge {
  runId: string;
  eventName: string;
  count: number;
  idempotencyKey: string;
  at: number;
}

export const newId = () => randomBytes(24).toString('base64').replace(/\W/g, '').slice(0, 17);
export const forbidden = () =>
  new Refusal(403, 'insufficient-permissions', 'Insufficient permissions for this action.');

/** Everything that the platform knows of its one user. */
export class Account {
  readonly userId = newId();
  readonly username = 'tester';
  readonly grants = new Map<string, Grant>();
  readonly actors: FakeActor[] = [];
  readonly runsById = new Map<string, FakeRun>();
  readonly datasets = new Map<string, Dataset>();
  readonly stores = new Map<string, KeyValueStore>();
  readonly queues = new Map<string, RequestQueue>();
  readonly charges: Charge[] = [];
  readonly nextRuns: { actor?: string; script: RunScript }[] = [];
  url = '';
  recordsUrl = '';

  constructor(
    readonly clock: TestClock,
    readonly settings: Settings,
  ) {}

  /** Makes a token valid, and returns it. */
  addToken(grant: Grant = { limited: false }, token = `apify_api_${newId()}${newId()}00`): string {
    this.grants.set(token, grant);
    return token;
  }

  grantOf({ token }: FakeRequest): Grant {
    if (!token) throw new Refusal(401, 'token-not-provided', 'Authentication token was not provided');
    const grant = this.grants.get(token);
    if (!grant) throw new Refusal(401, 'invalid-token', 'Authentication token is not valid.');
    return grant;
  }

  /** A limited token reaches only what limited tokens made. */
  authorize(request: FakeRequest, resource: { openToLimited: boolean }): void {
    if (this.grantOf(request).limited && !resource.openToLimited) throw forbidden();
  }

  /** For a run or its dataset, under `isolateRuns`. */
  authorizeStarter(request: FakeRequest, starter: string | undefined): void {
    if (!this.settings.isolateRuns || !starter || starter === request.token) return;
    if (this.grantOf(request).limited) throw forbidden();
  }
}
