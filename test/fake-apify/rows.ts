import { createHash } from 'node:crypto';
import type { Settings } from './account.js';
import type { FakeActor } from './actors.js';
import type { Json } from './http.js';
import { ROW_RULES } from './row-rules.js';

/** What a query finds when no limit is sent: enough to notice. */
const UNLIMITED = 1000;

/** The same query always finds the same rows, in the same order; different queries share none. */
export function generateRows(
  actor: FakeActor,
  input: Json,
  { perQuery = Number.POSITIVE_INFINITY, settings }: { perQuery?: number; settings: Settings },
): Json[] {
  const { items: samples = [] } = actor.definition;
  const rule = ROW_RULES[actor.name];
  if (!rule) return samples;
  const rows = rule.queries(input).flatMap((query) => {
    const limit = rule.limit(input, query) ?? UNLIMITED;
    const search = rule.search?.(input, query) ?? `${query} ${rule.scope?.(input) ?? ''}`;
    const seed = createHash('sha256').update(search).digest().readUInt32BE() % 1e8;
    const length = Math.min(limit > 1e6 ? UNLIMITED : limit, perQuery);
    return Array.from({ length }, (_, index) => {
      const id = `${String(seed).padStart(8, '0')}${String(index).padStart(5, '0')}`;
      const made = rule.row({ query, index, id, serial: seed + index, input, samples, settings });
      return [made].flat().map((fields) => ({ ...samples[0], ...fields }));
    }).flat();
  });
  return rule.finish?.(rows, input) ?? rows;
}
