import { type Case, expectAtLeast, toolCase } from './case.js';
import { times } from './inputs.js';
import type { World } from './world.js';

const ROWS_PER_QUERY = 25;

/** Each Store Actor's list argument, its row limit, and an entry made from a word. */
const SCRAPERS: [string, string, string, ((word: string) => string)?][] = [
  ['google_maps_search', 'searchQueries', 'maxResultsPerQuery'],
  ['google_maps_reviews', 'placeUrls', 'maxReviewsPerPlace', (word) => `ChIJ${word.padEnd(23, '_')}`],
  ['yelp_search', 'searches', 'maxResultsPerSearch', (word) => `${word} in Austin, TX`],
  ['trustpilot_reviews', 'companyUrls', 'maxReviewsPerCompany', (word) => `${word}.example`],
  ['amazon_search', 'searchQueries', 'maxResultsPerQuery'],
  ['ebay_search', 'searchQueries', 'maxResultsPerQuery'],
  ['reddit_scrape', 'subreddits', 'maxPostsPerSubreddit'],
  ['youtube_channel', 'channelUrls', 'maxVideosPerChannel', (word) => `@${word}`],
  ['tiktok_profile', 'profileUrls', 'maxPostsPerProfile', (word) => `@${word}`],
  ['indeed_jobs', 'searchQueries', 'maxResultsPerQuery'],
];

const words = ({ inputs }: World, count: number) => times(count, () => inputs.slug());
const pages = (world: World, count: number, kb: number, lead = () => '') => ({
  urls: times(count, () => world.publish(world.inputs.page(kb, lead()))),
});

function addActor({ apify, inputs }: World, { rows = 0, fields = 0 }): string {
  const properties = Object.fromEntries(times(fields, () => [inputs.slug(), { type: 'string' }]));
  properties.maxItems = { type: 'integer' };
  const items = times(rows, () => inputs.business());
  return apify.addActor({ id: `${inputs.slug()}/${inputs.slug()}`, items, inputSchema: { type: 'object', properties } })
    .name;
}

async function mapsLeads(world: World, size: number) {
  await world.sites(size);
  return { searchQueries: words(world, 1), locations: ['Austin, TX'], maxResults: size };
}

export const openLeads = (location: string) => async (world: World, targetLeads: number) => {
  await world.openData();
  return { searchQueries: ['dentists'], locations: [location], targetLeads, project: world.inputs.slug() };
};

export const websiteContacts = async (world: World, size: number) => ({
  domains: await world.sites(size),
  fresh: true,
});
export const manyPages = (world: World, size: number) => pages(world, size, 50);
export const onePage = (world: World, kb: number) => pages(world, 1, kb);
export const ANY_ROW = { share: 1e-6 };

export const JOB_CASES: Case[] = [
  ...SCRAPERS.map(([tool, list, limit, entryOf = (word: string) => word]) =>
    toolCase(tool, [ROWS_PER_QUERY, 'rows'], (world, size) => ({
      [list]: words(world, size / ROWS_PER_QUERY).map(entryOf),
      [limit]: ROWS_PER_QUERY,
    })),
  ),
  toolCase('google_search', [20, 'rows'], (world, size) => ({ searchQueries: words(world, size / 10) })),
  toolCase('linkedin_company', [10, 'rows'], (world, size) => ({ companies: words(world, size) })),
  toolCase('run_actor', [100, 'rows'], (world, rows) => ({
    actor: addActor(world, { rows }),
    input: { maxItems: rows },
  })),
  toolCase('describe_actor', [20, 'fields'], (world, fields) => ({ actor: addActor(world, { fields }) })),
  toolCase('search_actors', undefined, () => ({ query: 'scraper', offset: 0 })),
  toolCase('website_contacts', [20, 'sites'], websiteContacts),
  toolCase(
    'website_contacts, one directory page',
    [100, 'contacts'],
    (world, size) => ({ domains: pages(world, 1, 1, () => world.inputs.contacts(size)).urls, maxPagesPerDomain: 1 }),
    ANY_ROW,
  ),
  toolCase('web_page_markdown', [3, 'pages'], manyPages),
  toolCase('web_page_markdown, one page', [100, 'KB'], onePage, ANY_ROW),
  toolCase('saas_pricing', [3, 'pages'], (world, size) => pages(world, size, 50, () => world.inputs.plans())),
  toolCase(
    'saas_pricing, one page',
    [100, 'KB'],
    (world, kb) => pages(world, 1, kb, () => world.inputs.plans()),
    ANY_ROW,
  ),
  toolCase('find_leads', [200, 'leads'], openLeads('Austin, TX')),
  toolCase('find_leads, reading sites', [20, 'leads'], openLeads('Dallas, TX')),
  toolCase('google_maps_leads', [20, 'leads'], mapsLeads),
  toolCase('healthcare_provider_leads', [20, 'leads'], (world, maxResults) => ({
    specialty: 'Dentist',
    city: 'Austin',
    state: 'TX',
    project: world.inputs.slug(),
    maxResults,
  })),
  toolCase('run_saved_search', [20, 'leads'], async (world, size) => {
    const search = { project: world.inputs.slug(), name: 'weekly' };
    await world.call('save_search', { ...search, tool: 'google_maps_leads', arguments: await mapsLeads(world, size) });
    return search;
  }),
  toolCase('enrich_leads', [20, 'leads'], async (world, size) => {
    const sites = await world.sites(size);
    return { project: await world.newProject(size, (index) => sites[index]) };
  }),
  {
    name: 'cancel_job',
    size: [ROWS_PER_QUERY, 'rows'],
    kinds: ['mcp', 'command'],
    async prepare(world, size) {
      world.apify.nextRun({ hold: true, rowsWhileHeld: size });
      const runs = world.apify.runs.length;
      const { jobId } = await world.start('google_maps_search', { searchQueries: words(world, size / ROWS_PER_QUERY) });
      await world.apify.waitForRun(runs);
      return async (way) => expectAtLeast(1, (await way.read('cancel_job', { jobId })).status === 'cancelled');
    },
  },
  {
    name: 'jobs, one after another',
    size: [5, 'jobs'],
    kinds: ['mcp'],
    prepare: (world, size) => async (way) => {
      for (const word of words(world, size)) await way.read('google_maps_search', { searchQueries: [word] });
    },
  },
  toolCase('list_jobs', [5, 'jobs'], async (world, limit) => {
    const { items } = await world.call('list_jobs', { limit });
    for (const word of words(world, limit - items.length)) await world.call('ebay_search', { searchQueries: [word] });
    return { limit };
  }),
];
