import { distance } from 'fastest-levenshtein';
import type { JsonObject } from '../base/json.js';
import { lowered, nearest, overlap } from '../base/nearest.js';
import type { InputSchema, PropertySchema } from './input-schema.js';
import { spendingArguments } from './job-tool.js';

const TYPO_LETTERS = 2;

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
