import { setImmediate as letOthersRun } from 'node:timers/promises';
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';

// A page that is read in one go is gone before the garbage collector has to move it.
const CHUNK_CHARS = 512 * 1024;
const MAX_ATTRIBUTES = 64;
const MAX_VALUE_CHARS = 4096;
const SLASH = '/'.charCodeAt(0);

// Each of these matches wherever it is tried, if only the empty text, so none of them backtracks.
const NAME = /(?:[a-z][^\s/>]*)?/iy;
const REST_OF_TAG = /[^>=]*(?:=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]*)[^>=]*){0,256}>?/y;
const COMMENT = /<!--(?:-?>|[\s\S]*?(?:--!?>|$))|<[!?/][^>]*>?|/y;
const BEFORE_KEY = /[\s/>=]*/y;
const KEY = /[^\s/>=]*/y;
const BEFORE_VALUE = /(?:\s*=\s*)?/y;
const VALUE = /"[^"]*"?|'[^']*'?|[^\s>]*/y;
const UNRENDERED_ENDS = new Map(
  ['script', 'style', 'textarea', 'iframe', 'noembed', 'noframes', 'title'].map((name) => [
    name,
    new RegExp(`</${name}(?=[\\s/>])`, 'gi'),
  ]),
);

export type Attributes = ReadonlyMap<string, string>;
const NO_ATTRIBUTES: Attributes = new Map();

export interface MarkupHandler {
  /** Whether to take a tag's attributes apart, given as they are written. If not, `open` gets none. */
  wantsAttributes?(name: string, written: string): boolean;
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text(text: string): void;
  /** The undecoded content of an element that is not drawn, such as a script. */
  unrendered(name: string, attributes: Attributes, content: string): void;
}

/**
 * Streams the tags and text of a page, pausing for the event loop. It keeps no tree, and leaps over scripts and most
 * attributes, which are most of a page and which a library's tokenizer walks character by character.
 */
export async function readMarkup(html: string, handler: MarkupHandler): Promise<void> {
  for (let at = readChunk(html, 0, handler); at < html.length; at = readChunk(html, at, handler)) await letOthersRun();
}

function readChunk(html: string, start: number, handler: MarkupHandler): number {
  const end = Math.min(html.length, start + CHUNK_CHARS);
  let at = start;
  while (at < end) {
    const next = html.indexOf('<', at);
    if (next === at) {
      at = readTag(html, at, handler);
      continue;
    }
    const text = html.slice(at, Math.min(next < 0 ? html.length : next, at + CHUNK_CHARS));
    handler.text(text.includes('&') ? decodeHTML(text) : text);
    at += text.length;
  }
  return at;
}

/** Reads what the "<" at `start` opens, and gives the place after it. */
function readTag(html: string, start: number, handler: MarkupHandler): number {
  const isClosing = html.charCodeAt(start + 1) === SLASH;
  const nameStart = start + (isClosing ? 2 : 1);
  const nameEnd = endOf(NAME, html, nameStart);
  if (nameEnd === nameStart) {
    const end = endOf(COMMENT, html, start);
    if (end === start) handler.text('<');
    return Math.max(end, start + 1);
  }
  const name = html.slice(nameStart, nameEnd).toLowerCase();
  const end = html[nameEnd] === '>' ? nameEnd + 1 : endOf(REST_OF_TAG, html, nameEnd);
  if (isClosing) {
    handler.close(name);
    return end;
  }
  const written = html.slice(nameEnd, end);
  const isWanted = written.length > 2 && (handler.wantsAttributes?.(name, written) ?? true);
  const attributes = isWanted ? attributesOf(written) : NO_ATTRIBUTES;
  handler.open(name, attributes);
  const closing = UNRENDERED_ENDS.get(name);
  // Inline icons often hold an empty <title/>, which would otherwise swallow the page.
  if (!closing || written.endsWith('/>')) return end;
  closing.lastIndex = end;
  const contentEnd = closing.exec(html)?.index ?? html.length;
  handler.unrendered(name, attributes, html.slice(end, contentEnd));
  return contentEnd;
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function attributesOf(written: string): Attributes {
  const attributes = new Map<string, string>();
  for (let at = endOf(BEFORE_KEY, written, 0), count = 0; at < written.length && count < MAX_ATTRIBUTES; count++) {
    const keyEnd = endOf(KEY, written, at);
    const start = endOf(BEFORE_VALUE, written, keyEnd);
    const end = start > keyEnd ? endOf(VALUE, written, start) : start;
    const quotes = Number(written[start] === '"' || written[start] === "'");
    const value = written.slice(start + quotes, Math.min(end - quotes, start + MAX_VALUE_CHARS));
    attributes.set(written.slice(at, keyEnd).toLowerCase(), value.includes('&') ? decodeHTMLAttribute(value) : value);
    at = endOf(BEFORE_KEY, written, end);
  }
  return attributes;
}
