import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkHandshake } from '../../scripts/handshake.js';
import { startServer, type TestServer, temporaryFolder } from '../support/server.js';
import { INITIALIZE, LIST_TOOLS, newSession, send } from './wire.js';

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ env: { LEADLINE_ALLOWED_ORIGINS: 'https://app.example/', LEADLINE_MAX_DAY: '1' } });
});
afterAll(() => server.close());

it('says where it listens and what works without a token', () => {
  expect(server.output()).toMatch(/http:\/\/localhost:\d+\/mcp\n.*website_contacts/);
});

it('warns of a misspelt setting', () => {
  expect(server.output()).toMatch(/LEADLINE_MAX_DAY is not a setting.* LEADLINE_MAX_DAY_USD/);
});

it('passes the six handshake checks', async () => {
  const results = await checkHandshake(server.url);
  expect(results.map(({ detail }) => detail)).toEqual(['200', '200', '200', '404', '200', '200']);
});

it.each([
  ['text/event-stream', 'text/event-stream'],
  ['application/json', 'application/json'],
  ['Application/JSON; charset=utf-8, */*', 'application/json'],
  ['application/json, text/event-stream;q=0', 'application/json'],
  ['*/*', 'text/event-stream'],
  ['text/html', 'text/event-stream'],
  [undefined, 'text/event-stream'],
])('answers Accept: %s with %s', async (accept, type) => {
  const { status, headers, result } = await send(server, { headers: { accept }, body: INITIALIZE });
  expect([status, headers['content-type'], result.serverInfo.name]).toEqual([200, type, 'leadline']);
});

describe('sessions', () => {
  it('offers no standing stream, and forgets an ended session on every method', async () => {
    const headers = await newSession(server);
    expect((await send(server, { method: 'GET', headers })).status).toBe(405);
    expect((await send(server, { method: 'DELETE', headers })).status).toBe(200);
    for (const method of ['POST', 'GET', 'DELETE']) {
      const { status, error } = await send(server, { method, headers, body: method === 'POST' ? LIST_TOOLS : '' });
      expect([status, error.code]).toEqual([404, -32001]);
    }
    const again = await send(server, { headers, body: INITIALIZE });
    expect(again.status).toBe(200);
    expect(again.headers['mcp-session-id']).not.toBe(headers['mcp-session-id']);
  });

  it('gives 404 for an ID with any one character changed', async () => {
    const id = (await newSession(server))['mcp-session-id'];
    const altered = fc
      .tuple(fc.nat(id.length - 1), fc.constantFrom(...'aZ0._-'))
      .map(([at, character]) => id.slice(0, at) + character + id.slice(at + 1))
      .filter((changed) => changed !== id);
    const isUnknown = async (changed) =>
      (await send(server, { headers: { 'mcp-session-id': changed }, body: LIST_TOOLS })).status === 404;
    await fc.assert(fc.asyncProperty(altered, isUnknown), { seed: 1, numRuns: 40 });
  });

  it('does without them on request', async () => {
    const path = '/mcp?session=none';
    expect((await send(server, { path, body: INITIALIZE })).headers['mcp-session-id']).toBeUndefined();
    expect((await send(server, { path, headers: { 'mcp-session-id': 'old' }, body: LIST_TOOLS })).status).toBe(200);
  });
});

describe('bad requests', () => {
  it.each([
    ['broken JSON', '{"jsonrpc":', 400, -32700],
    ['no body', '', 400, -32700],
    ['JSON that is no message', '{"hello":1}', 400, -32700],
    ['a batch of nulls', '[null]', 400, -32700],
    ['an empty batch', '[]', 400, -32600],
    ['over 4 MB', JSON.stringify({ ...LIST_TOOLS, params: { pad: 'x'.repeat(4.1 * 2 ** 20) } }), 413, -32600],
    ['an unknown method', { ...LIST_TOOLS, method: 'constructor' }, 200, -32601],
    ['a call with no name', { ...LIST_TOOLS, method: 'tools/call', params: {} }, 200, -32602],
    ['an unknown tool', { ...LIST_TOOLS, method: 'tools/call', params: { name: 'find_lead' } }, 200, -32602],
    ['an unknown log level', { ...LIST_TOOLS, method: 'logging/setLevel', params: { level: 'loud' } }, 200, -32602],
  ])('answers %s with a JSON-RPC error', async (_, body, status, code) => {
    expect(await send(server, { body })).toMatchObject({ status, jsonrpc: '2.0', error: { code } });
  });

  it('answers a batch of one with a list', async () => {
    const body = JSON.stringify([{ jsonrpc: '2.0', id: 1, method: 'ping' }]);
    const headers = { 'content-type': 'application/json', accept: 'application/json' };
    const response = await server.fetch('/mcp', { method: 'POST', headers, body });
    expect(await response.json()).toEqual([{ jsonrpc: '2.0', id: 1, result: {} }]);
  });

  it('refuses an unknown protocol version on a notification too', async () => {
    const body = { jsonrpc: '2.0', method: 'notifications/initialized' };
    expect((await send(server, { body, headers: { 'mcp-protocol-version': '2020-01-01' } })).status).toBe(400);
  });

  it('answers an unknown route in JSON', async () => {
    expect(await send(server, { method: 'GET', path: '/sse' })).toMatchObject({ status: 404, code: 'NOT_FOUND' });
  });
});

