import { z } from 'zod';
import type { Row } from '../../base/reply.js';
import { DAY_MS } from '../../base/time.js';
import { flag, number, text, texts } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { limit, phrase, phrases } from './kit/inputs.js';

const ACTOR = { id: 'misceres/indeed-scraper', unitUsd: 0.005, unitSecs: 6 };

// Indeed words a job's type in the language of the country's site.
const JOB_TYPES = {
  fulltime: /full.?time|vollzeit|temps plein/i,
  parttime: /part.?time|teilzeit|temps partiel/i,
  contract: /contract|freelance|freie mitarbeit|indépendant|\bCDD\b/i,
  internship: /intern|praktikum|\bstage\b/i,
  temporary: /temporary|\bbefristet|intérim|\bCDD\b/i,
};

const columns = {
  title: text('positionName'),
  company: text('company'),
  location: text('location'),
  salary: text('salary'),
  jobType: texts('jobType'),
  date: text('postingDateParsed'),
  companyRating: number('rating'),
  expired: flag('isExpired'),
  url: text('url'),
  applyUrl: text('externalApplyLink'),
  description: text('description'),
};

export const indeedJobs = defineActorTool({
  name: 'indeed_jobs',
  title: 'Indeed jobs',
  rowKind: 'posting',
  description:
    'Job postings on Indeed. datePosted (days) and jobType filter what was fetched, so fewer rows may come back. About $5 per 1,000.',
  example: { searchQueries: ['nurse'], maxResultsPerQuery: 1 },
  input: z.object({
    searchQueries: phrases,
    location: phrase.optional(),
    country: z.enum(['us', 'uk', 'ca', 'au', 'de', 'fr', 'in']).default('us'),
    datePosted: z.enum(['1', '3', '7', '14']).optional(),
    jobType: z.enum(['fulltime', 'parttime', 'contract', 'internship', 'temporary']).optional(),
    maxResultsPerQuery: limit(25, 200),
  }),
  scrape({ searchQueries, location, country, datePosted, jobType, maxResultsPerQuery }) {
    const input = {
      ...(location && { location }),
      country: country === 'uk' ? 'GB' : country.toUpperCase(),
      saveOnlyUniqueItems: true,
    };
    const keeps = (row: Row, startedAt: number): boolean =>
      (!datePosted || Date.parse(String(row.date)) >= startedAt - Number(datePosted) * DAY_MS) &&
      (!jobType || JOB_TYPES[jobType].test(String(row.jobType)));
    const argument = [datePosted && 'datePosted', jobType && 'jobType'].filter(Boolean).join(' and ');
    return {
      runs: searchQueries.flatMap((position) =>
        runFor(ACTOR, queriesOf([position], maxResultsPerQuery), (_keys, maxItemsPerSearch) => ({
          position,
          maxItemsPerSearch,
          ...input,
        })),
      ),
      columns,
      filter: argument ? { argument, keeps } : undefined,
      notes: argument ? [`Rows are filtered by ${argument} after fetching, so fewer than asked may come back.`] : [],
      whyShort: location && `The location must be in the country searched, which is "${country}".`,
    };
  },
});
