import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type FakeApify, startFakeApify } from '../fake-apify/index.js';
import { startServer, type TestServer } from '../support/server.js';
import { maps } from './wire.js';

let apify: FakeApify;
let server: TestServer;
beforeAll(async () => {
  apify = await startFakeApify();
  server = await startServer({ apify });
  await server.call('import_leads', { project: 'Austin dentists', text: 'name\nBright Smiles' });
});
afterAll(async () => {
  await server.close();
  await apify.close();
});

describe.each(['sessions', 'stateless', 'stdio'] as const)('over %s', (transport) => {
  let client: TestServer['client'];
  let call: TestServer['call'];
  let callAll: TestServer['callAll'];
  let tools = [];
  beforeAll(async () => {
    ({ client, call, callAll } = await server.connect({ transport }));
    // From here on the client checks every reply against its tool's outputSchema.
    ({ tools } = await client.listTools());
  });

  it('teaches the loop, and lists the same tools, none of which spends while marked read-only', async () => {
    expect(client.getInstructions()).toMatch(/running.*get_results.*untrusted/s);
    expect(tools).toEqual((await server.client.listTools()).tools);
    const spending = tools.filter(({ inputSchema }) => inputSchema.properties.maxCostUsd);
    expect(new Set(spending.map(({ annotations }) => annotations.readOnlyHint))).toEqual(new Set([false]));
  });

  it('gives every row once, and the same facts as text', async () => {
    const args = maps(`dentists by ${transport}`, { maxResultsPerQuery: 200 });
    const { items, replies } = await callAll('google_maps_search', args);
    expect(replies.length).toBeGreaterThan(1);
    expect([items.length, new Set(items.map(({ placeId }) => placeId)).size]).toEqual([200, 200]);
    const { content, structuredContent } = await client.callTool({ name: 'google_maps_search', arguments: args });
    expect(structuredContent.reused).toBe(true);
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  });

  it('reports a bad call as a result that the model can read', async () => {
    const result = await client.callTool({ name: 'google_maps_search', arguments: { searchQuery: 'x' } });
    expect(result).toMatchObject({ isError: true, structuredContent: { error: { code: 'invalid_arguments' } } });
    await expect(call('google_map_search')).rejects.toThrow('Did you mean google_maps_search?');
  });

  it('keeps the job of a cancelled call', async () => {
    apify.nextRun({ hold: true });
    const started = apify.runs.length;
    const cancel = new AbortController();
    const params = { name: 'google_maps_search', arguments: maps(`vets by ${transport}`) };
    const options = { signal: cancel.signal };
    const waiting =
      transport === 'stateless' ? client.callTool(params, options) : client.callTool(params, undefined, options);
    const run = await apify.waitForRun(started);
    cancel.abort();
    await expect(waiting).rejects.toThrow();
    run.release();
    expect(await callAll(params.name, params.arguments)).toMatchObject({ status: 'done', total: 25 });
    expect(apify.runs).toHaveLength(started + 1);
  });

  it('reads resources, with the token in _meta first', async () => {
    const { resources } = await client.listResources();
    expect((await client.readResource({ uri: resources[0].uri })).contents[0].text).toContain('get_results');
    const { resourceTemplates } = await client.listResourceTemplates();
    expect(resourceTemplates[0].uriTemplate).toContain(`${apify.url}/v2/datasets/`);
    const uri = `${apify.url}/v2/datasets/${apify.addDataset([{ n: 1 }]).id}/items`;
    expect(JSON.parse((await client.readResource({ uri })).contents[0].text)).toEqual([{ n: 1 }]);
    const refusal = { code: -32602, data: { uri }, message: expect.stringContaining('401') };
    await expect(client.readResource({ uri, _meta: { apifyToken: 'wrong' } })).rejects.toMatchObject(refusal);
    apify.inject('GET /datasets/:id/items', { status: 503 });
    await expect(client.readResource({ uri })).rejects.toMatchObject({ code: -32603, data: { uri } });
  });

  it('fills in prompts that name only real tools', async () => {
    const { prompts } = await client.listPrompts();
    expect(prompts.map(({ name }) => name)).toContain('build_lead_list');
    for (const { name, arguments: declared } of prompts) {
      const args = Object.fromEntries(declared.map((argument) => [argument.name, `my "${argument.name}"`]));
      const { text } = (await client.getPrompt({ name, arguments: args })).messages[0].content;
      for (const value of Object.values(args)) expect(text).toContain(JSON.stringify(value));
      expect(tools.map((tool) => tool.name)).toEqual(expect.arrayContaining(text.match(/\b[a-z]+(_[a-z]+)+\b/g)));
      await expect(client.getPrompt({ name })).rejects.toMatchObject({ code: -32602 });
    }
  });

  it("completes a prompt's arguments, and the owner's projects", async () => {
    const ref = { type: 'ref/prompt', name: 'build_lead_list' };
    const complete = async (name, value) =>
      (await client.complete({ ref, argument: { name, value } })).completion.values;
    expect(await complete('business', 'Plumb')).toEqual(['plumbers']);
    expect(await complete('project', 'aus')).toEqual(['Austin dentists']);
    expect(await complete('location', '')).toEqual([]);
  });
});
