import type { ErrorRequestHandler } from 'express';
import { type ErrorInfo, LeadlineError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { explain } from '../base/log.js';

export const ERRORS = {
  VALIDATION_ERROR: { status: 400, meaning: 'The request is malformed or past a limit. Nothing was changed or spent.' },
  UNAUTHORIZED: { status: 401, meaning: "The request lacks the owner's token, or Apify refused that token." },
  OVER_BUDGET: { status: 402, meaning: 'The search does not fit the job limit, the day limit or the credit.' },
  FORBIDDEN: { status: 403, meaning: 'Another user, a host that is not allowed, or a page of another site.' },
  NOT_FOUND: { status: 404, meaning: 'There is no such project, lead, saved search or job.' },
  METHOD_NOT_ALLOWED: { status: 405, meaning: 'The route takes another method.' },
  CONFLICT: {
    status: 409,
    meaning: 'The turn or job is in progress, or the Idempotency-Key belongs to another request.',
  },
  EXPIRED: { status: 410, meaning: "The job's rows are no longer kept." },
  TOO_LARGE: { status: 413, meaning: 'The file, the project or the job would pass its limit. Nothing was changed.' },
  FEATURE_NOT_SUPPORTED: {
    status: 422,
    meaning: 'A model or an Apify token is not set up. The message names the setting.',
  },
  RATE_LIMITED: { status: 429, meaning: "Too many requests at once, or a provider's rate limit or quota." },
  INTERNAL_ERROR: { status: 500, meaning: 'Leadline or the model failed.' },
  UNAVAILABLE: { status: 503, meaning: 'Apify or the store did not answer. Repeat the request.' },
  TIMEOUT: { status: 504, meaning: 'The turn ran out of time.' },
} as const;

export type ErrorCode = keyof typeof ERRORS;

const REASONS: Partial<Record<ErrorCode, string[]>> = {
  VALIDATION_ERROR: ['invalid_arguments', 'invalid_input', 'invalid_file', 'unknown_tool', 'confirmation_required'],
  UNAUTHORIZED: ['invalid_token'],
  OVER_BUDGET: ['over_budget', 'no_credit', 'not_rented'],
  FORBIDDEN: ['forbidden', 'not_approved'],
  NOT_FOUND: ['not_found', 'job_not_found', 'project_not_found', 'search_not_found', 'lead_not_found'],
  EXPIRED: ['expired'],
  TOO_LARGE: ['too_large', 'project_full'],
  FEATURE_NOT_SUPPORTED: ['no_token'],
  RATE_LIMITED: ['rate_limited'],
  UNAVAILABLE: ['apify_unavailable', 'store_unavailable', 'shutting_down'],
};

export const RPC = { parseError: -32700, invalidRequest: -32600, sessionNotFound: -32001, serverError: -32000 };

/** Thrown by a route, and answered as a JSON-RPC error on `/mcp` and as `{code, message, details}` elsewhere. */
export class HttpError extends LeadlineError {
  constructor(
    override readonly code: ErrorCode,
    message: string,
    readonly details: JsonObject = {},
    readonly rpcCode = RPC.serverError,
  ) {
    super(code, message);
  }
}

/** A tool's own code, which is finer than the HTTP one, goes in `details.reason`. */
export function httpErrorOf({ code: reason, message }: ErrorInfo): HttpError {
  const code = (Object.keys(REASONS) as ErrorCode[]).find((known) => REASONS[known]?.includes(reason));
  return new HttpError(code ?? 'INTERNAL_ERROR', message, { reason });
}

function asHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof URIError) return new HttpError('VALIDATION_ERROR', 'The URL has a broken percent escape.');
  return httpErrorOf(explain(error));
}

export const answerError: ErrorRequestHandler = (error, req, res, _next) => {
  if (res.closed) return;
  const { code, message, details, rpcCode } = asHttpError(error);
  if (res.headersSent) return void res.destroy();
  res.removeHeader('Content-Disposition');
  res.status(ERRORS[code].status).type('json');
  if (!/^\/mcp\/?$/i.test(req.path)) res.json({ code, message, details });
  else res.json({ jsonrpc: '2.0', error: { code: rpcCode, message }, id: req.body?.id ?? null });
};
