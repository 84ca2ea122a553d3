const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const SAME_WORDS = new Map(
  `auto car automotive automobile|lawyer attorney solicitor|center centre|theater theatre|tire tyre|
  jewelry jewellery|jeweler jeweller|bike bicycle|children kid childrens|dealer dealership|advisor adviser|
  counselor counsellor|counseling counselling|parlor parlour|defense defence|pediatric paediatric|
  pediatrician paediatrician|orthopedic orthopaedic|gynecologist gynaecologist|donut doughnut|barbecue bbq|men mens|women womens`
    .split('|')
    .flatMap((line) => {
      const [word = '', ...others] = line.trim().split(' ');
      return others.map((other) => [other, word] as const);
    }),
);

/** They say that something is a business, and not which kind. */
const GENERIC = wordSet(`service company firm agency business office practice clinic center provider specialist
  professional contractor facility studio place spot joint venue organization establishment and or of the b2b`);
/** A query may have one of these too many: "roof repair", "sign shop". */
const SPARE = wordSet('food cuisine repair installation installer fitter sale shop class club doctor');
/** A query may lack one of these: "sushi", "mattresses". */
const IMPLIED = new Set([...SPARE, 'store', 'restaurant']);
/** The data does not record these. */
export const UNRECORDED =
  wordSet(`best top good great rated local nearby near around me all any small independent licensed
  certified emergency residential commercial private family owned affordable cheap new owner lead list general of the a`);

const ENDING = /(?:ician|ation|ment|ist|ics?|ing|ant|[eo]r|(?<=ct)ur|(?<=t)r|ry|y|e)$/;

export function singular(word: string): string {
  if (/(?:ss|us|is)$|^.?.$|^(?:[aeiou].|.[aeiou])s$/.test(word)) return word;
  return word
    .replace(/(?<=..[^aeiou])ies$/, (ending) => (/^(?:mov|smooth|cook|trad)ies$/.test(word) ? ending : 'y'))
    .replace(/(?<=ch|sh|x|ss)es$|s$/, '')
    .replace(/(?<=[a-z]{3})men$/, 'man');
}

/** Singular, and in one spelling. */
export function usualForm(word: string): string {
  const one = singular(word);
  return SAME_WORDS.get(one) ?? one;
}

/** What "plumber" and "plumbing", or "dermatologist" and "dermatology", have in common. */
function rootOf(word: string): string {
  if (word === 'lawyer') return 'law';
  if (word === 'shop') return rootOf('store');
  const root = word.replace(ENDING, '').replace(/(.)\1$/, '$1');
  return root.length < 3 || root === word ? word : rootOf(root);
}

/** From the strictest to the loosest. A query means a kind if one of its keys equals the kind's. */
export type PhraseKeys = [exact: string, telling: string, bare: string];

export const keysOfQuery = (words: string[]): PhraseKeys => keysWithout(SPARE, words);
export const keysOfKind = (words: string[]): PhraseKeys => keysWithout(IMPLIED, words);

function keysWithout(vague: Set<string>, words: string[]): PhraseKeys {
  const telling = words.filter((word) => !GENERIC.has(word));
  // What is left of "family practice" must not be taken for it.
  const roots = (kept: string[]): string =>
    kept.every((word) => UNRECORDED.has(word)) ? '' : kept.map(rootOf).sort().join(' ');
  return [words.join(' '), roots(telling), roots(telling.filter((word) => !vague.has(word)))];
}
