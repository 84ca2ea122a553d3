import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { rowsAskedBy } from '../../src/tools/any-actor/limit-field.js';
import { sharedServer } from '../support/shared-server.js';

const shared = sharedServer({ standby: true });
const { scrape } = shared;
const FIXTURES = new URL('../fixtures/actors/', import.meta.url);
const KNOWN = readdirSync(FIXTURES).map((file) => JSON.parse(readFileSync(new URL(file, FIXTURES), 'utf8')));

beforeAll(() => {
  const items = Array.from({ length: 30 }, (_, n) => ({ n, note: n ? 'x'.repeat(1000) : null }));
  const pricing = { approxUsdPerUnit: 0.002, startFeeUsd: 0.01 };
  const properties = {
    region: { type: 'string', enum: Array.from({ length: 200 }, (_, n) => `r${n}`), default: 'r0' },
    debug: { type: 'boolean', editor: 'hidden' },
    maxItems: { type: 'integer', minimum: 1, prefill: 10 },
    startUrls: { type: 'array', editor: 'requestListSources', description: `<b>Pages</b> ${'long '.repeat(500)}` },
  };
  const inputSchema = { type: 'object', properties, required: ['startUrls'] };
  shared.apify.addActor({ id: 'acme/boats', inputSchema, pricing, items });
  shared.apify.addActor({ id: 'acme/boats-full', fullPermissions: true, pricing });
  const rent = { pricingModel: 'FLAT_PRICE_PER_MONTH', pricePerUnitUsd: 30 };
  shared.apify.addActor({ id: 'acme/boats-rented', pricingInfos: [rent] });
  shared.apify.addActor({ id: 'acme/usage', pricing: { model: 'PAY_PER_USAGE' }, items: [{ a: 1 }] });
});

describe('search_actors', () => {
  it('lists price, users and whether this token can run each Actor', async () => {
    const { items, next } = await shared.server.call('search_actors', { query: 'boats' });
    expect(items).toMatchObject([
      { actor: 'acme/boats', price: '$2.00 per 1,000 plus $0.01 per GB at each start', users: 1200, canRun: true },
      { actor: 'acme/boats-full', canRun: false, needs: expect.stringContaining('full permissions') },
      { actor: 'acme/boats-rented', price: '$30.00 a month plus platform usage', canRun: false },
    ]);
    expect(next).toBe('describe_actor {"actor":"acme/boats"}');
  });

  it("asks for an Actor's permissions when the Store's list leaves them out", async () => {
    const actor = shared.apify.actor('acme/boats-full');
    const whole = actor.toJSON();
    shared.apify.route('GET /actors/listed', () => ({ json: { data: whole } }));
    actor.definition.fields = { id: 'listed', actorPermissionLevel: undefined };
    const { items } = await shared.server.call('search_actors', { query: 'boats-full' });
    expect(items).toMatchObject([{ canRun: false, price: expect.stringContaining('$2.00') }]);
  });

  it('keeps the list short, and says when nothing matches', async () => {
    expect((await shared.server.call('search_actors', { query: 'e' })).items).toHaveLength(8);
    expect(await shared.server.call('search_actors', { query: 'zzqx' })).toMatchObject({ status: 'empty', total: 0 });
  });
});

