import type { RunSpec } from '../../jobs/kind.js';
import { runFor } from '../../jobs/scrapes/scrape.js';
import { PLACES_ACTOR, placeScrape } from '../maps/places.js';

/** The Maps run that looks up `count` practices, one place each. The estimate knows only their number. */
export function lookupRun(searches: string[], count: number): RunSpec {
  const [lookups] = placeScrape({ queries: [''], limit: 1, language: 'en' }).runs;
  const input = { ...lookups?.input, searchStringsArray: searches };
  const [run] = runFor(PLACES_ACTOR, [{ label: 'practices', limit: count }], input);
  // Notes name a run by its label, and the registry's text must stay out of them.
  return { ...(run as RunSpec), label: "the providers' practices" };
}
