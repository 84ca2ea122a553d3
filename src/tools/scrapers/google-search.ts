import { z } from 'zod';
import { compact } from '../../base/json.js';
import { MAX_JOB_ROWS } from '../../jobs/kind.js';
import { day, number, text } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor, type ScraperActor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { ignoringCase, limit, linkOn, listOf, phrase, readAs } from './kit/inputs.js';
import { languageAmong } from './kit/language.js';

const ACTOR: ScraperActor = {
  id: 'apify/google-search-scraper',
  unitUsd: 0.0045,
  startUsd: 0.001,
  minCapUsd: 0.5,
  unitSecs: 30,
  queryKey: text('searchQuery.term'),
  counts: ({ organicResults }) => Array.isArray(organicResults) && organicResults.length > 0,
};
const LANGUAGES =
  'af sq sm ar az eu be bn bh bs bg ca zh-CN zh-TW hr cs da nl en eo et fo fi fr fy gl ka de el gu iw hi hu is id ia ga it ja jw kn ko la lv lt mk ms ml mt mr ne no nn oc fa pl pt-BR pt-PT pa ro ru gd sr si sk sl es su sw sv tl ta te th ti tr uk ur uz vi cy xh zu';
const MOST_WORDS = 32;
const RESULTS_ON_A_PAGE = 10;

const columns = {
  query: text('parent.searchQuery.term'),
  page: number('parent.searchQuery.page'),
  position: number('position'),
  title: text('title'),
  url: text('url'),
  description: text('description'),
  date: day('date'),
};

const query = phrase.refine(
  (words) => words.split(' ').length <= MOST_WORDS,
  `Google reads at most ${MOST_WORDS} words`,
);

function readCountry(given: string): string | undefined {
  return /^[a-z]{2}$/i.test(given) ? given.toLowerCase().replace('uk', 'gb') : undefined;
}

export const googleSearch = defineActorTool({
  name: 'google_search',
  title: 'Search Google',
  rowKind: 'result',
  description: 'Google web results, about 10 a page: title, link, snippet. About $4.50 per 1,000 pages.',
  example: { searchQueries: ['web scraping'] },
  mayLack: ['date'],
  input: z
    .object({
      searchQueries: listOf(query, ignoringCase),
      maxPagesPerQuery: limit(1, 10),
      country: readAs(readCountry, 'a two-letter country code').optional().describe('Two-letter code'),
      language: readAs(languageAmong(LANGUAGES), 'a language that Google offers, such as en or pt-BR').optional(),
      site: readAs((given) => linkOn(/\./, given)?.hostname, 'a domain')
        .optional()
        .describe('Only this domain'),
      timeFilter: z.enum(['day', 'week', 'month', 'year']).optional(),
    })
    .refine(
      ({ searchQueries, maxPagesPerQuery }) =>
        searchQueries.length * maxPagesPerQuery * RESULTS_ON_A_PAGE <= MAX_JOB_ROWS,
      `a job holds at most ${MAX_JOB_ROWS} rows, which is ${MAX_JOB_ROWS / RESULTS_ON_A_PAGE} pages`,
    ),
  scrape: ({ searchQueries, maxPagesPerQuery, country, language, site, timeFilter }) => ({
    runs: runFor(ACTOR, queriesOf(searchQueries, maxPagesPerQuery), (terms, pages) =>
      compact({
        queries: terms.join('\n'),
        maxPagesPerQuery: pages,
        countryCode: country,
        languageCode: language,
        site,
        quickDateRange: timeFilter && `${timeFilter[0]}1`,
        maximumLeadsEnrichmentRecords: 0,
      }),
    ),
    columns,
    unwind: 'organicResults',
    whyShort: maxPagesPerQuery > 1 ? 'What is asked and found is counted in pages of results.' : undefined,
  }),
});
