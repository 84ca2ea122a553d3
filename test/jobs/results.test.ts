import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { MAPS, openAccount, search } from './account.js';

let apify;
let server;
let close;
afterAll(() => close());
beforeAll(async () => {
  const account = await openAccount({}, (cleanUp) => {
    close = cleanUp;
  });
  apify = account.apify;
  server = await account.serve();
  await server.client.listTools();
});

let jobs = 0;
function placesJob(items, client = server) {
  apify.nextRun({ items });
  return client.callAll(MAPS, search(`query ${jobs++}`, { maxResultsPerQuery: 200, location: 'Austin' }));
}
const place = (index, more = {}) => ({ title: `Place ${index}`, placeId: `id${index}`, ...more });
const names = (reply) => reply.items.map((item) => item.name);

it('keeps replies within size and reaches every row once, shortening only what fits no page', async () => {
  const items = Array.from({ length: 200 }, (_, index) =>
    place(index, { address: 'é"'.repeat(index === 77 ? 150_000 : 500) }),
  );
  const all = await placesJob(items);
  expect(names(all)).toEqual(items.map((item) => item.title));
  for (const reply of all.replies) expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(20 * 1024);
  expect(all.items.filter((item) => item.address.endsWith('…')).map((item) => item.name)).toEqual(['Place 77']);
  expect(all.replies.filter((reply) => reply.notes?.join().includes('shortened'))).toHaveLength(1);
});

it('pages any rows in any order exactly once', async () => {
  const small = await server.connect({ query: { replyKb: 4 } });
  const rows = fc.array(fc.record({ size: fc.nat(3000), rating: fc.option(fc.integer({ min: 1, max: 5 })) }), {
    minLength: 1,
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 12 }), async (shapes, limit) => {
      const items = shapes.map(({ size, rating }, index) =>
        place(index, { address: `\ud83d${'x'.repeat(size)}`, totalScore: rating }),
      );
      const all = await placesJob(items, small);
      expect(names(all)).toEqual(items.map((item) => item.title));
      expect(all.items.every((item) => item.address.isWellFormed())).toBe(true);
      const sorted = await small.callAll('get_results', { jobId: all.jobId, sort: '-rating', limit });
      expect(names(sorted)).toEqual(
        items.toSorted((a, b) => (b.totalScore ?? 0) - (a.totalScore ?? 0)).map((item) => item.title),
      );
      for (const reply of [...all.replies, ...sorted.replies])
        expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(4096);
    }),
    { seed: 7, numRuns: 8 },
  );
});

it('filters, picks fields and gives raw rows', async () => {
  const { jobId } = await placesJob([
    place(0, { title: 'Smile Dental', totalScore: 3.5, website: 'https://a.example/', cid: '7' }),
    place(1, { totalScore: 4 }),
    place(2),
    { error: 'no_search_results' },
  ]);
  const find = (query) => server.call('get_results', { jobId, ...query });
  expect(names(await find({ where: ['rating<4'] }))).toEqual(['Smile Dental']);
  expect(names(await find({ where: 'Rating != 4' }))).toEqual(['Smile Dental', 'Place 2']);
  expect(names(await find({ where: '["website missing", "rating present"]' }))).toEqual(['Place 1']);
  expect(names(await find({ where: ['name contains DENTAL', 'rating missing'], match: 'any' }))).toEqual([
    'Smile Dental',
    'Place 2',
  ]);
  expect((await find({ fields: 'name, rating', limit: 1 })).items).toEqual([{ name: 'Smile Dental', rating: 3.5 }]);
  expect((await find({ where: 'stars<4' })).notes.join()).toContain('No row has a value for: stars');
  for (const where of ['rating', 'rating<four', 'rating<4 and website missing', 'rating=>4']) {
    expect((await find({ where })).error.code).toBe('invalid_arguments');
  }
  const raw = await find({ raw: true });
  expect(raw.total).toBe(4);
  expect(raw.items[0].cid).toBe('7');
  expect(raw.datasetUrls).toEqual([expect.stringContaining(`/v2/datasets/${apify.runs.at(-1).dataset.id}/items`)]);
});

it('gives the same facts as text and as structure, in the declared shape, for every status', async () => {
  const hurried = await server.connect({ query: { wait: 0 } });
  await hurried.client.listTools();
  for (const [status, script, { client }] of [
    ['running', { hold: true }, hurried],
    ['empty', { items: [], statusMessage: 'All requests blocked' }, server],
    ['partial', { status: 'FAILED', perQuery: 2 }, server],
    ['failed', { status: 'FAILED', items: [] }, server],
  ]) {
    apify.nextRun(script);
    const runs = apify.runs.length;
    const result = await client.callTool({ name: MAPS, arguments: search(status) });
    await apify.waitForRun(runs);
    expect(result.structuredContent).toMatchObject({ status, jobId: expect.any(String), cost: expect.any(Object) });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    expect(Boolean(result.isError)).toBe(status === 'failed');
  }
});

it('refuses unknown and out-of-range arguments before money moves, naming the nearest', async () => {
  const runs = apify.runs.length;
  const refusal = async (args) => (await server.call(MAPS, args)).error.message;
  expect(await refusal(search('a', { maxResults: 5 }))).toContain('the nearest is "maxResultsPerQuery"');
  expect(await refusal(search('a', { maxResultsPerQuery: 201 }))).toMatch(/maxResultsPerQuery.*200/);
  expect(await refusal(search('a', { dryRun: 'maybe' }))).toContain('dryRun');
  expect(await refusal({ searchQueries: ['null'] })).toContain('"searchQueries" is required');
  expect(apify.runs).toHaveLength(runs);
  const typed = {
    searchQueries: 'cafes',
    maxResultsPerQuery: '3',
    fresh: 'False',
    language: '',
    maxCostUsd: 'null',
    toolCallId: 'x',
  };
  expect(await server.call(MAPS, typed)).toMatchObject({ status: 'done', total: 3 });
});

it('pages the job list, newest first', async () => {
  const everything = (await server.call('list_jobs', { limit: 100 })).items.map((job) => job.jobId);
  const first = await server.call('list_jobs', { limit: 3 });
  const second = await server.call('list_jobs', JSON.parse(first.next.replace('list_jobs ', '')));
  expect([...first.items, ...second.items].map((job) => job.jobId)).toEqual(everything.slice(0, 6));
  expect(first.items[0].startedAt >= first.items[2].startedAt).toBe(true);
  expect((await server.call('list_jobs', { since: '2999-01-01' })).status).toBe('empty');
});
