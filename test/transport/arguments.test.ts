import { expect, it } from 'vitest';
import { sharedServer } from '../support/shared-server.js';
import { maps } from './wire.js';

const shared = sharedServer();

async function refusalOf(tool, args) {
  const { error } = await shared.server.call(tool, args);
  expect([error.code, shared.apify.runs.length]).toEqual(['invalid_arguments', 0]);
  return error.message;
}

it.each([
  ['website_contacts', { urls: ['a.example'] }, 'domains'],
  ['website_contacts', { domains: 'a.example', max_pages: 2 }, 'maxPagesPerDomain'],
  ['google_maps_search', { query: 'vets' }, 'searchQueries'],
  ['google_maps_search', maps('vets', { limit: 5 }), 'maxResultsPerQuery'],
  ['google_maps_search', maps('vets', { maxResults: '5' }), 'maxResultsPerQuery'],
  ['google_maps_search', maps('vets', { dry_run: 'true' }), 'dryRun'],
  ['google_maps_search', maps('vets', { maxCost: 1 }), 'maxCostUsd'],
  ['google_maps_reviews', { placeIds: ['x'] }, 'placeUrls'],
  ['get_results', { id: 'x' }, 'jobId'],
])('takes %s %j to mean %s, and lists the other arguments', async (tool, args, meant) => {
  expect(await refusalOf(tool, args)).toMatch(new RegExp(`the nearest is "${meant}". It takes \\w+, \\w+`));
});

it.each(["['vets', 'gyms']", '["vets", "gyms"', '[“vets”]'])('does not pay to search for %s', async (searchQueries) => {
  expect(await refusalOf('google_maps_search', { searchQueries })).toContain('not valid JSON');
});

it('reads other text in brackets as one query', async () => {
  const reply = await shared.server.call('google_search', { searchQueries: '[solved] error 42', dryRun: true });
  expect(reply.status).toBe('estimate');
});

it.each(['1', 'none', 'status'])('leaves replies whole when the token is the stand-in %s', async (token) => {
  const { call } = await shared.server.connect({ query: { token } });
  await call('import_leads', { project: token, text: `name\nShop ${token}` });
  expect(await call('list_leads', { project: token })).toMatchObject({
    status: 'done',
    total: 1,
    items: [{ name: `Shop ${token}` }],
  });
});

it('reads null as unset in prompts and resource reads too', async () => {
  const { client } = shared.server;
  const given = { business: 'vets', location: 'Waco', project: null, count: 'null' };
  const { messages } = await client.getPrompt({ name: 'build_lead_list', arguments: given });
  expect(messages[0].content.text).not.toContain('null');
  expect((await client.readResource({ uri: 'leadline://guide', _meta: { apifyToken: null } })).contents).toHaveLength(
    1,
  );
});

it('has a prompt whose own call gives the uncontacted leads that still need an opening line', async () => {
  const { client, call } = shared.server;
  const project = 'openers';
  await call('import_leads', { project, text: 'Name\nOak\nElm\nAsh\n' });
  const [oak, elm] = (await call('list_leads', { project })).items;
  const about = 'Family dentistry since 1990';
  await call('update_leads', {
    project,
    rows: [
      { id: oak.id, about },
      { id: elm.id, about, status: 'contacted' },
    ],
  });
  const { messages } = await client.getPrompt({ name: 'draft_opening_lines', arguments: { project } });
  const listing = { project, ...JSON.parse(/list_leads with (\{.*\})/.exec(messages[0].content.text)[1]) };
  expect((await call('list_leads', listing)).items).toEqual([{ id: oak.id, name: 'Oak', about }]);
  await call('update_leads', { project, rows: [{ id: oak.id, opener: 'Three decades of family dentistry!' }] });
  expect((await call('list_leads', listing)).total).toBe(0);
});
