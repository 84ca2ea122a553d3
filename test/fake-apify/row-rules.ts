import type { Settings } from './account.js';
import type { Json } from './http.js';

interface Slot {
  query: string;
  index: number;
  /** Thirteen digits, unique to the query and index. */
  id: string;
  serial: number;
  input: Json;
  samples: Json[];
  settings: Settings;
}

interface RowRule {
  queries(input: Json): string[];
  /** What else in the input makes a query find other rows. */
  scope?(input: Json): string | undefined;
  /** Instead of `scope`, where several spellings find the same rows. */
  search?(input: Json, query: string): string;
  limit(input: Json, query: string): number | undefined;
  /** The fields that differ from the Actor's first sample. */
  row(slot: Slot): Json;
  finish?(rows: Json[], input: Json): Json[];
}

const AREA_CODES = [202, 206, 212, 213, 214, 303, 305, 312, 404, 415, 503, 512, 602, 615, 617, 702, 713, 801, 808, 919];
const urls = (list: Json[] = []): string[] => list.map(({ url }) => url);
const all = (...lists: (string[] | undefined)[]) => lists.flatMap((list) => list ?? []);
const lastPart = (url: string) => url.replace(/\/$/, '').split('/').at(-1) ?? url;

function phoneOf(serial: number) {
  const area = AREA_CODES[Math.floor(serial / 10_000) % AREA_CODES.length];
  const line = String(serial % 10_000).padStart(4, '0');
  return { phone: `(${area}) 555-${line}`, phoneUnformatted: `+1${area}555${line}` };
}

function starsOf({ input, index }: Slot): number {
  const step = Math.min(4, Math.floor((index * 5) / Math.min(input.maxReviews, 1000)));
  return { lowestRanking: 1 + step, highestRanking: 5 - step }[input.reviewsSort as string] ?? 5 - (index % 5);
}

function redditRows({ query, index, id, input, samples }: Slot): Json[] {
  const community = /\/r\/([^/]+)/.exec(query)?.[1] ?? input.searchCommunityName ?? samples[0].parsedCommunityName;
  const url = query.includes('/comments/') ? query : `https://www.reddit.com/r/${community}/comments/${id}/post/`;
  const place = { communityName: `r/${community}`, parsedCommunityName: community };
  const parsedId = /\/comments\/(\w+)/.exec(query)?.[1] ?? id;
  const post = { ...place, id: `t3_${parsedId}`, parsedId, title: `Post ${index + 1} on ${query}`, url, link: url };
  const postFields = Object.fromEntries(Object.keys(samples[0]).map((name) => [name, undefined]));
  const comments = Array.from({ length: input.skipComments ? 0 : (input.maxComments ?? 10) }, (_, number) => ({
    ...postFields,
    ...samples.find(({ dataType }) => dataType === 'comment'),
    communityName: place.communityName,
    id: `t1_${id}c${number}`,
    parsedId: `${id}c${number}`,
    url: `${url}c${number}/`,
    postId: post.id,
    parentId: post.id,
  }));
  return [post, ...comments];
}

