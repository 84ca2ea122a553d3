import { type ErrorInfo, LeadlineError } from '../../base/errors.js';
import { compact } from '../../base/json.js';
import { nextCall } from '../../base/reply.js';
import type { JobContext, JobResult } from '../../jobs/kind.js';
import { asText } from '../../jobs/scrapes/columns.js';
import { readerOf } from '../../jobs/scrapes/scrape.js';
import { type Business, dayOf } from '../../leads/lead.js';
import { placeScrape } from '../../sources/maps/places.js';
import { lookupRun } from '../../sources/npi/lookup-run.js';
import { type Lookup, placeMatcher, practiceSearches } from '../../sources/npi/practices.js';
import { type Criteria, LAST_SKIP, PAGE_SIZE, type Provider, readRegistryPage } from '../../sources/npi/registry.js';
import type { PipelineServices } from '../services.js';
import { deliver } from './delivery.js';
import { mapInSteps } from './steps.js';
import { type Candidate, type LeadSearch, Vetting } from './vetting.js';

const NO_TOKEN =
  'These are the registry rows alone, without websites or emails: finding those needs an Apify token. Set APIFY_TOKEN and call again, without project if these leads are now in one.';

interface ProviderSearch extends LeadSearch, Criteria {
  maxResults: number;
  enrichEmails: boolean;
}

interface Listing {
  providers: Provider[];
  dropped: Candidate[];
  duplicates: number;
  notes: string[];
  failure?: ErrorInfo;
}

export async function findProviderLeads(
  search: ProviderSearch,
  job: JobContext,
  services: PipelineServices,
): Promise<JobResult> {
  const vetting = await Vetting.start(search, job, services);
  const listing = await job.step('registry', () => listProviders(search, vetting, job, services.nppesUrl));
  const { providers, dropped, duplicates } = listing;
  const { businesses, notes } =
    search.enrichEmails && job.hasToken && providers.length
      ? await withPlaces(providers, search.project, job)
      : { businesses: providers.map(({ business }) => business), notes: [] };
  if (search.enrichEmails && !job.hasToken) notes.push(NO_TOKEN);
  const examined = await mapInSteps(job, 'sites', businesses, (business) => vetting.examine(business));
  const findings = { candidates: [...examined, ...dropped], duplicates };
  const { delivered: _delivered, ...result } = await deliver(findings, search, job, services);
  if (result.funnel.filteredOut) {
    notes.push(
      'Providers without an email did not become known. The same call with enrichEmails and onlyWithEmail false lists them, with no scraper cost.',
    );
  }
  return {
    ...result,
    failure: result.failure ?? listing.failure,
    notes: [...notes, ...listing.notes, ...result.notes],
  };
}

/** The registry is free, so known providers do not count towards `maxResults`: paging goes on past them. */
async function listProviders(search: ProviderSearch, vetting: Vetting, job: JobContext, url: string): Promise<Listing> {
  const listing: Listing = { providers: [], dropped: [], duplicates: 0, notes: [] };
  const seen = new Set<string | undefined>();
  for (let skip = 0; skip <= LAST_SKIP; skip += PAGE_SIZE) {
    let page: Provider[];
    try {
      page = await readRegistryPage(url, search, skip);
    } catch (error) {
      if (!skip || !(error instanceof LeadlineError)) throw error;
      return { ...listing, failure: error.info };
    }
    for (const provider of page) {
      const candidate = vetting.screen(provider.business);
      if (seen.has(provider.business.npi)) listing.duplicates++;
      else if (candidate.dropped) listing.dropped.push(candidate);
      else if (listing.providers.push(provider) === search.maxResults) return listing;
      seen.add(provider.business.npi);
    }
    if (page.length < PAGE_SIZE || job.cancelled.aborted) return listing;
    job.report({ message: `Providers read from the registry: ${seen.size}` });
  }
  const note =
    'The registry gives at most 1,200 rows for one search. For the rest, search by postalCode or a narrower specialty.';
  return { ...listing, notes: [note] };
}

async function withPlaces(
  providers: Provider[],
  project: string | undefined,
  job: JobContext,
): Promise<{ businesses: Business[]; notes: string[] }> {
  const searches = practiceSearches(providers);
  const distinct = [...new Set(searches.values())];
  const lookups: Lookup[] = [];
  const run = distinct.length ? await job.run('maps', lookupRun(distinct, distinct.length)) : undefined;
  if (run) {
    const reader = await readerOf(placeScrape({ queries: [], limit: 1, language: 'en' }), job.startedAt);
    for await (const items of job.items(run, { fields: reader.fields })) {
      for (const item of items) {
        for (const place of reader.toRows(item)) lookups.push({ place, search: asText(item.searchString) });
      }
    }
  }
  const placeOf = placeMatcher(lookups);
  let unmatched = 0;
  const businesses = providers.map((provider) => {
    const place = placeOf(provider, searches.get(provider));
    if (!place) unmatched++;
    const { name: practice, website, rating, reviewCount, placeId, closed } = place ?? {};
    return compact({ ...provider.business, practice, website, rating, reviewCount, placeId, closed });
  });
  const note = `Providers with no Maps place of the same phone or address, and so no website or email: ${unmatched} of ${providers.length}.`;
  if (!unmatched) return { businesses, notes: [] };
  return { businesses, notes: run?.error && project ? [note, retryNote(project, job)] : [note] };
}

function retryNote(project: string, job: JobContext): string {
  const where = ['npi present', 'placeId missing', `firstSeen=${dayOf(job.startedAt)}`];
  return `The lookups did not finish, and a repeat skips providers that the project holds. To look them up again, first remove that day's unmatched ones: ${nextCall('delete_leads', { project, where })}`;
}
