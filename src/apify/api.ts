import type { ApifyClient } from 'apify-client';
import pRetry from 'p-retry';
import { LeadlineError, messageOf } from '../base/errors.js';
import { requestService } from '../base/http-client.js';
import { isObject } from '../base/json.js';
import { redact } from '../base/redact.js';
import { apifyClock, type TimeStamps } from './clock.js';
import { classifyRefusal } from './refusals.js';

const BACK_OFF = { retries: 5, minTimeout: 100, factor: 2, randomize: true };
const CLOCK_CHECK_TIMEOUT_MS = 3000;
const NEVER_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'ENETUNREACH', 'UND_ERR_CONNECT_TIMEOUT']);

/** Both without `/v2` or a trailing slash. */
export interface ApifyEndpoints {
  /** Where requests go. */
  baseUrl: string;
  /** What clients are shown. */
  publicBaseUrl: string;
}

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  query?: Record<string, string | number | undefined>;
  /** Sent as JSON. */
  json?: unknown;
  upload?: { body: Buffer; headers: Record<string, string> };
  timeoutMs?: number;
  /** For a request that must not be repeated. */
  once?: boolean;
  /** A 404 gives undefined. */
  mayBeMissing?: boolean;
  signal?: AbortSignal;
  onSize?(characters: number): void;
}

interface Answer extends TimeStamps {
  status: number;
  text: string;
}

export class ApifyError extends LeadlineError {
  constructor(
    /** 0 when there was no complete answer. */
    readonly status: number,
    /** Apify's error type, or the network error's code. */
    readonly type: string | undefined,
    readonly reason: string,
  ) {
    const { code, remedy } = classifyRefusal(status, type);
    super(
      code,
      `${status ? `Apify answered ${status}` : 'Apify did not answer'}: ${reason.replace(/\.$/, '')}. ${remedy}`,
    );
  }

  get isTransient(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }

  get mayHaveActed(): boolean {
    return this.status >= 500 || this.status === 408 || (this.status === 0 && !NEVER_SENT.has(this.type ?? ''));
  }
}

const isTransient = (error: unknown): boolean => error instanceof ApifyError && error.isTransient;

/**
 * The Apify API as one token sees it. Jobs and the store use `send`, because apify-client cannot abort a request,
 * repeats run starts, and takes several times the CPU per call. `client` is for what only that package offers.
 */
export class ApifyApi {
  private officialClient: Promise<ApifyClient> | undefined;
  private clockCheck: Promise<void> | undefined;

  constructor(
    readonly endpoints: ApifyEndpoints,
    readonly token: string | undefined,
  ) {}

  /** The parsed JSON body of the answer to `/v2{path}`. Passing failures are retried; the rest throw `ApifyError`. */
  send<T>(path: string, request: ApiRequest = {}): Promise<T> {
    const first = this.attempt<T>(path, request);
    if (request.once) return first;
    return first.catch((failure) => {
      if (!isTransient(failure)) throw failure;
      return pRetry((attempt) => (attempt === 1 ? first : this.attempt<T>(path, request)), {
        ...BACK_OFF,
        signal: request.signal,
        shouldRetry: ({ error }) => isTransient(error),
      });
    });
  }

  /** As `send`, but undefined for a 404. */
  find<T>(path: string, request?: ApiRequest): Promise<T | undefined> {
    return this.send<T | undefined>(path, { ...request, mayBeMissing: true });
  }

  publicUrl(path: string): string {
    return `${this.endpoints.publicBaseUrl}/v2${path}`;
  }

  client(): Promise<ApifyClient> {
    this.officialClient ??= import('apify-client').then(
      ({ ApifyClient }) => new ApifyClient({ ...this.endpoints, token: this.token, maxRetries: 3, timeoutSecs: 30 }),
    );
    return this.officialClient;
  }

  private async attempt<T>(path: string, request: ApiRequest): Promise<T> {
    const { status, text } = await this.exchange(path, request);
    if (!apifyClock.isKnown && this.token && status !== 401) await this.checkClock();
    if (status === 404 && request.mayBeMissing) return undefined as T;
    request.onSize?.(text.length);
    let body: unknown;
    try {
      body = text ? JSON.parse(text) : undefined;
    } catch {
      if (status < 300) throw new ApifyError(0, undefined, 'the reply was not whole JSON');
    }
    if (status < 300) return body as T;
    const { type, message, data } =
      isObject(body) && isObject(body.error) ? body.error : ({} as Record<string, unknown>);
    const approval = isObject(data) && data.approvalUrl ? ` (approve it at ${data.approvalUrl})` : '';
    const reason = redact(`${message ?? 'no reason given'}${approval}`, this.token).slice(0, 500);
    throw new ApifyError(status, typeof type === 'string' ? type : undefined, reason);
  }

  /** One check serves all the requests that wait for it. If it fails, the next answer leads to another. */
  private checkClock(): Promise<void> {
    this.clockCheck ??= this.readTimeOffNewDataset()
      .catch(() => {})
      .finally(() => {
        this.clockCheck = undefined;
      });
    return this.clockCheck;
  }

  /** No route tells the time. An empty, unnamed dataset is the cheapest record to make, and expires if it is left. */
  private async readTimeOffNewDataset(): Promise<void> {
    const timeoutMs = CLOCK_CHECK_TIMEOUT_MS;
    const answer = await this.exchange('/datasets', { method: 'POST', timeoutMs });
    if (answer.status === 429 || answer.status >= 500) return;
    if (answer.status >= 300) return apifyClock.trustHeader(answer);
    const { id, createdAt } = JSON.parse(answer.text).data;
    apifyClock.check(answer, Date.parse(createdAt));
    await this.exchange(`/datasets/${id}`, { method: 'DELETE', timeoutMs });
  }

  private async exchange(path: string, request: ApiRequest): Promise<Answer> {
    const { method = 'GET', query = {}, json, upload, timeoutMs, signal } = request;
    const url = new URL(`${this.endpoints.baseUrl}/v2${path}`);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const sentAt = Date.now();
    try {
      const response = await requestService(url, {
        method,
        headers: {
          ...(this.token && { authorization: `Bearer ${this.token}` }),
          ...(json !== undefined && { 'content-type': 'application/json; charset=utf-8' }),
          ...upload?.headers,
        },
        body: json === undefined ? upload?.body : JSON.stringify(json),
        timeoutMs,
        signal,
      });
      const stamps = { sentAt, headerAt: Date.parse(String(response.headers.date)) };
      apifyClock.observe(stamps);
      return { ...stamps, status: response.statusCode, text: await response.body.text() };
    } catch (error) {
      signal?.throwIfAborted();
      const code = isObject(error) && typeof error.code === 'string' ? error.code : undefined;
      throw new ApifyError(0, code, redact(messageOf(error) || String(code), this.token));
    }
  }
}

/** An Actor's name or ID as one segment of an API path. */
export function actorPath(actor: string): string {
  return `/actors/${encodeURIComponent(actor.replace('/', '~'))}`;
}
