import { LeadlineError } from '../../base/errors.js';
import { splitLocation } from '../../geography/split-location.js';
import { MAX_JOB_ROWS } from '../../jobs/kind.js';
import { type ActorRun, listed, quoted, type Scrape } from '../../jobs/scrapes/scrape.js';
import { placeScrape } from './places.js';

export const USUAL_RESULTS = 50;
const MAX_LOCATIONS = 100;
// A run cannot be continued, and a second would buy its places again. So it may reach far, and is stopped in time.
const REACH = 1.25;
const REACH_FOR_EMAILS = 10;
/** How many equal shares of the target one location may supply, when others run dry. */
const MOST_SHARES = 3;

export interface MapsSearch {
  onlyWithEmail: boolean;
  onlyWithWebsite?: boolean;
  onlyWithoutWebsite?: boolean;
  searchQueries: string[];
  locations?: string[];
  maxResults?: number;
  targetLeads?: number;
  language: string;
}

interface Area {
  location?: string;
  queries: string[];
}

/** The runs for the estimate. With a target, that is the fewest places that could meet it. */
export function expectedScrape(search: MapsSearch): Scrape {
  const { targetLeads, maxResults = Number.POSITIVE_INFINITY, onlyWithEmail } = search;
  const areas = areasOf(search);
  const searches = countSearches(areas);
  if (areas.length > MAX_LOCATIONS) throw tooLarge(`has ${areas.length} locations, and the limit is ${MAX_LOCATIONS}`);
  const limit = Math.min(maxResults, Math.ceil((targetLeads ?? maxResults * searches) / searches));
  const places = Math.max(searches, targetLeads ?? limit * searches);
  if (places > MAX_JOB_ROWS) throw tooLarge(`asks for ${places} places, and the limit for one job is ${MAX_JOB_ROWS}`);
  const scrape = scrapeOf(search, areas, limit);
  if (!targetLeads) return scrape;
  const why = onlyWithEmail ? 'known, repeated or without an email (often half of them)' : 'known or repeated';
  const note = `The estimate is for ${limit * searches} places. Those that turn out ${why} cost extra, up to the job's limit or maxCostUsd.`;
  return { ...scrape, notes: [...(scrape.notes ?? []), note] };
}

/** The runs to start, for a project that holds `held` leads. */
export function actualScrape(search: MapsSearch, held: number): Scrape {
  const { targetLeads, maxResults, onlyWithEmail } = search;
  if (!targetLeads) return expectedScrape(search);
  const areas = areasOf(search);
  const mostLeads = targetLeads * Math.min(1, MOST_SHARES / areas.length);
  const reach = Math.ceil(mostLeads * (onlyWithEmail ? REACH_FOR_EMAILS : REACH)) + held + 10;
  const scrape = scrapeOf(
    search,
    areas,
    Math.min(maxResults ?? reach, Math.floor(MAX_JOB_ROWS / countSearches(areas))),
  );
  // Once the target is met it does not matter how a run ended, so none can make the job partial by itself.
  return {
    ...scrape,
    runs: scrape.runs.map((run) => ({
      ...run,
      optional: true,
      budgetShare: 1 / scrape.runs.length,
      expectedUnits: Math.ceil(targetLeads / scrape.runs.length),
    })),
  };
}

function areasOf({ searchQueries: queries, locations, targetLeads }: MapsSearch): Area[] {
  if (locations) return locations.map((location) => ({ location, queries }));
  if (!targetLeads) return [{ queries }];
  // A target is spread over the places that the queries name, each of which therefore needs a run.
  const terms = new Map<string | undefined, string[]>();
  for (const query of queries) {
    const { term, location } = splitLocation(query) ?? { term: query, location: undefined };
    terms.set(location, [...(terms.get(location) ?? []), term]);
  }
  return [...terms].map(([location, own]) => ({ location, queries: own }));
}

function countSearches(areas: Area[]): number {
  return areas.reduce((sum, { queries }) => sum + queries.length, 0);
}

function scrapeOf(search: MapsSearch, areas: Area[], limit: number): Scrape {
  const { language, onlyWithWebsite, onlyWithoutWebsite, searchQueries } = search;
  const scrapes = areas.map((area) => placeScrape({ ...area, limit, language, onlyWithWebsite, onlyWithoutWebsite }));
  return {
    ...placeScrape({ queries: searchQueries, limit, language }),
    runs: scrapes.flatMap(({ runs }, index) => runs.map((run) => namingLocation(run, areas[index]?.location))),
    notes: [...new Set(scrapes.flatMap(({ notes }) => notes ?? []))],
  };
}

function namingLocation(run: ActorRun, location: string | undefined): ActorRun {
  if (!location) return run;
  const queries = run.queries.map((query) => ({ ...query, label: `${query.label} in ${location}` }));
  return { ...run, queries, label: listed(queries.map(({ label }) => quoted(label))) };
}

function tooLarge(problem: string): LeadlineError {
  return new LeadlineError(
    'invalid_arguments',
    `google_maps_leads: this call ${problem}. Split it into several calls with one project. Nothing was started or spent.`,
  );
}
