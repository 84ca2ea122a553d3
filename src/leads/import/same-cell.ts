import { bare } from './values.js';

const NUMBER = /^[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?$/i;
const AMOUNT = /^[-+(]?[$€£]? ?\d[\d., ]* ?[$€£%]?\)?$/;
const DATE = /^\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?(?:[ T]\d\d?:\d\d.*)?$/;
const MONTH_NAME = /^\d\d?[-. ]+\p{L}{3}$|^\p{L}{3}[- ]\d\d$/u;
const FLAGS = [/^(?:true|wahr|vrai|verdadero)$/i, /^(?:false|falsch|faux|falso)$/i];

/**
 * Whether a cell of a file is the one that was exported, perhaps as a spreadsheet rewrites it on opening a CSV: without
 * a plus or leading zeros, rounded, as a local date, or in a code page that lacks its letters.
 */
export function isSameCell(exported: string, inFile: string): boolean {
  if (exported === inFile) return true;
  const [before, after] = [bare(exported), bare(inFile)];
  if (before === after) return true;
  if (!before || !after) return false;
  return (
    FLAGS.some((flag) => flag.test(before) && flag.test(after)) ||
    isSameNumber(before, after) ||
    isPhoneAsSum(before, after) ||
    isSameDate(before, after) ||
    hasLostLetters(before, after)
  );
}

function isSameNumber(before: string, after: string): boolean {
  // A spreadsheet never adds these, so whoever did has put a phone or a postcode right.
  if (/^\+|^0\d/.test(after)) return false;
  if (!NUMBER.test(before) || !NUMBER.test(after)) {
    const digits = (text: string): string => text.replace(/[.,]0{1,2}(?!\d)|[^\d.$€£%-]/g, '');
    return AMOUNT.test(before) && AMOUNT.test(after) && digits(before) === digits(after);
  }
  const [was, is] = [before, after].map((text) => Number(text.replace(',', '.'))) as [number, number];
  const shown = after.replace(/e.*|\D/gi, '').replace(/^0+/, '').length;
  const mayBeRounded = /e/i.test(after) || (shown >= 8 && /[.,]/.test(after));
  return (
    was === is ||
    (mayBeRounded && Number(was.toPrecision(Math.min(Math.max(shown, 1), 15))) === is) ||
    (shown > 15 && Number(was.toPrecision(15)) === is)
  );
}

/** A spreadsheet takes `+1-201-555-2512` for a formula, and saves its result. */
function isPhoneAsSum(before: string, after: string): boolean {
  return /^\+[\d ()./-]+$/.test(before) && /^(?:-?\d{1,6}(?:[.,]\d+)?|-\d+|#\w+[?!]?|Err:\d+)$/.test(after);
}

function isSameDate(before: string, after: string): boolean {
  if (!DATE.test(before)) return false;
  if (MONTH_NAME.test(after)) return before.length < 8;
  const shapeOf = (text: string): string => text.replace(/\d/g, '0');
  // Seconds and the century may be dropped.
  const partsOf = (text: string): string =>
    (text.match(/\d+/g) ?? [])
      .slice(0, 5)
      .map((part) => Number(part) % 100)
      .filter(Boolean)
      .sort()
      .join();
  return DATE.test(after) && shapeOf(before) !== shapeOf(after) && partsOf(before) === partsOf(after);
}

function hasLostLetters(before: string, after: string): boolean {
  const unaccented = (letter: string): string => letter.normalize('NFD').charAt(0).replace('ł', 'l').replace('Ł', 'L');
  const isKept = (letter: string, at: number): boolean =>
    after[at] === letter ||
    (letter > '~' && /[?_\uFFFD]/.test(after[at] ?? '')) ||
    (letter > 'ÿ' && after[at] === unaccented(letter));
  return before.length === after.length && before.split('').every(isKept);
}