export const ROW_RULES: Record<string, RowRule> = {
  'compass/crawler-google-places': {
    queries: (input) => all(input.searchStringsArray, urls(input.startUrls), input.placeIds),
    search: ({ locationQuery }, query) =>
      (locationQuery ? `${query} ${locationQuery}` : query.replace(/ in /i, ' ')).toLowerCase(),
    limit: (input) => input.maxCrawledPlacesPerSearch,
    row: ({ query, index, id, serial, settings }) => ({
      searchString: query,
      rank: index + 1,
      title: `Example Business ${id}`,
      address: `${index + 1} Example Ave, Exampleton, FL 00001`,
      street: `${index + 1} Example Ave`,
      location: { lat: 25 + (serial % 1999) / 100, lng: -120 + (serial % 4001) / 100 },
      website: settings.placeWebsite({ query, index, slug: `business-${id}` }),
      ...phoneOf(serial),
      totalScore: (50 - (index % 21)) / 10,
      reviewsCount: 5 + (serial % 400),
      placeId: `ChIJ000EXAMPLE${id}`,
      cid: `910000${id}`,
      url: `https://www.google.com/maps/search/?api=1&query=Example&query_place_id=ChIJ000EXAMPLE${id}`,
    }),
    finish: (rows, { website }) =>
      rows.filter((row) => website === 'allPlaces' || !!row.website === (website === 'withWebsite')),
  },
  'compass/google-maps-reviews-scraper': {
    queries: (input) => all(urls(input.startUrls), input.placeIds),
    limit: (input) => input.maxReviews,
    row: (slot) => {
      const isUrl = slot.query.includes('/');
      const placeId = /[CG]hIJ[\w-]{23}/.exec(slot.query)?.[0] ?? `ChIJ000EXAMPLE${slot.id.slice(0, 8)}00000`;
      return {
        searchString: isUrl ? `Direct Detail URL: ${slot.query}` : `place_id:${slot.query}`,
        title: `Example Place ${slot.id.slice(0, 8)}`,
        placeId,
        reviewId: `review${slot.id}`,
        reviewUrl: `https://www.google.com/maps/reviews/data=${slot.id}`,
        name: `Example Reviewer ${slot.index + 1}`,
        stars: starsOf(slot),
      };
    },
  },
  'tri_angle/yelp-scraper': {
    queries: (input) => all(input.searchTerms, input.directUrls),
    scope: (input) => input.locations?.join(),
    limit: (input) => input.searchLimit,
    row: ({ id, serial }) => ({
      bizId: `EXAMPLE00${id}`,
      name: `Example Business ${id}`,
      directUrl: `https://www.yelp.com/biz/example-${id}`,
      website: `https://business-${id}.example`,
      phone: phoneOf(serial).phone,
    }),
  },
  'automation-lab/trustpilot': {
    queries: (input) => input.companyUrls,
    limit: (input) => input.maxReviewsPerCompany,
    row: ({ query, index, id, input }) => ({
      reviewId: id,
      reviewUrl: `https://www.trustpilot.com/reviews/${id}`,
      rating: input.stars?.length ? Number(input.stars[index % input.stars.length]) : 5 - (index % 5),
      companyName: `Company at ${lastPart(query)}`,
      companyDomain: lastPart(query),
      companyUrl: `https://www.trustpilot.com/review/${lastPart(query)}`,
    }),
  },
  'junglee/amazon-crawler': {
    queries: (input) => urls(input.categoryOrProductUrls),
    limit: (input, query) => (query.includes('/dp/') ? 1 : input.maxItemsPerStartUrl),
    row: ({ query, id }) => {
      const asin = /\/dp\/(\w{10})/.exec(query)?.[1] ?? `B${Number(id).toString(36).toUpperCase().padStart(9, '0')}`;
      const url = `${new URL(query).origin}/dp/${asin}`;
      return { input: query, asin, originalAsin: asin, url, title: `Example Product ${id}` };
    },
  },
  'automation-lab/ebay-scraper': {
    queries: (input) => input.searchQueries,
    limit: (input) => Math.min(input.maxProductsPerSearch ?? 1000, (input.maxSearchPages ?? 1000) * 60),
    row: ({ query, id }) => ({ itemId: id, title: `${query} ${id}`, url: `https://www.ebay.com/itm/${id}` }),
  },
  'caffein.dev/ebay-sold-listings': {
    queries: (input) => all(input.keywords),
    limit: (input) => input.count,
    row: ({ query, id }) => ({
      keyword: query,
      itemId: id,
      title: `${query} ${id}`,
      url: `https://www.ebay.com/itm/${id}`,
    }),
  },
  'trudax/reddit-scraper-lite': {
    queries: (input) => (input.startUrls?.length ? urls(input.startUrls) : all(input.searches)),
    limit: (input, query) => (query.includes('/comments/') ? 1 : (input.maxPostCount ?? input.maxItems)),
    row: redditRows,
    finish: (rows, input) => rows.slice(0, input.maxItems),
  },
  'streamers/youtube-scraper': {
    queries: (input) => (input.startUrls?.length ? urls(input.startUrls) : all(input.searchQueries)),
    limit: (input, query) => (/watch\?|youtu\.be|\/shorts\//.test(query) ? 1 : input.maxResults),
    row: ({ query, id }) => ({
      input: query,
      id,
      title: `Example video ${id}`,
      url: query.includes('watch?') ? query : `https://www.youtube.com/watch?v=${id}`,
      ...(query.includes('/@') && { channelUrl: query, channelUsername: lastPart(query).slice(1) }),
    }),
  },
  'clockworks/tiktok-scraper': {
    queries: (input) => all(input.profiles, input.hashtags, input.searchQueries),
    limit: (input) => input.resultsPerPage,
    row: ({ query, id, input, samples }) => {
      const isProfile = input.profiles?.includes(query);
      const name = isProfile ? query : samples[0].authorMeta.name;
      return {
        input: query,
        id: `700000${id}`,
        webVideoUrl: `https://www.tiktok.com/@${name}/video/700000${id}`,
        authorMeta: { ...samples[0].authorMeta, name, profileUrl: `https://www.tiktok.com/@${name}` },
        ...(!isProfile && { searchHashtag: { name: query }, hashtags: [{ name: query }] }),
      };
    },
  },
  'misceres/indeed-scraper': {
    queries: (input) => [input.position ?? ''],
    scope: (input) => input.location,
    limit: (input) => input.maxItemsPerSearch,
    row: ({ query, index, id, input }) => ({
      id,
      positionName: `${query} ${index + 1}`,
      url: `https://www.indeed.com/viewjob?jk=${id}`,
      jobType: [index % 2 ? 'Part-time' : 'Full-time'],
      postingDateParsed: new Date(Date.now() - (index + 0.5) * 86_400_000).toISOString(),
      searchInput: { position: query, location: input.location, country: input.country },
    }),
  },
  'apify/google-search-scraper': {
    queries: (input) => input.queries.split('\n').filter(Boolean),
    limit: (input) => input.maxPagesPerQuery,
    row: ({ query, index, id, samples: [page] }) => ({
      searchQuery: { ...page.searchQuery, term: query, page: index + 1 },
      organicResults: Array.from({ length: 10 }, (_, place) => ({
        ...page.organicResults[0],
        title: `Result ${index * 10 + place + 1} for ${query}`,
        url: `https://result-${id}-${place}.example/`,
        position: place + 1,
      })),
    }),
  },
  'harvestapi/linkedin-company': {
    queries: (input) =>
      input.companies?.some((url: string) => !url.includes('linkedin.com/'))
        ? []
        : all(input.companies, input.searches),
    limit: () => 1,
    row: ({ query, id }) => ({
      id,
      name: `Company ${lastPart(query)}`,
      universalName: lastPart(query),
      linkedinUrl: `https://www.linkedin.com/company/${encodeURIComponent(lastPart(query))}`,
      originalQuery: { search: query },
    }),
  },
  'vdrmota/contact-info-scraper': {
    queries: (input) => urls(input.startUrls),
    limit: () => 1,
    row: ({ query, id, serial }) => {
      const domain = new URL(query).hostname.replace(/^www\./, '');
      const emails = [`office@${/[a-z]/.test(domain) ? domain : `business-${id}.example`}`];
      const phones = [phoneOf(serial).phoneUnformatted];
      return { originalStartUrl: query, domain, scrapedUrls: [query], emails, phones, phonesUncertain: [] };
    },
  },
  'apify/rag-web-browser': {
    queries: (input) => [input.query],
    limit: (input, query) => (/^https?:\/\//.test(query) ? 1 : input.maxResults),
    row: ({ query, samples: [page] }) => ({ query, metadata: { ...page.metadata, url: query, redirectedUrl: query } }),
  },
};
