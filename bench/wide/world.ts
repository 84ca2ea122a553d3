import { startFakeApify } from '../../test/fake-apify/index.js';
import { madeUpPlaces, startFakeOverture, TOWNS } from '../../test/places/fake-overture/index.js';
import { startScriptedModel } from '../../test/rest/scripted-model.js';
import { startServer, temporaryFolder } from '../../test/support/server.js';
import { siteFarm } from '../../test/support/sites.js';
import { type Inputs, times } from './inputs.js';
import { callsTo } from './ways.js';

const PLENTY_USD = '1000000';
const ROWS_PER_IMPORT = 100_000;
const SITE_PAGE_KB = 30;
const PLACES = 20_000;
const PLACES_WITH_SITES = 200;

/** One owner's store and all that Leadline talks to, on loopback. Its own process prepares what others are timed on. */
export async function startWorld(inputs: Inputs, standby: boolean) {
  const farm = siteFarm();
  const sites: string[] = [];
  const made = new Map<string, Promise<string>>();
  const registry = await farm.serve({
    '/': (request, response) => {
      const skip = Number(new URL(request.url, registry.url).searchParams.get('skip'));
      response.end(JSON.stringify({ results: times(200, (index) => inputs.provider(skip + index)) }));
    },
  });
  const files = await farm.serve({});
  const model = await startScriptedModel();
  const apify = await startFakeApify({
    runMs: 0,
    settleMs: 0,
    countLagMs: 0,
    recordRequests: false,
    maxConcurrentRuns: 1000,
    maxMemoryMbytes: 2 ** 22,
    placeWebsite: ({ index }) => sites[index],
  });
  const siteOf = (index: number) => ({ websites: [sites[index]] });
  const overture = await startFakeOverture();
  const env = {
    ...overture.env,
    LEADLINE_ALLOW_PRIVATE_HOSTS: '1',
    LEADLINE_MAX_JOB_USD: PLENTY_USD,
    LEADLINE_MAX_DAY_USD: PLENTY_USD,
    LEADLINE_NPPES_URL: `${registry.url}/`,
    LEADLINE_LLM_BASE_URL: model.url,
  };
  const options = { apify, standby, env, folder: temporaryFolder() };
  const server = await startServer(options);
  const { call } = callsTo(server.client);

  function madeOnce(name: string, make: () => Promise<string>): Promise<string> {
    const key = `${world.round} ${name}`;
    if (!made.has(key)) made.set(key, make());
    return made.get(key);
  }

  const world = {
    /** Each round of a case gets other projects and jobs, so that none is timed on what an earlier round cached. */
    round: '',
    inputs,
    apify,
    model,
    options,
    call,
    /** Answers at once, while the job runs. */
    start: (await server.connect({ query: { wait: 0 } })).call,

    /** The addresses of that many sites, each with a home page and a contact page. */
    async sites(count: number): Promise<string[]> {
      while (sites.length < count) {
        const routes = {
          '/': inputs.page(SITE_PAGE_KB),
          '/contact': inputs.page(SITE_PAGE_KB / 3, inputs.contacts(2)),
        };
        sites.push((await farm.serve(routes)).url);
      }
      return sites.slice(0, count);
    },

    /** Publishes the open data on first use: dentists in Austin, and in Dallas dentists with sites. */
    async openData(): Promise<void> {
      if (overture.requests.length) return;
      await world.sites(PLACES_WITH_SITES);
      overture.publish([...madeUpPlaces(PLACES), ...madeUpPlaces(PLACES_WITH_SITES, siteOf, TOWNS.dallas)]);
    },

    /** Serves it at a new address. */
    publish(content: string | Buffer): string {
      const path = `/${inputs.slug()}`;
      files.routes[path] = content;
      return `${files.url}${path}`;
    },

    async newProject(leads: number, websiteOf?: (index: number) => string): Promise<string> {
      const project = inputs.slug();
      for (let left = leads; left > 0; left -= ROWS_PER_IMPORT) {
        const url = world.publish(inputs.csv(Math.min(left, ROWS_PER_IMPORT), websiteOf));
        await call('import_leads', { project, url });
      }
      return project;
    },

    /** Shared between cases, so only for reading. */
    project: (leads: number) => madeOnce(`project ${leads}`, () => world.newProject(leads)),

    async leadIds(project: string, count: number): Promise<string[]> {
      const ids = [];
      while (ids.length < count) {
        const { items } = await call('list_leads', {
          project,
          fields: ['id'],
          offset: ids.length,
          limit: count - ids.length,
        });
        ids.push(...items.map(({ id }) => id));
      }
      return ids;
    },

    /** The ID of a finished Maps search. */
    job: (rows: number) =>
      madeOnce(`job ${rows}`, async () => {
        const args = { searchQueries: times(rows / 100, () => inputs.slug()), maxResultsPerQuery: 100 };
        return (await call('google_maps_search', args)).jobId;
      }),

    async close() {
      await server.close();
      await Promise.all([apify.close(), farm.close(), model.close(), overture.close()]);
    },
  };
  return world;
}

export type World = Awaited<ReturnType<typeof startWorld>>;
