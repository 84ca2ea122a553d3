import { closest, distance } from 'fastest-levenshtein';
import type { InputSchema, PropertySchema } from '../tools/input-schema.js';
import { spendingArguments } from '../tools/job-tool.js';
import type { JsonObject } from './json.js';

const TYPO_LETTERS = 2;

const lowered = (name: string): string => name.slice(0, 80).toLowerCase();
const overlap = (a: string, b: string): boolean => lowered(a).includes(lowered(b)) || lowered(b).includes(lowered(a));

export function nearest(name: string, known: string[]): string {
  const containing = known.filter((candidate) => overlap(candidate, name));
  const candidates = containing.length ? containing : known;
  const spellings = candidates.map(lowered);
  return candidates[spellings.indexOf(closest(lowered(name), spellings))] ?? '';
}

function suits(value: unknown, { type, items }: PropertySchema): boolean {
  if (items) return suits([value].flat()[0], items);
  return !Array.isArray(value) && typeof value === (type === 'integer' ? 'number' : type);
}

/** What `given[name]` was probably meant as. Past a typo, spelling misleads: "limit" is nearest to "fresh". */
export function nearestArgument(name: string, given: JsonObject, { properties, required = [] }: InputSchema): string {
  const known = Object.keys(properties);
  const open = Object.entries(properties)
    .filter(([candidate, schema]) => !Object.hasOwn(given, candidate) && suits(given[name], schema))
    .map(([candidate]) => candidate);
  const likeliestFirst = [
    known.filter((candidate) => distance(lowered(name), lowered(candidate)) <= TYPO_LETTERS),
    open.filter((candidate) => overlap(candidate, name)),
    open.filter((candidate) => required.includes(candidate)),
    known.filter((candidate) => overlap(candidate, name)),
    open.filter((candidate) => !(candidate in spendingArguments)),
  ];
  return nearest(name, likeliestFirst.find((candidates) => candidates.length) ?? known);
}