describe('describe_actor', () => {
  it('trims the schema and puts first what a call needs', async () => {
    const reply = await shared.server.call('describe_actor', { actor: 'https://apify.com/acme/boats' });
    expect(reply).toMatchObject({ status: 'done', actor: 'acme/boats', limitField: 'maxItems', canRun: true });
    expect(reply.items).toMatchObject([
      { name: 'maxItems', type: 'integer', minimum: 1, example: 10 },
      { name: 'startUrls', type: '[{"url": string}]', required: true, description: expect.stringMatching(/^Pages l/) },
      { name: 'region', default: 'r0', moreOptions: 185 },
    ]);
    expect(JSON.stringify(reply).length).toBeLessThan(1500);
  });

  it.each(KNOWN)('finds the limit field of $id', async (actor) => {
    const { limitField } = await shared.server.call('describe_actor', { actor: actor.id });
    expect(limitField ?? null).toBe(actor.limitField);
  });

  it('pages a long schema within the reply size', async () => {
    const small = await shared.server.connect({ query: { replyKb: 4 } });
    const properties = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`field${n}`, { type: 'string' }]));
    shared.apify.addActor({ id: 'acme/wide', inputSchema: { properties } });
    const { items, replies } = await small.callAll('describe_actor', { actor: 'acme/wide' });
    expect(items.map((row) => row.name)).toEqual(Object.keys(properties));
    for (const reply of replies) expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(4096);
  });

  it.each([
    ['acme/missing', 'not_found'],
    ['../users/me', 'invalid_arguments'],
  ])('refuses %s', async (actor, code) => {
    expect((await shared.server.call('describe_actor', { actor })).error.code).toBe(code);
  });
});

describe('run_actor', () => {
  const input = { startUrls: [{ url: 'https://a.example' }], maxItems: 30 };

  it('runs within a cap, pages every row, and is reused for one fee', async () => {
    const reply = await scrape('run_actor', { actor: 'acme~boats', input: JSON.stringify(input) });
    expect(reply.items.map((row) => row.n)).toEqual([...Array(30).keys()]);
    expect(reply.items[0]).toEqual({ n: 0 });
    expect(reply.replies.length).toBeGreaterThan(1);
    expect(reply.runs[0].options).toMatchObject({ maxTotalChargeUsd: 0.19 });
    expect(reply.runs[0].options.timeoutSecs).toBeGreaterThanOrEqual(3600);
    const again = await shared.server.call('run_actor', { actor: 'acme/boats', input });
    expect(again).toMatchObject({ jobId: reply.jobId, reused: true });
    await expect.poll(() => shared.apify.charges.length, { timeout: 30_000 }).toBe(1);
  });

  it('estimates from the limit field and the current price', async () => {
    const reply = await scrape('run_actor', { actor: 'acme/boats', input, dryRun: true });
    expect(reply).toMatchObject({ status: 'estimate', cost: { scraperUsd: 0.07 }, runs: [] });
  });

  it('says when no estimate is possible, and relies on the cap', async () => {
    const args = { actor: 'acme/usage', maxCostUsd: 1 };
    expect((await scrape('run_actor', { ...args, dryRun: true })).said).toContain('No estimate is possible');
    const { status, runs } = await scrape('run_actor', args);
    expect([status, runs[0].options.maxTotalChargeUsd]).toEqual(['done', 0.95]);
  });

  it('takes no fee for rows that hold only errors', async () => {
    shared.apify.nextRun({ items: [{ error: 'blocked' }] });
    const reply = await scrape('run_actor', { actor: 'acme/boats', input });
    expect(reply).toMatchObject({ items: [{ error: 'blocked' }], cost: { feeUsd: 0 } });
  });

  it.each([
    [{ actor: 'acme/boats', input: { maxItems: 1 } }, /startUrls/],
    [{ actor: 'acme/boats', input: { ...input, maxItems: 5000 } }, /\$10/],
    [{ actor: 'acme/boats', input: { ...input, key: `apify_api_${'a'.repeat(36)}` } }, /leave the token out/],
    [{ actor: 'acme/missing' }, /not found/],
  ])('spends nothing on a call that cannot work, case %#', async (args, cause) => {
    const reply = await scrape('run_actor', args);
    expect(reply).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(cause) }, runs: [] });
  });

  it.each([
    [{ maxItems: 10, searches: ['a', 'b'] }, 10],
    [{ maxCrawledPlacesPerSearch: 10, maxReviews: 5, searchStringsArray: ['a', 'b'] }, 20],
    [{ maxPagesPerQuery: 2, queries: 'a\nb\nc' }, 6],
    [{ maxResults: 0 }, undefined],
    [{ maxConcurrency: 5 }, undefined],
  ])('reads %j as a request for %s rows', (given, rows) => {
    expect(rowsAskedBy(given)?.rows).toBe(rows);
  });
});
