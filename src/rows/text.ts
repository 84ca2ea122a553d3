/** Letters that have no accent to take off. */
const PLAIN_SPELLINGS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };
const PHONE = /^\+?[\d\s()./-]+$/;
const PHONES_IN_TEXT = /\d[\d\s()./-]{4,30}\d/g;
/** So few digits are the start of a phone only when they are typed as one, as "(617)" or "020 79" is. */
const AREA_CODE = /^(?:\(\d{3,}\)|[+0]\d+[ /-]\d)/;
const FEWEST_SOUGHT_DIGITS = 6;
const FEWEST_WHOLE_DIGITS = 7;
const LONGEST_CALLING_CODE = 3;

/** Text without its letter case, accents, or kinds of apostrophe and space. */
export function foldText(text: string): string {
  const lowered = text.toLowerCase();
  if (!/[^ -_a-~]/.test(lowered)) return lowered;
  return lowered
    .replace(/[‘’ʼ´`]/g, "'")
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN_SPELLINGS[letter] ?? letter);
}

/** Orders text as people do, with "Unit 9" before "Unit 10", when compared with `<`. */
export function sortableText(text: string): string {
  return foldText(text.slice(0, 200).trim()).replace(/\d+/g, (digits) => digits.padStart(12, '0'));
}

export interface PhoneSearch {
  /** Whether the text is that number, with or without its calling code. */
  equals(text: string): boolean;
  isIn(text: string): boolean;
}

/** Undefined when `sought` does not look like a phone number or a part of one. */
export function phoneSearch(sought: string): PhoneSearch | undefined {
  const digits = PHONE.test(sought) ? dialledDigits(sought) : '';
  const isShort = digits.length < FEWEST_SOUGHT_DIGITS;
  if (isShort && !AREA_CODE.test(sought)) return undefined;
  const isSame = (other: string): boolean => {
    const [short, long] = other.length < digits.length ? [other, digits] : [digits, other];
    return (
      short.length >= FEWEST_WHOLE_DIGITS && long.length - short.length <= LONGEST_CALLING_CODE && long.endsWith(short)
    );
  };
  return {
    equals(text) {
      if (!PHONE.test(text)) return false;
      const other = dialledDigits(text);
      const longer = other.length > digits.length ? text : sought;
      return isSame(other) && (other === digits || /^(\+|00|1\D)/.test(longer));
    },
    isIn: (text) =>
      (!isShort || PHONE.test(text)) &&
      (text.match(PHONES_IN_TEXT) ?? []).map(dialledDigits).some((other) => other.includes(digits) || isSame(other)),
  };
}

/** Without the zeros that come before a calling code or a national number. */
function dialledDigits(phone: string): string {
  return phone.replace(/\(0\)|\D/g, '').replace(/^0+/, '');
}
