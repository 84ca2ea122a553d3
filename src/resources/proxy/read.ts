import type { ApifyApi } from '../../apify/api.js';
import { classifyRefusal, TOKEN_PAGE_URL } from '../../apify/refusals.js';
import { RequestError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { redact } from '../../base/redact.js';
import { type ResourceContents, toContents } from './body.js';
import { type ApiDownload, download } from './download.js';
import { type ApiTarget, admit } from './gate.js';
import { pointerText } from './pointer.js';

const DEADLINE_SECS = 30;
const LONGEST_WAIT_SECS = 60;
const LONGEST_MESSAGE = 1000;

export async function readApiResource(uri: string, apify: ApifyApi, signal?: AbortSignal): Promise<ResourceContents> {
  try {
    return await read(uri, apify, signal);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const { baseUrl, publicBaseUrl } = apify.endpoints;
    const message = redact(error.message, apify.token).replaceAll(baseUrl, publicBaseUrl);
    throw new RequestError(error.kind, message.slice(0, LONGEST_MESSAGE), { uri: redact(uri, apify.token) });
  }
}

async function read(uri: string, apify: ApifyApi, signal: AbortSignal | undefined): Promise<ResourceContents> {
  const url = URL.parse(uri);
  const target = url && admit(url, apify.endpoints);
  if (!target) {
    throw new RequestError('invalid_params', `Only Apify API URLs can be read: those under ${apify.publicUrl('/')}.`);
  }
  const { token } = apify;
  if (!token) {
    throw new RequestError(
      'invalid_params',
      `Reading the Apify API needs an Apify token. Send it as "Authorization: Bearer" or in _meta.apifyToken, or set APIFY_TOKEN. Get one at ${TOKEN_PAGE_URL}.`,
    );
  }
  const answer = await downloadInTime(target, apify, signal);
  if (answer.status >= 300) throw refusalOf(answer);
  if (answer.bytes) return toContents(uri, answer.bytes, answer.contentType, token);
  return { uri, mimeType: 'text/plain', text: redact(await pointerText(target, apify), token) };
}

async function downloadInTime(
  target: ApiTarget,
  apify: ApifyApi,
  signal: AbortSignal | undefined,
): Promise<ApiDownload> {
  const waitSecs = Number(/[?&]waitForFinish=(\d+)/.exec(target.search)?.[1] ?? 0);
  const seconds = DEADLINE_SECS + Math.min(waitSecs, LONGEST_WAIT_SECS);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const deadline = setTimeout(abort, seconds * 1000);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    return await download(target, apify, stop.signal);
  } catch (error) {
    if (error instanceof RequestError) throw error;
    if (signal?.aborted) throw new RequestError('internal', 'The read was cancelled.');
    // The error's own message is left out because it names the egress host.
    const code = isObject(error) && typeof error.code === 'string' ? error.code : 'network error';
    const cause = stop.signal.aborted ? ` within ${seconds} s` : ` (${code})`;
    throw new RequestError('internal', `Apify gave no complete answer${cause}. ${classifyRefusal(0).remedy}`);
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
  }
}

function refusalOf({ status, bytes }: ApiDownload): RequestError {
  const { type, message = 'no reason given' } = apiErrorIn(bytes);
  const isPassing = status === 429 || status >= 500;
  const hint = isPassing || status === 401 || status === 403 ? ` ${classifyRefusal(status, type).remedy}` : '';
  const reason = `Apify answered ${status}: ${String(message).replace(/\.$/, '')}.`;
  return new RequestError(isPassing ? 'internal' : 'invalid_params', `${reason}${hint}`);
}

function apiErrorIn(bytes: Buffer | undefined): { type?: string; message?: unknown } {
  try {
    const { error } = JSON.parse(String(bytes));
    return isObject(error) ? error : {};
  } catch {
    return {};
  }
}
