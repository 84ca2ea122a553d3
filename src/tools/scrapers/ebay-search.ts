import { z } from 'zod';
import type { JsonObject } from '../../base/json.js';
import { day, flag, number, text } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor, type Scrape } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { limit, marketplace, phrases } from './kit/inputs.js';

const ACTIVE_ACTOR = { id: 'automation-lab/ebay-scraper', unitUsd: 0.003, startUsd: 0.001, unitSecs: 3 };
const SOLD_ACTOR = {
  id: 'caffein.dev/ebay-sold-listings',
  unitUsd: 0.004,
  startUsd: 0.0001,
  unitSecs: 3,
  queryKey: text('keyword'),
};
const KEYWORDS_PER_RUN = 6;
const LISTINGS_ON_A_PAGE = 60;

const ACTIVE_COLUMNS = {
  title: text('title'),
  price: number('price'),
  currency: text('currency'),
  // Prices have been seen to arrive in another currency, which only this text shows.
  priceText: text('priceString'),
  shipping: text('shippingCost'),
  condition: text('condition'),
  listingType: text('listingType'),
  bids: number('bidCount'),
  soldCount: number('soldCount'),
  seller: text('sellerName'),
  sellerPositivePercent: number('sellerFeedbackPercent'),
  sellerFeedbackCount: number('sellerFeedbackCount'),
  sponsored: flag('isSponsored'),
  url: text('url'),
};

const SOLD_COLUMNS = {
  title: text('title'),
  price: number('soldPrice'),
  currency: text('soldCurrency'),
  shippingPrice: number('shippingPrice'),
  totalPrice: number('totalPrice'),
  bestOfferAccepted: flag('isBestOfferAccepted'),
  date: day('endedAt'),
  condition: text('condition'),
  listingType: text('listingType'),
  seller: text('sellerUsername'),
  url: text('url'),
};

function activeListings(searches: string[], site: string, most: number): Scrape {
  const inputFor = (searchQueries: string[], limit: number): JsonObject => ({
    searchQueries,
    marketplace: site === 'ebay.com' ? 'US' : site.slice(-2).toUpperCase(),
    maxProductsPerSearch: limit,
    maxSearchPages: Math.ceil(limit / LISTINGS_ON_A_PAGE) + 1,
  });
  return {
    // Its items do not name their search, so only a run for each tells which found nothing.
    runs: searches.flatMap((search) => runFor(ACTIVE_ACTOR, queriesOf([search], most), inputFor)),
    columns: ACTIVE_COLUMNS,
  };
}

function soldListings(searches: string[], ebaySite: string, most: number): Scrape {
  const batches = Array.from({ length: Math.ceil(searches.length / KEYWORDS_PER_RUN) }, (_, index) =>
    searches.slice(index * KEYWORDS_PER_RUN, (index + 1) * KEYWORDS_PER_RUN),
  );
  const input = { ebaySite, daysToScrape: 90, includeCompletedListings: true };
  return {
    runs: batches.flatMap((batch) =>
      runFor(SOLD_ACTOR, queriesOf(batch, most), (keywords, count) => ({ keywords, count, ...input })),
    ),
    columns: SOLD_COLUMNS,
    notes: ['Sales of the last 90 days. Where bestOfferAccepted is set, price is what was asked, not what was paid.'],
  };
}

export const ebaySearch = defineActorTool({
  name: 'ebay_search',
  title: 'Search eBay',
  rowKind: 'product',
  description: 'eBay listings by keyword, or with soldOnly what they sold for. About $3 to $4 per 1,000.',
  example: { searchQueries: ['coffee mug'], maxResultsPerQuery: 1 },
  mayLack: ['bids', 'currency', 'shipping'],
  input: z.object({
    searchQueries: phrases,
    marketplace: marketplace('ebay', ['com', 'co.uk', 'de', 'fr', 'it', 'es', 'ca', 'com.au']),
    maxResultsPerQuery: limit(30, 100),
    soldOnly: z.boolean().default(false),
  }),
  scrape: ({ searchQueries, marketplace, maxResultsPerQuery, soldOnly }) =>
    (soldOnly ? soldListings : activeListings)(searchQueries, marketplace, maxResultsPerQuery),
});
