import { type Child, type Element, findAll, MAX_URL_CHARS, rawTextOf, squeeze } from './tree.js';

const MARKS: Record<string, string> = { b: '**', strong: '**', em: '*', i: '*', s: '~~', del: '~~', strike: '~~' };
const FIGURES = '0123456789+-−';
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻';
const LOWERED = '₀₁₂₃₄₅₆₇₈₉₊₋₋';
const SPECIAL = /[\\*`[\]]|(?<![\p{L}\d])_|_(?![\p{L}\d])|<(?=[a-zA-Z/!?])|~(?=~)|&(?=#?\w{1,32};)/gu;
const MAYBE_SPECIAL = /[\\*`[\]_<~&]/;

export interface InlineContext {
  baseUrl: string;
  /** The marks of the enclosing elements, which must not be opened again. */
  marks: string;
  /** Characters of link targets that may still be written. Links can make Markdown far longer than its page. */
  budget: { left: number };
}

function escapeText(text: string): string {
  return MAYBE_SPECIAL.test(text) ? text.replace(SPECIAL, '\\$&') : text;
}

/** Enough backticks to enclose the code. */
export function fenceFor(code: string, shortest: number): string {
  let length = shortest;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function linkTarget(href: string | undefined, { baseUrl, budget }: InlineContext): string | undefined {
  if (!href || href.startsWith('#') || href.length > MAX_URL_CHARS || budget.left < 0) return undefined;
  const url = URL.parse(href, baseUrl)?.href;
  if (!url || url.length > MAX_URL_CHARS || !/^(https?|mailto|tel|ftp):/.test(url)) return undefined;
  budget.left -= url.length;
  return url.replace(/[()\s<>|\\]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`);
}

/** Markdown for a run of text. A line break stands for `<br>`, and spaces are not yet tidied. */
export function inline(nodes: Child[], context: InlineContext): string {
  let text = '';
  let endsInDigit = false;
  for (const node of nodes) {
    const part =
      typeof node === 'string' ? escapeText(node.replace(/\s{2,}|[^\S ]/g, ' ')) : inlineElement(node, context);
    if (!part) continue;
    // Styles set such digits apart, as the cents of a price. Run together, they would be another number.
    text += endsInDigit && isDigit(part[0]) ? ` ${part}` : part;
    endsInDigit = isDigit(part.at(-1));
  }
  return text;
}

function isDigit(character = ''): boolean {
  return character >= '0' && character <= '9';
}

/** Figures that stand above or below the line stay there, so that 10³ does not become 103. */
function offTheLine(text: string, tag: string): string {
  const figures = tag === 'sup' ? RAISED : LOWERED;
  return /^[\d\s,+−-]+$/.test(text) ? text.replace(/[\d+−-]/g, (sign) => figures[FIGURES.indexOf(sign)] ?? sign) : text;
}

/** Code as it is written, with its raised and lowered figures. */
export function codeOf(element: Element): string {
  for (const inner of findAll(element, ({ tag }) => tag === 'sup' || tag === 'sub'))
    inner.children = [offTheLine(rawTextOf(inner), inner.tag)];
  return rawTextOf(element);
}

function inlineElement(element: Element, context: InlineContext): string {
  const { tag, attributes, children } = element;
  if (tag === 'br') return '\n';
  if (tag === 'img') return image(element, context);
  if (tag === 'sup' || tag === 'sub') return offTheLine(inline(children, context), tag);
  if (tag === 'code' || tag === 'kbd' || tag === 'samp' || tag === 'tt') {
    const code = codeOf(element).replace(/\s+/g, ' ');
    const fence = fenceFor(code, 1);
    const pad = fence.length > 1 ? ' ' : '';
    return wrap(code, fence + pad, pad + fence);
  }
  const mark = element.isLink ? '[' : Object.hasOwn(MARKS, tag) && MARKS[tag];
  if (!mark || context.marks.includes(` ${mark} `)) {
    return element.isBlock ? `\n${inline(children, context)}\n` : inline(children, context);
  }
  const text = inline(children, { ...context, marks: `${context.marks} ${mark} ` });
  if (mark !== '[') return text.replace(/.+/g, (line) => wrap(line, mark, mark));
  const target = linkTarget(attributes.href, context);
  return target ? wrap(text.replaceAll('\n', ' '), '[', `](${target})`) : text;
}

/** An image without a description tells a reader of text nothing. */
function image({ attributes }: Element, context: InlineContext): string {
  const alt = squeeze(attributes.alt ?? '');
  const target = alt && (linkTarget(attributes['data-src'], context) ?? linkTarget(attributes.src, context));
  return target ? `![${escapeText(alt)}](${target})` : '';
}

/** Marks only count when they touch the text, so its outer spaces move outside them. */
function wrap(text: string, before: string, after: string): string {
  const core = text.trim();
  if (!core) return text;
  return `${text.startsWith(' ') ? ' ' : ''}${before}${core}${after}${text.endsWith(' ') ? ' ' : ''}`;
}
