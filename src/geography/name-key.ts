/** Letters that Unicode does not take apart into a plain letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i' };
const SHORT_WORDS = new Map(Object.entries({ saint: 'st', sankt: 'st', sainte: 'ste', fort: 'ft', mount: 'mt' }));
const INDEX_PARTS = 128;

/** Lower-case words, without accents or punctuation. */
export function plainWords(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f.'’‘`ʻ]/g, (mark, at, whole) => (isWordEnd(mark, whole, at) ? ' ' : ''))
    .replace(/[ßæœøłđðı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replaceAll('&', ' and ');
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The stop in "St.Louis" ends a word, and those in "D.C." and "Ph.D." do not. */
function isWordEnd(mark: string, text: string, at: number): boolean {
  return mark === '.' && /^[a-z]{3}/.test(text.slice(at + 1, at + 4));
}

/** One spelling for all the ways to write a place's name. The gazetteer is indexed by it. */
export function placeKey(name: string): string {
  return plainWords(name)
    .map((word) => SHORT_WORDS.get(word) ?? word)
    .join(' ');
}

/** The index of names is cut into parts, so that a look-up unpacks only one. */
export function indexPartOf(key: string): string {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (hash * 31 + key.charCodeAt(at)) % 1_000_003;
  return `names/${hash % INDEX_PARTS}.tsv`;
}
