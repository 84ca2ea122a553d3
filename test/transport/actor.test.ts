import { readFileSync } from 'node:fs';
import { validateInputSchema } from '@apify/input_schema';
import { getActorSchemaValidator, getDatasetSchemaValidator, getOutputSchemaValidator } from '@apify/json_schemas';
import Ajv from 'ajv/dist/2019.js';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { type FakeApify, startFakeApify } from '../fake-apify/index.js';
import { runLeadline, startLeadline } from '../support/server.js';
import { maps, PATIENTLY } from './wire.js';

const read = (path) => JSON.parse(readFileSync(new URL(`../../.actor/${path}`, import.meta.url), 'utf8'));
const actor = read('actor.json');
const inputSchema = read(actor.input);

describe("the Actor's definition", () => {
  it.each([
    ['Actor', getActorSchemaValidator, actor],
    ['output', getOutputSchemaValidator, read(actor.output)],
    ['dataset', getDatasetSchemaValidator, read(actor.storages.dataset)],
  ])("passes Apify's %s schema", (_, validator, definition) => {
    const validate = validator();
    validate(definition);
    expect(validate.errors).toBeNull();
  });

  it('has a valid input schema', () => {
    expect(() => validateInputSchema(new Ajv({ strict: false }), structuredClone(inputSchema))).not.toThrow();
  });

  it('is a Standby MCP server', () => {
    expect(actor).toMatchObject({ usesStandbyMode: true, webServerMcpPath: '/mcp' });
    expect(read(actor.webServerSchema).openapi).toMatch(/^3\./);
  });
});

describe('an ordinary run', () => {
  let apify: FakeApify;
  beforeEach(async () => {
    apify = await startFakeApify();
  });
  afterEach(() => apify.close());

  const outputOf = ({ run }) => run.store.json('OUTPUT');

  it('succeeds on the prefilled input, with a row and at no cost', async () => {
    const input = Object.fromEntries(
      Object.entries(inputSchema.properties).map(([name, { prefill }]) => [name, prefill]),
    );
    const { env, run } = apify.platformRun({ origin: 'TEST', input });
    expect((await runLeadline([], { env })).code).toBe(0);
    expect(run.dataset.items).toMatchObject([{ status: 'estimate' }]);
    expect([apify.runs, apify.charges]).toEqual([[], []]);
  });

  it('stores every row once, for one run and one fee, through a migration and a resurrection', async () => {
    apify.nextRun({ hold: true });
    const input = { tool: 'google_maps_search', arguments: maps('dentists', { maxResultsPerQuery: 200, fresh: true }) };
    const platformRun = apify.platformRun({ origin: 'WEB', input });
    const { env, run } = platformRun;
    apify.route('POST /actor-runs/:id/reboot', () => ({ json: { data: run.toJSON() } }));
    const first = startLeadline([], { env });
    const scraper = await apify.waitForRun();
    platformRun.emit('migrating');
    await vi.waitFor(() => expect(apify.requestsTo('POST /actor-runs/:id/reboot')).toHaveLength(1), PATIENTLY);
    first.child.kill('SIGKILL');
    scraper.release();

    for (const _start of ['migrated', 'resurrected']) expect((await runLeadline([], { env })).code).toBe(0);
    expect([run.dataset.items.length, new Set(run.dataset.items.map(({ placeId }) => placeId)).size]).toEqual([
      200, 200,
    ]);
    expect(outputOf(platformRun)).toMatchObject({ status: 'done', total: 200 });
    expect([apify.runs.length, apify.charges.length]).toEqual([1, 1]);
  });

  it('says how to connect when it has no input', async () => {
    const { env, run } = apify.platformRun({ origin: 'WEB' });
    expect((await runLeadline([], { env })).code).toBe(0);
    expect(run.ownStatusMessage).toMatch(/Standby URL/);
    expect(inputSchema.required).toBeUndefined();
  });

  it('pushes no row twice when the answer to a push is lost, or the run dies before it', async () => {
    const fast = await startFakeApify({ speed: 20 });
    const input = { tool: 'google_maps_search', arguments: maps('dentists', { maxResultsPerQuery: 50 }) };
    const lost = fast.platformRun({ origin: 'WEB', input });
    fast.inject('POST /datasets/:id/items', { status: 502 });
    fast.inject('POST /datasets/:id/items', { drop: 'after' });
    expect((await runLeadline([], { env: lost.env })).code).toBe(0);

    const killed = fast.platformRun({ origin: 'WEB', input });
    const first = startLeadline([], { env: killed.env });
    fast.inject('POST /datasets/:id/items', {
      after: () => first.child.kill('SIGKILL'),
      hang: true,
      afterActing: true,
    });
    await first.ended;
    expect((await runLeadline([], { env: killed.env })).code).toBe(0);
    await fast.close();
    expect([lost.run.dataset.items.length, killed.run.dataset.items.length]).toEqual([50, 50]);
  });

  it('fails with the reason when the input is wrong', async () => {
    const platformRun = apify.platformRun({ origin: 'API', input: { tool: 'yelp_search', searches: ['x'] } });
    expect((await runLeadline([], { env: platformRun.env })).code).toBe(1);
    expect(platformRun.run.ownStatusMessage).toContain('"searches" belongs inside "arguments"');
    expect(outputOf(platformRun).error.code).toBe('invalid_arguments');
  });
});

it('gives up an ordinary run when Apify never answers', async () => {
  const apify = await startFakeApify({ speed: 100 });
  apify.intercept(() => ({ hang: true }));
  const { code, stderr } = await runLeadline([], { env: apify.platformRun({ origin: 'WEB' }).env });
  await apify.close();
  expect(code).toBe(1);
  expect(stderr).toMatch(/^leadline: .*could not read/m);
});
