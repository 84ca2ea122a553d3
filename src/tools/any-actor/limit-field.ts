import type { JsonObject } from '../../base/json.js';

const THINGS = 'Items|Results|CrawledPlaces|Places|Products|Reviews|Posts|Videos|Tweets|Jobs|Listings|Pages|Requests';

/** Input schemas do not mark the field that limits an Actor's output, so it is known by its name. Likeliest first. */
const LIMIT_NAMES = [
  /^max_?(items|results)$/i,
  new RegExp(`^max(${THINGS})Per[A-Z]`),
  /^((results|search)_?limit|resultsPerPage|limit|count)$/i,
  new RegExp(`^max(${THINGS}|CrawlPages)$`),
];
const WHOLE_RUN = /^(max_?items|maxCrawlPages|maxRequests|maxRequestsPerCrawl)$/i;
const QUERY_LIST = /(urls|queries|searches|terms|stringsArray|keywords|hashtags|profiles|usernames|ids)$/i;

export function limitFieldAmong(names: string[]): string | undefined {
  return LIMIT_NAMES.flatMap((pattern) => names.filter((name) => pattern.test(name)))[0];
}

/** The most rows that the input asks for, as far as its field names tell. */
export function rowsAskedBy(input: JsonObject): { field: string; rows: number; isRowLimit: boolean } | undefined {
  const field = limitFieldAmong(Object.keys(input).filter((name) => Number.isInteger(input[name])));
  const limit = field ? Number(input[field]) : 0;
  // Many Actors read 0 or -1 as no limit.
  if (!field || limit < 1) return undefined;
  const queries = Object.entries(input)
    .filter(([name]) => QUERY_LIST.test(name))
    .flatMap(([, value]) => (typeof value === 'string' ? value.trim().split('\n') : value));
  const rows = limit * (WHOLE_RUN.test(field) ? 1 : Math.max(1, queries.length));
  return { field, rows, isRowLimit: rows === limit && !/pages|requests|PerPage/i.test(field) };
}
