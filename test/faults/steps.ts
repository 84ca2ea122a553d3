import type { FakeRequest } from '../fake-apify/index.js';

/** The steps of a job as Apify sees them. The first pattern that fits names a request. */
export const STEPS = [
  { name: 'record job', pattern: /^PUT .*\/records\/job\./, needs: ['apify'] },
  { name: 'claim call', pattern: /^claim call\./, needs: ['apify'] },
  { name: 'record call', pattern: /^PUT .*\/records\/call\./, needs: ['apify'] },
  { name: 'claim search', pattern: /^claim (search\.|j\.\w+\.order\.)/, needs: ['apify'] },
  { name: 'record search', pattern: /^PUT .*\/records\/search\./, needs: ['apify'] },
  { name: 'claim spend', pattern: /^claim ledger\./, needs: ['apify'] },
  { name: 'record spend', pattern: /^PUT .*\/records\/ledger\./, needs: ['apify'] },
  { name: 'claim start', pattern: /^claim j\.\w+\.run\./, needs: ['apify'] },
  { name: 'start run', pattern: /^POST \/actors\/[^/]+\/runs$/, needs: [] },
  { name: 'record start', pattern: /^PUT .*\/records\/j\.\w+\.run\./, needs: ['apify'] },
  { name: 'await run', pattern: /^GET \/actor-runs\/\w+$/, needs: [] },
  { name: 'read rows', pattern: /^GET \/datasets\/\w+\/items$/, needs: [] },
  { name: 'name dataset', pattern: /^PUT \/datasets\//, needs: [] },
  { name: 'copy rows', pattern: /^PUT .*\/records\/buy\.\w+\.items\./, needs: ['apify'] },
  { name: 'record purchase', pattern: /^PUT .*\/records\/buy\./, needs: ['apify'] },
  { name: 'record step', pattern: /^PUT .*\/records\/j\.\w+\.(step|rows)\./, needs: ['apify', 'crawl'] },
  { name: 'claim step', pattern: /^claim j\.\w+\.step\./, needs: ['apify', 'crawl'] },
  { name: 'claim fee', pattern: /^claim j\.\w+\.fee/, needs: ['apify'] },
  { name: 'charge fee', pattern: /^POST \/actor-runs\/\w+\/charge$/, needs: ['apify'] },
  { name: 'other claim', pattern: /^claim /, needs: ['apify', 'crawl'] },
  { name: 'other write', pattern: /^(PUT|DELETE) /, needs: ['apify', 'crawl'] },
  { name: 'fetch site', pattern: /^site /, needs: ['crawl'] },
] as const;

export type Step = (typeof STEPS)[number]['name'] | 'other request';

export function lineOf({ method, path, json }: FakeRequest): string {
  return method === 'POST' && path.endsWith('/requests') ? `claim ${json.uniqueKey}` : `${method} ${path}`;
}

export function stepOf(line: string): Step {
  return STEPS.find(({ pattern }) => pattern.test(line))?.name ?? 'other request';
}