describe('URL options', () => {
  it('offers the chosen tools and the job tools, and refuses the rest', async () => {
    const { client } = await server.connect({ query: { tools: 'google_maps_search' } });
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names.sort()).toEqual(['cancel_job', 'export_results', 'get_results', 'google_maps_search', 'list_jobs']);
    await expect(client.callTool({ name: 'yelp_search' })).rejects.toThrow(/tools option/);
  });

  it('does not run a tool that was left out as a saved search', async () => {
    const search = { project: 'p', name: 'pizza' };
    await server.call('save_search', { ...search, tool: 'website_contacts', arguments: { domains: ['a.example'] } });
    const { call } = await server.connect({ query: { tools: 'save_search,run_saved_search' } });
    expect((await call('run_saved_search', { ...search, dryRun: true })).error?.message).toMatch(/left out/);
  });

  it.each([
    ['wait=241', /wait .* 0 to 240/],
    ['wait=', /wait .* 0 to 240/],
    ['wait=1&wait=2', /wait/],
    ['replyKb=3', /replyKb .* 4 to 100/],
    ['maxJobUsd=-1', /maxJobUsd .* dollars/],
    ['maxJobUSD=1', /nearest is maxJobUsd/],
    ['tools=google_map_search', /nearest .* is google_maps_search/],
    ['session=off', /session .* "none"/],
  ])('refuses ?%s', async (query, message) => {
    const { status, error } = await send(server, { path: `/mcp?${query}`, body: INITIALIZE });
    expect(status).toBe(400);
    expect(error.message).toMatch(message);
  });
});

describe('browsers', () => {
  const preflight = (origin) =>
    send(server, {
      method: 'OPTIONS',
      headers: { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'mcp-session-id' },
    });

  it.each(['http://localhost:6274', 'https://app.example'])('lets %s in, and read the session ID', async (origin) => {
    const asked = await preflight(origin);
    expect(asked).toMatchObject({
      status: 204,
      headers: { 'access-control-allow-origin': origin, 'access-control-allow-headers': 'mcp-session-id' },
    });
    const { status, headers } = await send(server, { headers: { origin }, body: INITIALIZE });
    expect([status, headers['access-control-allow-origin']]).toEqual([200, origin]);
    expect(headers['access-control-expose-headers']).toContain('Mcp-Session-Id');
  });

  it.each(['https://other.example', 'http://localhost.other.example', 'null'])('refuses %s twice', async (origin) => {
    for (const answer of [await preflight(origin), await send(server, { headers: { origin }, body: INITIALIZE })]) {
      expect(answer.status).toBe(403);
      expect(answer.error.message).toContain('LEADLINE_ALLOWED_ORIGINS');
      expect(answer.headers['access-control-allow-origin']).toBeUndefined();
    }
  });

  it('refuses a foreign Host', async () => {
    const { status, error } = await send(server, { headers: { host: 'other.example' }, body: INITIALIZE });
    expect(status).toBe(403);
    expect(error.message).toContain('LEADLINE_ALLOWED_HOSTS');
  });
});

it('lets a stateless client cache the lists, but no reading', async () => {
  const { client } = await server.connect({ transport: 'stateless' });
  expect(await client.listTools()).toMatchObject({ ttlMs: 3_600_000, cacheScope: 'private' });
  expect(await client.readResource({ uri: 'leadline://guide' })).toMatchObject({ ttlMs: 0 });
});

it('says which tools reach beyond the store', async () => {
  const { tools } = await server.client.listTools();
  const reaches = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.openWorldHint]));
  expect(reaches).toMatchObject({ list_leads: false, delete_leads: false, search_actors: true, yelp_search: true });
});

it("keeps the tools' names, descriptions and input schemas, which a model reads on every turn, under 22 KB", async () => {
  const { tools } = await server.client.listTools();
  const read = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(Buffer.byteLength(JSON.stringify(read))).toBeLessThan(22_000);
});

it("goes on with a session after a restart, but not with another data directory's", async () => {
  const headers = await newSession(server);
  await server.restart();
  expect((await send(server, { headers, body: LIST_TOOLS })).status).toBe(200);
  await server.restart({ env: { LEADLINE_DATA_DIR: temporaryFolder() } });
  expect((await send(server, { headers, body: LIST_TOOLS })).status).toBe(404);
});
