import { foldText } from './text.js';

/** American is 1,250.50 and 03/31/2026. European is 1.250,50 and 31/03/2026. */
export type Convention = 'american' | 'european';

/** An amount or a date, with its value under each convention: NaN under one that cannot read it. */
export interface Quantity extends Record<Convention, number> {
  /** For a date, whose value has the digits YYYYMMDDhhmmss: the place value of the last part that is given. */
  precision?: number;
  /** How to read it when its column gives no hint. */
  likelier: Convention;
}

export const YEAR = 1e10;
const MONTH = 1e8;
const DAY = 1e6;
const MOST_CHARACTERS = 48;

const AMOUNT = /^([-−(]?)\s*([^\d\s.,−+-][^\d\s−+-]{0,3})?\s*([-−+]?)(\d[\d.,'’\s]*?)(?:[.,]-)?\s*(\D*?)\)?$/;
const DIGITS = {
  american: /^(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:[,'’\s]\d{3})+)(?:\.\d+)?$/,
  european: /^(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?$/,
};
const SUFFIX = /^(k|mio|m|mrd|bn|b)?(?:\.|\b)\s*(.*)$|^(.*)$/i;
const MULTIPLES: Record<string, number> = { k: 1e3, m: 1e6, mio: 1e6, b: 1e9, bn: 1e9, mrd: 1e9 };
const UNIT = /^(?:[A-Z]{0,2}\p{Sc}[A-Z]{0,2}|%|kr\.?|zł|Kč|S?Fr\.?|Rs\.?|Euros?)$/u;

const TIME = /(?:[T\s]|,\s)\s*(\d{1,2}):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*([ap]m)?\s*(?:z|utc|[+-]\d\d:?\d\d)?$/i;
const YEAR_FIRST = /^(\d{4})(?:-(\d\d)|([-/.])(\d\d?)\3(\d\d?))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const NAMED_MONTH =
  /^(?:[a-z]+\.?, )?(?:(\d\d?)[a-z.]*[ -](?:de )?)?([a-z]{3,})\.?[ -](?:(\d\d?)[a-z]*,? |de )?(\d{4}|\d\d)$/;

let currencyCodes: Set<string> | undefined;
let monthNames: string[] | undefined;

export function readQuantity(value: unknown): Quantity | undefined {
  if (typeof value === 'number') return certain(value);
  if (typeof value !== 'string' || value.length > MOST_CHARACTERS || !/\d/.test(value)) return undefined;
  const text = value.trim();
  if (/^[+-]?\d+$/.test(text)) return certain(Number(text));
  const quantity = readDate(text) ?? readAmount(text);
  return quantity && !(Number.isNaN(quantity.american) && Number.isNaN(quantity.european)) ? quantity : undefined;
}

export function valueUnder(quantity: Quantity, convention: Convention | undefined): number {
  const value = quantity[convention ?? quantity.likelier];
  if (!Number.isNaN(value)) return value;
  return Number.isNaN(quantity.american) ? quantity.european : quantity.american;
}

export function isAmbiguous({ american, european }: Quantity): boolean {
  return Math.abs(american - european) > 0;
}

function certain(value: number, precision?: number): Quantity {
  return { american: value, european: value, precision, likelier: 'american' };
}

function readAmount(text: string): Quantity | undefined {
  const [, lead, before, sign, digits, rest = ''] =
    AMOUNT.exec(text.replace(/^([+-]?)\./, (_, plus) => `${plus}0.`)) ?? [];
  if (!digits) return undefined;
  const [, multiple = '', unit, onlyUnit] = SUFFIX.exec(rest) ?? [];
  const units = [before, unit, onlyUnit].filter((part): part is string => !!part);
  if (!units.every((part) => UNIT.test(part) || isCurrencyCode(part))) return undefined;
  const factor = (lead || (sign && sign !== '+') ? -1 : 1) * (MULTIPLES[multiple.toLowerCase()] ?? 1);
  const under = (convention: Convention, plain: string): number =>
    DIGITS[convention].test(digits) ? factor * Number(plain) : Number.NaN;
  const isMoney = units.some((part) => part !== '%') && !multiple;
  return {
    american: under('american', digits.replace(/[^\d.]/g, '')),
    european: under('european', digits.replace(/[^\d,]/g, '').replace(',', '.')),
    // Money has no third decimal, so "12.500 €" is in thousands.
    likelier: isMoney && digits.includes('.') ? 'european' : 'american',
  };
}

function readDate(text: string): Quantity | undefined {
  const clock = TIME.exec(text);
  const date = clock ? text.slice(0, clock.index).trim() : text;
  const [, hours = 0, minutes = 0, seconds, half] = clock ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const time = hour * 1e4 + Number(minutes) * 100 + Number(seconds ?? 0);
  const precisionOf = (day: string | undefined): number => (clock ? (seconds ? 1 : 100) : day ? DAY : MONTH);
  const at = (year = '', month: unknown = 0, day: unknown = 1): number => {
    if (!(Number(month) >= 1 && Number(month) <= 12 && Number(day) >= 1 && Number(day) <= 31)) return Number.NaN;
    // Spreadsheets read a two-digit year up to 49 as this century's.
    const fullYear = Number(year) + (year.length > 2 ? 0 : Number(year) < 50 ? 2000 : 1900);
    return fullYear * YEAR + Number(month) * MONTH + Number(day) * DAY + time;
  };

  const iso = YEAR_FIRST.exec(date);
  if (iso) return certain(at(iso[1], iso[2] ?? iso[4], iso[5]), precisionOf(iso[5]));
  const [, first, separator, second, year] = YEAR_LAST.exec(date) ?? [];
  if (first) {
    const american = separator === '.' ? Number.NaN : at(year, first, second);
    return { american, european: at(year, second, first), precision: precisionOf(first), likelier: 'american' };
  }
  const [, dayBefore, name, dayAfter, namedYear] = (/[a-z]/i.test(date) && NAMED_MONTH.exec(foldText(date))) || [];
  const month = name ? monthOf(name) : undefined;
  const day = dayBefore ?? dayAfter;
  return month ? certain(at(namedYear, month, day), precisionOf(day)) : undefined;
}

function isCurrencyCode(text: string): boolean {
  currencyCodes ??= new Set(Intl.supportedValuesOf('currency'));
  return currencyCodes.has(text);
}

/** From 1, or 0 for a word that starts no month's name. */
function monthOf(word: string): number {
  monthNames ??= ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'].flatMap((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, month) => foldText(format(Date.UTC(2000, month))));
  });
  return (monthNames.findIndex((name) => name.startsWith(word)) % 12) + 1;
}
