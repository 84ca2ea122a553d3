import { readAddress } from '../../crawler/address.js';

export type ContactKind = 'emails' | 'website' | 'phone';

const LONGEST_CONTACT_CELL = 4000;
const EMAIL = /^[\p{L}\p{N}][\p{L}\p{N}._%+'&=-]*@(?:[\p{L}\p{N}-]+\.)+\p{L}[\p{L}\p{N}-]+$/u;
const PHONE = /^(?:tel:\s*)?[(+\d][\d\s().+/\u2010-\u2015-]{6,24}(?:,?\s*(?:ext\.?|x|#)\s*\d{1,6})?$/i;
const DATE_OR_AMOUNT = /^\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)|^\d\d?[-/.]\d\d?[-/.]\d{4}$|^\d+\.\d{1,2}$|^\d{5}-\d{4}$/;
const LIST_MARK = /^(?:[-*•]|\d{1,4}[.)])\s+/;
const SCIENTIFIC = /^\d[.,]\d+e\+?\d+$/i;

/** The text that a field is read from: without padding, and without the marks that keep a cell from being a formula. */
export function bare(cell: string | undefined): string {
  const text = cell?.trim() ?? '';
  return /^['=]/.test(text) ? text.replace(/^'(?=[=+\-@\d])|^="(.*)"$/s, '$1') : text;
}

export function isPlaceholder(text: string): boolean {
  return /^(?:[-–—?0]*|#?n\/?a|none|null|unknown|tbd|\(no value\))$/i.test(text);
}

/** The contacts of one kind in a cell, which may list several. Sites and phones are as typed. */
export function contactsIn(text: string, kind: ContactKind): string[] {
  if (text.length > LONGEST_CONTACT_CELL) return [];
  if (kind === 'emails') return text.includes('@') ? emailsIn(text) : [];
  return kind === 'website' ? sitesIn(text) : phonesIn(text);
}

/** What a cell is, when it is a contact and nothing else. */
export function kindOf(cell: string | undefined): ContactKind | undefined {
  const text = bare(cell);
  if (text.length > LONGEST_CONTACT_CELL) return undefined;
  if (PHONE.test(text)) return !DATE_OR_AMOUNT.test(text) && phonesIn(text).length ? 'phone' : undefined;
  const words = text
    .replace(LIST_MARK, '')
    .replace(/^[^<>@]*<(.*)>$/, '$1')
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (words.length === 0) return undefined;
  if (words.every((word) => contactsIn(word, 'emails').length)) return 'emails';
  return words.every(isSite) ? 'website' : undefined;
}

export function readRating(text: string): number | undefined {
  const number = /^(\d{1,2}(?:[.,]\d+)?)\s*(?:\/\s*5|stars?|★)?$/i.exec(text.normalize('NFKC'))?.[1];
  return number ? Number(number.replace(',', '.')) : undefined;
}

export function readCount(text: string): number | undefined {
  const digits = /^(\d{1,9}|\d{1,3}(?:[\s,.']\d{3})+)(?:[.,]00?)?$/.exec(text)?.[1];
  return digits ? Number(digits.replace(/\D/g, '')) : undefined;
}

function emailsIn(text: string): string[] {
  const words = text.toLowerCase().split(/[\s,;|/:?<>()[\]"]+/);
  return words.map((word) => word.replace(/^'|['.]$/g, '')).filter((word) => EMAIL.test(word));
}

function isSite(word: string): boolean {
  return /[.:]/.test(word) && readAddress(word.replace(/^\*?[@.]/, '')) !== undefined;
}

function sitesIn(text: string): string[] {
  const words = text.split(/[,;|]?\s+|[,;|](?=https?:|[\w.-]+\.[a-z]{2,}(?:[,;|/]|$))/i);
  return words.filter(isSite).map((word) => word.replace(/^\*?[@.]/, ''));
}

function phonesIn(text: string): string[] {
  const isPhone = (part: string): boolean => {
    const digits = part.replace(/\D/g, '').length;
    return digits >= 7 && digits <= 21 && !part.includes('@') && !SCIENTIFIC.test(part);
  };
  const listed = text.split(/[,;|/\n]|\sor\s/).filter(isPhone);
  const phones = listed.length > 1 ? listed : [text].filter(isPhone);
  return phones.map((phone) => phone.trim().replace(/^tel:\s*/i, ''));
}
