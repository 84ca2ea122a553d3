import { toE164 } from '../../base/phone.js';

const FEWEST_DIGITS = 7;
const MOST_DIGITS = 15;
const NUMBER = /\(?(?:\+ ?)?\(?\d[\d ()./\u2010-\u2015\u2212-]*\d(?:,? *(?:ext\.?|x|#) *\d{1,6}\b)?/gi;
const EXTENSION = /,? *(?:ext\.?|x|#).*/i;
const NORTH_AMERICAN = /^(?:\+?1[ .-]?)?\(?([2-9]\d\d)\)?[ .-]?(\d{3})[ .-]?(\d{4})$/;
const DATE = /^\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)|^\d\d?[-/.]\d\d?[-/.]\d{4}(?!\d)/;
/** What is left of a long number that a spreadsheet has rounded. */
const SCIENTIFIC = /\d[.,]\d+e\+?\d+$/i;

/** The phone numbers in a text, as typed. */
export function phonesIn(text: string): string[] {
  if (NORTH_AMERICAN.test(text)) return [text];
  if (SCIENTIFIC.test(text)) return [];
  const plain = text.includes('@') ? text.replace(/\S{1,64}@\S+/g, ';') : text.replace(/^(\d+)\.0$/, '$1');
  return (plain.match(NUMBER) ?? []).flatMap(splitRun).filter((phone) => isPlausible(phone) && !DATE.test(phone));
}

/** Whether the text holds nothing but these phones and what separates them. */
export function holdsOnly(text: string, phones: string[]): boolean {
  const rest = phones.reduce((left, phone) => left.replace(phone, ''), text);
  return /^(?:tel:|\.0$|or|[\s,;|/:&])*$/i.test(rest) && !phones.some((phone) => EXTENSION.test(phone));
}

export interface Dialling {
  /** The two-letter code. */
  country?: string;
  callingCode?: string;
  areaCode?: string;
}

/** E.164 where the number or its row says which country it is in, and otherwise as typed. */
export function dialled(typed: string, { country, callingCode, areaCode }: Dialling): string {
  // Parsing costs more than all the rest of a row, so the commonest forms, which hold no surprise, go without.
  if (/^\+(?:1|[1-9]{4})\d+$/.test(typed)) return typed;
  const isNorthAmerican = typed.startsWith('+1') || (!callingCode && (country === 'US' || country === 'CA'));
  const parts = isNorthAmerican && NORTH_AMERICAN.exec(typed);
  if (parts) return `+1${parts[1]}${parts[2]}${parts[3]}`;
  if (/^\(?(?:\+|00[1-9])/.test(typed)) return toE164(typed.replace(/^(\(?)00/, '$1+')) ?? typed;
  const national = areaCode && digitsIn(typed) <= 9 && !typed.startsWith(areaCode) ? `${areaCode} ${typed}` : typed;
  if (!callingCode) return (country && toE164(national, country)) || national;
  const repeatsCode = national.startsWith(callingCode) && digitsIn(national) > 10;
  return toE164(repeatsCode ? `+${national}` : `+${callingCode} ${national}`) ?? national;
}

/** A slash or a space may stand inside a number, so it parts two only where there are digits enough for both. */
function splitRun(run: string): string[] {
  if (run.length <= MOST_DIGITS || digitsIn(run) < 2 * FEWEST_DIGITS) return [run];
  if (isPlausible(run) && /^\(?(?:\+|00)/.test(run)) return [run];
  const bySlash = run.split(/ *\/ *| - /);
  if (bySlash.every(isPlausible)) return bySlash;
  if (isPlausible(run)) return [run];
  const parts: string[] = [];
  for (const group of run.split(/ +/)) {
    const last = parts.at(-1);
    if (last === undefined || digitsIn(last) >= 10) parts.push(group);
    else parts[parts.length - 1] = `${last} ${group}`;
  }
  return parts.every(isPlausible) ? parts : [];
}

function isPlausible(phone: string): boolean {
  const digits = digitsIn(phone) - (phone.startsWith('00') ? 2 : 0);
  return digits >= FEWEST_DIGITS && digits <= MOST_DIGITS;
}

function digitsIn(phone: string): number {
  return phone.replace(EXTENSION, '').replace(/\(0\)|\D/g, '').length;
}
