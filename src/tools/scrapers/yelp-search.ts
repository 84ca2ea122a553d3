import { z } from 'zod';
import { splitLocation } from '../../geography/split-location.js';
import { REUSE_BUSINESSES_MS } from '../../jobs/kind.js';
import { asTexts, type Columns, derived, joined, loadPhoneReader, number, text } from '../../jobs/scrapes/columns.js';
import { runFor } from '../../jobs/scrapes/scrape.js';
import { searchIdentity } from '../../sources/maps/places.js';
import { defineActorTool } from './kit/actor-tool.js';
import { ignoringCase, limit, listOf, readAs } from './kit/inputs.js';

const ACTOR = { id: 'tri_angle/yelp-scraper', unitUsd: 0.001, unitSecs: 60, servesMs: REUSE_BUSINESSES_MS };
const ADDRESS = ['addressLine1', 'addressLine2', 'city', 'regionCode', 'postalCode'].map((part) => `address.${part}`);

async function columns(): Promise<Columns> {
  const readPhone = await loadPhoneReader();
  return {
    name: text('name'),
    category: derived(['categories'], (categories) => asTexts(categories).join(', ')),
    address: derived(ADDRESS, (line1, line2, city, region, code) =>
      joined(', ', joined(' ', line1, line2), city, joined(' ', region, code)),
    ),
    phone: derived(['phone', 'address.country'], readPhone),
    website: text('website'),
    rating: number('aggregatedRating'),
    reviewCount: number('reviewCount'),
    url: text('directUrl'),
  };
}

export const yelpSearch = defineActorTool({
  name: 'yelp_search',
  title: 'Search Yelp',
  rowKind: 'business',
  description: 'Find businesses on Yelp: address, phone, website, rating. Slow. About $1 per 1,000.',
  example: { searches: ['pizza in Chicago, IL'], maxResultsPerSearch: 1 },
  input: z.object({
    searches: listOf(
      readAs((search) => splitLocation(search) && search, 'of the form "category in city, state"'),
      ignoringCase,
    ).describe('Such as "ramen in Austin, TX"'),
    maxResultsPerSearch: limit(20, 50),
    // Both are refused rather than dropped, so that the key is never stored and nobody pays expecting reviews.
    yelpApiKey: z
      .string()
      .refine(() => false, 'this tool needs no Yelp key and keeps none; call again without it')
      .optional()
      .describe('Leave unset'),
    includeReviews: z
      .boolean()
      .refine((wanted) => !wanted, 'this Actor gives no reviews; use run_actor with tri_angle/yelp-review-scraper')
      .default(false)
      .describe('Not supported'),
  }),
  scrape: ({ searches, maxResultsPerSearch }) => ({
    // The Actor crosses terms with locations, and its items do not name their search.
    runs: searches.flatMap((search) => {
      const { term, location } = splitLocation(search) ?? {};
      const query = { label: search, limit: maxResultsPerSearch, identity: () => searchIdentity(search) };
      return runFor(ACTOR, [query], (_keys, searchLimit) => ({
        searchTerms: [term],
        locations: [location],
        searchLimit,
        maxImages: 0,
      }));
    }),
    columns,
  }),
});
