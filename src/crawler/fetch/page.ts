import { decodeBuffer } from 'encoding-sniffer';
import { FetchError } from './failure.js';
import type { Arrival } from './fetcher.js';

export const PAGE_MS = 15_000;
const PAGE_BYTES = 10 * 1024 * 1024;
// Browsers promise to look for a <meta> tag in only 1,024.
const SNIFF_BYTES = 8192;
const TURNED_AWAY = new Set([401, 403, 406, 429, 451, 999]);
const TEXT_TYPE = /^text\/|^application\/(?:[\w.-]+\+)?(?:json|xml)$|^$/;
const CHALLENGE_BYTES = 32 * 1024;
const CHALLENGE_PAGE =
  /<title>\s*(?:Just a moment\.\.\.|Attention Required!|Access denied|Pardon Our Interruption|DDoS-Guard|One moment, please)|_cf_chl_opt|Incapsula incident ID|captcha-delivery\.com|id="px-captcha"|\.well-known\/sgcaptcha|sucuri_cloudproxy_js/i;

export interface Page {
  /** After redirects. */
  url: string;
  /** Lower case, without parameters. `text/html` when the site names none. */
  contentType: string;
  text: string;
  header(name: string): string;
}

export function isChallenge({ header }: Arrival): boolean {
  return Boolean(header('cf-mitigated') || header('x-amzn-waf-action'));
}

export function requireSuccess(arrival: Arrival): void {
  const httpStatus = arrival.status;
  if (TURNED_AWAY.has(httpStatus) || isChallenge(arrival)) {
    throw new FetchError('blocked', `it turned the crawler away (HTTP ${httpStatus})`, { httpStatus });
  }
  if (httpStatus >= 300)
    throw new FetchError('unreachable', `it answered HTTP ${httpStatus}`, {
      httpStatus,
      isBroken: httpStatus === 404 || httpStatus === 410 || httpStatus >= 500,
    });
}

export function readWhole<T>(arrival: Arrival, maxBytes: number, use: (bytes: Buffer) => T | Promise<T>): Promise<T> {
  const tooLarge = (): never => {
    throw new FetchError('unreachable', `it is larger than the limit of ${Math.round(maxBytes / 2 ** 20)} MB`);
  };
  if (Number(arrival.header('content-length')) > maxBytes) tooLarge();
  return arrival.read(maxBytes, (bytes, whole) => (whole ? use(bytes) : tooLarge()));
}

export function mediaTypeOf({ header }: Arrival): string {
  return (header('content-type').split(/[;,]/)[0] ?? '').trim().toLowerCase();
}

export async function readAsPage<T>(arrival: Arrival, use: (page: Page) => T | Promise<T>): Promise<T> {
  const { url, header, status } = arrival;
  if (status === 503) await arrival.read(CHALLENGE_BYTES, refuseChallenge);
  requireSuccess(arrival);
  const type = mediaTypeOf(arrival);
  if (!TEXT_TYPE.test(type)) {
    const known = /^(?:image|audio|video)(?=\/)|\b(?:pdf|zip)$/.exec(type)?.[0];
    throw new FetchError('unsupported', `it is a file${known ? ` (${known})` : ''}, not HTML, plain text or JSON`);
  }
  return readWhole(arrival, PAGE_BYTES, (bytes) => {
    if (bytes.length <= CHALLENGE_BYTES && type.includes('html')) refuseChallenge(bytes);
    const transportLayerEncodingLabel = /charset=["']?([\w:-]+)/i.exec(header('content-type'))?.[1];
    const text = decodeBuffer(bytes, {
      transportLayerEncodingLabel,
      defaultEncoding: 'utf-8',
      maxBytes: sniffLengthOf(bytes),
    });
    return use({ url: url.href, contentType: type || 'text/html', text, header });
  });
}

function refuseChallenge(bytes: Buffer): void {
  if (CHALLENGE_PAGE.test(bytes.toString('latin1'))) throw new FetchError('blocked', 'it answered with a bot check');
}

// The sniffer reads all that it is allowed to, even after it has found the tag.
function sniffLengthOf(bytes: Buffer): number {
  const tag = /<meta[^<>]{0,200}charset[^<>]{0,200}>/i.exec(bytes.toString('latin1', 0, SNIFF_BYTES));
  return Math.max(256, tag ? tag.index + tag[0].length : 0);
}
