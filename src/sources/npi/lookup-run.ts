import type { RunSpec } from '../../jobs/kind.js';
import { placeScrape } from '../maps/places.js';

/** The Maps run that looks up `count` practices, one place each. The estimate knows only their number. */
export function lookupRun(searches: string[], count: number): RunSpec {
  const queries = searches.length ? searches : Array.from({ length: count }, (_, index) => `practice ${index}`);
  const [run] = placeScrape({ queries, limit: 1, language: 'en' }).runs as [RunSpec];
  // Notes name a run by its label, and the registry's text must stay out of them.
  const label = "the providers' practices";
  return searches.length ? { ...run, label } : { ...run, label, queries: undefined, narrow: undefined };
}
