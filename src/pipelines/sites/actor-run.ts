import type { Actor, RunSpec } from '../../jobs/kind.js';

/** `auto` is the built-in crawler, and then the Actor for what that could not read. */
export type Engine = 'auto' | 'builtin' | 'actor';

export interface ContactRequest {
  maxPagesPerDomain: number;
  includeGenericEmails: boolean;
  detectTechStack: boolean;
  engine: Engine;
}

export const CONTACT_ACTOR: Actor = { id: 'vdrmota/contact-info-scraper', unitUsd: 0.002, minCapUsd: 0.5 };

const START_SECS = 300;
const SECS_PER_PAGE = 2;
// What the Actor adds for a page read in a browser is not known.
const BROWSER_CAP_MARGIN = 3;

/** Under `auto` the job is whole without this run, which takes what the budget has room for. */
export function contactRun(urls: string[], { maxPagesPerDomain, engine }: ContactRequest, useBrowser = false): RunSpec {
  const pages = urls.length * maxPagesPerDomain;
  return {
    actor: CONTACT_ACTOR,
    input: {
      startUrls: urls.map((url) => ({ url })),
      proxyConfig: { useApifyProxy: true },
      maxRequestsPerStartUrl: maxPagesPerDomain,
      maxRequests: pages,
      maxDepth: 1,
      sameDomain: true,
      mergeContacts: true,
      considerChildFrames: false,
      useBrowser,
      maximumLeadsEnrichmentRecords: 0,
    },
    units: pages,
    ...(useBrowser && { capMargin: BROWSER_CAP_MARGIN }),
    timeoutSecs: START_SECS + SECS_PER_PAGE * pages,
    label: 'The contact Actor',
    ...(engine === 'auto' && { optional: true, budgetShare: 1 }),
  };
}
