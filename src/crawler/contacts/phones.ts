import { type CountryCode, parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { JOINT } from './visible-text.js';

const DIGIT_RUN = /(?:\(?\+ ?|\()?\d(?:(?:[ .()/\u2010-\u2015-]{1,3})?\d){6,24}/g;
const PHONE_LABEL =
  /(?:\b(?:t[eé]l(?:[eé](?:f|ph)on[eo]?|efoon)?|tlf|tfno|tfn|(?:tele)?phone|ph|fon|call|text|mobile?|m[oó]vil|cell(?:ulare)?|handy|hotline|whatsapp|gsm|puh|ruf|appelez|ll[aá]m[ae]|chiama|bel)(?:nummer|nr|nos|ci)?\b[^\d]{0,20}|(?:^|[\s|])[tpm] ?[:.]? |[☎✆]\W{0,3}|(?:📞|📱)\W{0,3})$/i;
const FAX_LABEL =
  /(?:(?<!\d \()\b(?:tele)?fa(?:x|ks)(?:nummer|nr)?\b|t[eé]l[eé]copie(?:ur)?|facsimile|📠|(?:^|[\s|])f ?[:.])[^\d]{0,14}$/i;
const FAX_AFTER = / (?<=^[\d ().+-]{9,20} )fax$/gim;
const SHARED_WITH_FAX = /(?:t[eé]l[a-zé]*|phone|fon)\W*(?:und|and|et|y|e|&)?\W*fax\W*$/i;
const CODE_LABEL =
  /\b(?:iban|bic|isbn|issn|ean|sku|vat|ust|uid|p?iva|tva|btw|kvk|sire[nt]|nip|regon|krs|[cn]if|abn|npi|hrb|blz|doi|steuer-?n\w+|konto\w*|\w+register\w*|register\w+)\b[^\d\n]{0,14}$/i;
// These are words of ordinary sentences too, and label a number only with "no." or the like.
const NUMBERED_THING =
  /\b(?:(?:account|order|invoice|licen[cs]e|regist\w+|company|charity|ref\w*)\W{0,2}(?:no\b|nr\b|num\w*|id\b|#)|(?<!, )id\b|ref\b|(?:account|invoice|licen[cs]e|charity):)[^\w\n]{0,4}$/i;
const POSTCODES: [CountryCode, RegExp][] = [
  ['GB', /\b[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b/],
  ['AU', /\b(?:NSW|VIC|QLD|TAS|ACT|SA|WA),? \d{4}\b(?!-)/],
  ['CA', /\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b/],
  ['US', /, [A-Z]{2},? \d{5}\b/],
];
const ADDRESS_CHARS = 100;
const GLUED_BEFORE = /[\w/=#€$£@%-]$|\d[.,:]$|[€$£] $/;
const GLUED_AFTER = /^(?:[\d@%]|[.,:]\d| ?(?:[€$£]|(?:eur|usd|gbp|chf|uhr|km|kg)\b)| ?\(fax\))/i;
const DATE =
  /^\d{1,2}([./-]) ?\d{1,2}\1 ?(?:19|20)\d\d(?!\d)|^(?:19|20)\d\d([./-])[01]\d\2[0-3]\d(?!\d)|^(?:19|20)\d\d ?\D ?(?:19|20)\d\d$|^\d\d?\.\d\d ?[^\d. ] ?\d\d?\.\d\d|^\d\d\.\d\d\.(?:\d\d)? ?[^\d.]/;
const NORTH_AMERICAN = /^(?:1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[ .-]\d{4}$/;
const GROUPED_NATIONAL = /^\(?0[1-9]\d{0,4}\)?(?:[ ./-]{1,3}\d{2,8}){1,5}$/;
const FILLER = /(\d)\1{6}|1234567890?$|^\+1555/;

/** A number as the page gives it. It is `declared` when a link, a label or structured data says that it is a phone. */
export interface WrittenPhone {
  text: string;
  declared: boolean;
  /** A `link` is dialled by a click, which sites also offer for their fax. */
  use?: 'link' | 'fax';
  /** The country of a postcode beside it. */
  near?: CountryCode;
}

export function phonesInText(section: string): WrittenPhone[] {
  const text = section.replaceAll(JOINT, ' ').replace(FAX_AFTER, ' (fax)');
  const phones: WrittenPhone[] = [];
  for (const { 0: run, index } of text.matchAll(DIGIT_RUN)) {
    const before = text.slice(Math.max(0, index - 36), index);
    const label = PHONE_LABEL.exec(before)?.[0];
    const isFax = FAX_LABEL.test(label && !/fa[xk]/i.test(label) ? label : before) && !SHARED_WITH_FAX.test(before);
    const isCode = !isFax && (CODE_LABEL.test(label ?? before) || NUMBERED_THING.test(label ?? before));
    const startsWithOther = isCode || (!label && GLUED_BEFORE.test(before));
    const cut = GLUED_AFTER.test(text.slice(index + run.length, index + run.length + 7));
    if (cut && !label) continue;
    for (const number of splitRun(cut ? run.replace(/ ?\d+$/, '') : run)) {
      // In "Lic #12345 (512) 555-0134", only the first digits belong to what stands before.
      if (startsWithOther && (run.startsWith(number) || !NORTH_AMERICAN.test(number))) continue;
      const shaped = /^\(?\+/.test(number) || NORTH_AMERICAN.test(number) || isGroupedNational(number);
      if (!(label || shaped || isFax) || DATE.test(number)) continue;
      const around = text.slice(Math.max(0, index - ADDRESS_CHARS), index + ADDRESS_CHARS);
      const near = POSTCODES.find(([, postcode]) => postcode.test(around))?.[0];
      phones.push({ text: number, declared: isFax || label !== undefined, use: isFax ? 'fax' : undefined, near });
    }
  }
  return phones;
}

/** Parts numbers that follow each other, and a North American one from the postcode or hours beside it. */
function splitRun(run: string): string[] {
  const american = run.match(/(?<![\d-])(?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}(?!\d)/g);
  if (american && !/^\(?(?:\+ ?[2-9]|00)/.test(run)) return american;
  return run.split(/(?<=(?:\d\D{0,3}){9}) [/\u2013-] (?=\(?\d(?:\D{0,3}\d){7})/);
}

function isGroupedNational(number: string): boolean {
  const digits = number.replace(/\D/g, '').length;
  return digits >= 10 && digits <= 12 && GROUPED_NATIONAL.test(number);
}

/** The number in E.164. Without a country, only an international or plainly North American one can be read. */
export function resolvePhone({ text, declared }: WrittenPhone, country: CountryCode | undefined): string | undefined {
  const written = text
    .replace(/^\((\+\d+)\)/, '$1')
    .replace(/^\(?00(?=[1-9]| )/, '+')
    .replace(/^(\+[\d ]{1,5})\(0\)/, '$1');
  const american = NORTH_AMERICAN.test(declared ? written.replace(/^(\d{3}) /, '$1-') : written);
  const phone = parsePhoneNumberFromString(written, country ?? (american ? 'US' : undefined));
  if (!phone || phone.nationalNumber.length < 7 || FILLER.test(phone.number)) return undefined;
  if (!(declared ? phone.isPossible() : phone.isValid())) return undefined;
  // Where numbers are dialled with a leading zero, one without it lacks its area code or is no phone number.
  const digits = written.replace(/\D/g, '');
  const lacksTrunk = !written.includes('+') && digits === phone.nationalNumber && /^\(?0/.test(phone.formatNational());
  return lacksTrunk && !digits.startsWith('0') ? undefined : phone.number;
}
