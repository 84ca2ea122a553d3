import type { FakeRun, Json } from '../fake-apify/index.js';
import { type Site, siteFarm } from '../support/sites.js';
import type { Cluster } from './cluster.js';
import { type Call, crawls, type Schedule, type Variation } from './schedule.js';

const ACTORS = ['compass/crawler-google-places', 'misceres/indeed-scraper'];

export const belongsTo = (call: Call, run: FakeRun) => JSON.stringify(run.input).includes(call.word);
export const emailOf = (call: Call, site: number) => `hello@${call.word}-${site}.com`;

/** What tells one row, or one dataset item, from the others. */
export const identityOf = (row: Json): string => row.placeId ?? row.url ?? row.input;

/** A schedule's calls as tool arguments, with the sites and Actor behaviour that they need. */
export class Workload {
  private readonly farm = siteFarm();
  private readonly sites = new Map<Call, Site[]>();

  constructor(private readonly schedule: Schedule) {}

  async setUp({ apify }: Cluster, onSiteRequest: (line: string) => unknown): Promise<void> {
    const { calls } = this.schedule;
    for (const call of calls.filter(crawls)) {
      const serve = (site: number) =>
        this.farm.serve({
          '/': async (_request, response) => {
            await onSiteRequest(`site ${call.word} ${site}`);
            const email = emailOf(call, site);
            response.writeHead(200, { 'content-type': 'text/html' });
            response.end(`<title>Shop</title><p>A small shop. Write to <a href="mailto:${email}">${email}</a>.</p>`);
          },
        });
      this.sites.set(call, await Promise.all(Array.from({ length: call.size }, (_, site) => serve(site))));
    }
    apify.settings.placeWebsite = ({ query, index }) =>
      [...this.sites].find(([call]) => query.includes(call.word))?.[1][index]?.url;
    const started = new Map<Call, number>();
    for (const actor of ACTORS) {
      apify.actor(actor).script = (_input, run) => {
        const call = calls.find((each) => belongsTo(each, run));
        if (!call) return undefined;
        const count = started.get(call) ?? 0;
        started.set(call, count + 1);
        return call.scripts[count] ?? call.scripts.at(-1);
      };
    }
  }

  sitesOf(call: Call): string[] {
    return this.sites.get(call)?.map(({ url }) => url) ?? [];
  }

  /** Pipelines of one schedule share a project and a query, so that their purchases and additions contend. */
  get project(): string {
    return `project-${this.schedule.seed}`;
  }

  toolCall(call: Call, variation: Variation): { name: string; args: Json } {
    const { word, maxCostUsd } = call;
    const size = Math.ceil(call.size * ({ larger: 1.5, smaller: 0.5 }[variation] ?? 1));
    const leads = {
      project: variation === 'no project' ? undefined : this.project,
      onlyWithEmail: variation === 'filtered',
    };
    const kind = (variation === 'other tool' && { places: 'pipeline', pipeline: 'places' }[call.kind]) || call.kind;
    const jobs = ['nurse', 'cook', 'driver'].slice(variation === 'filtered' ? 1 : 0).map((job) => `${word} ${job}`);
    const [name, args] = {
      places: ['google_maps_search', { searchQueries: [word], maxResultsPerQuery: size }],
      'several runs': ['indeed_jobs', { searchQueries: jobs, maxResultsPerQuery: size * 5 }],
      crawl: ['website_contacts', { domains: this.sitesOf(call).map((url) => `${url}/?${word}`), engine: 'builtin' }],
      pipeline: [
        'google_maps_leads',
        { searchQueries: [word, `shops${this.schedule.seed}`], maxResults: size, ...leads },
      ],
      'pipeline with a target': [
        'google_maps_leads',
        { searchQueries: [word], locations: ['Austin', 'Leeds'], targetLeads: size, ...leads },
      ],
    }[kind] as [string, Json];
    return { name, args: { ...args, maxCostUsd } };
  }

  close(): Promise<unknown> {
    return this.farm.close();
  }
}
