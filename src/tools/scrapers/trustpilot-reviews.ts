import { z } from 'zod';
import { day, derived, flag, number, text } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { limit, linkOn, listOf, readAs, starRatings } from './kit/inputs.js';

const ACTOR = {
  id: 'automation-lab/trustpilot',
  unitUsd: 0.000575,
  startUsd: 0.005,
  unitSecs: 1,
  queryKey: derived(['companyDomain'], (domain) => [domain, `www.${domain}`, String(domain).replace(/^www\./, '')]),
};
const DOMAIN = /^([\w-]+\.)+[a-z][\w-]+$/;
const SHOWN_TO_VISITORS = 200;

const columns = {
  company: text('companyName', 'companyDomain'),
  domain: text('companyDomain'),
  rating: number('rating'),
  date: day('publishedDate'),
  author: text('authorName'),
  country: text('country'),
  title: text('title'),
  text: text('text'),
  verified: flag('isVerified'),
  reply: text('replyMessage'),
  companyRating: number('companyTrustScore'),
  companyReviewCount: number('companyTotalReviews'),
};

/** Trustpilot files a company under its domain, with `www.` for some and without for others. */
function readCompany(given: string): string | undefined {
  const url = linkOn(DOMAIN, given);
  if (!url || !/(^|\.)trustpilot\.com$/.test(url.hostname)) return url?.hostname;
  return /^\/review\/([^/]+)/.exec(url.pathname)?.[1]?.toLowerCase();
}

export const trustpilotReviews = defineActorTool({
  name: 'trustpilot_reviews',
  title: 'Trustpilot reviews',
  rowKind: 'review',
  description: 'Trustpilot reviews of companies, with replies and overall score. About $0.58 per 1,000.',
  example: { companyUrls: ['www.amazon.com'], maxReviewsPerCompany: 1 },
  input: z.object({
    companyUrls: listOf(readAs(readCompany, "a company's domain or its trustpilot.com/review/ link")).describe(
      'Domains or Trustpilot links',
    ),
    maxReviewsPerCompany: limit(40, 500),
    sortBy: z.enum(['recency', 'relevance']).default('recency'),
    filterByRating: starRatings,
  }),
  scrape: ({ companyUrls, maxReviewsPerCompany, sortBy, filterByRating }) => ({
    runs: runFor(ACTOR, queriesOf(companyUrls, maxReviewsPerCompany), (domains, most) => ({
      companyUrls: domains,
      maxReviewsPerCompany: most,
      sort: 'recency',
      includeCompanyInfo: true,
      ...(filterByRating && { stars: filterByRating.map(String) }),
    })),
    columns,
    notes:
      sortBy === 'relevance' ? ['The Actor is not known to sort by relevance, so these are the newest reviews.'] : [],
    whyShort: `A wrong domain gives no rows: try it with or without "www.", as in its Trustpilot link.${
      maxReviewsPerCompany > SHOWN_TO_VISITORS ? ` Trustpilot shows about ${SHOWN_TO_VISITORS} reviews a company.` : ''
    }`,
  }),
});
