import { closest } from 'fastest-levenshtein';

export const lowered = (name: string): string => name.slice(0, 80).toLowerCase();
export const overlap = (a: string, b: string): boolean =>
  lowered(a).includes(lowered(b)) || lowered(b).includes(lowered(a));

export function nearest(name: string, known: string[]): string {
  const containing = known.filter((candidate) => overlap(candidate, name));
  const candidates = containing.length ? containing : known;
  const spellings = candidates.map(lowered);
  return candidates[spellings.indexOf(closest(lowered(name), spellings))] ?? '';
}
