import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findTool, TOOLS } from '../../src/tools/catalogue.js';
import { place, startWorld } from '../leads/world.js';
import { startServer } from '../support/server.js';

const NAME = '<b>"R&D"</b> 50%/x';
const PAGE = `/projects/${encodeURIComponent(NAME)}`;
const STANDBY_URL = 'https://someone--leadline.apify.actor';

let world, server;
beforeAll(async () => {
  world = await startWorld({ standby: true, env: { ACTOR_STANDBY_URL: STANDBY_URL } });
  ({ server } = world);
  const search = { tool: 'google_maps_leads', arguments: { searchQueries: ['vets'] } };
  await server.call('save_search', { project: NAME, name: 'weekly', ...search });
});
afterAll(() => world.close());

const textOf = async (response) => (await response).text();
const post = (tool, args, headers = {}) =>
  server.fetch(`${PAGE}/tools/${tool}`, { method: 'POST', body: JSON.stringify(args), headers });

it.each(['/', PAGE])(
  '%s runs only its own inline code, and cannot be framed, cached or referred from',
  async (path) => {
    const response = await server.fetch(path);
    const html = await response.text();
    const hash = (tag) =>
      createHash('sha256')
        .update(new RegExp(`<${tag}>(.*)</${tag}>`, 's').exec(html)[1])
        .digest('base64');
    expect(response.headers.get('content-security-policy').split('; ')).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        `script-src 'sha256-${hash('script')}'`,
        `style-src 'sha256-${hash('style')}'`,
        "frame-ancestors 'none'",
      ]),
    );
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-store',
    });
    expect(html.includes('&lt;b&gt;&quot;R&amp;D&quot;&lt;/b&gt; 50%/x')).toBe(path === PAGE);
    expect(html).not.toContain(NAME);
    expect(html).not.toContain(server.platformRun.env.APIFY_TOKEN);
  },
);

describe('the landing page', () => {
  it("gives the deployment's URL, every tool, and install links that hold no token", async () => {
    const html = await textOf(server.fetch('/'));
    const url = `${STANDBY_URL}/mcp`;
    for (const text of [url, ...TOOLS.map(({ name }) => name)]) expect(html).toContain(`<code>${text}</code>`);
    const linked = (pattern) => decodeURIComponent(pattern.exec(html)[1]);
    expect(JSON.parse(atob(linked(/"cursor:[^"]+config=([^"]+)/)))).toEqual({
      url,
      headers: { Authorization: 'Bearer YOUR_APIFY_TOKEN' },
    });
    expect(JSON.parse(linked(/"vscode:mcp\/install\?([^"]+)/))).toMatchObject({
      type: 'http',
      url,
      inputs: [{ password: true }],
    });
  });

  it('shows the search and the budget to the owner alone', async () => {
    expect(await textOf(server.fetch('/'))).toMatch(/id="finder".*Budget/s);
    for (const headers of [{}, { 'X-Apify-User-ID': 'someoneElse' }]) {
      const html = await textOf(fetch(server.url, { headers }));
      expect(html).toContain('Connect your assistant');
      expect(html).not.toMatch(/id="finder"|Budget/);
    }
  });

  it("says that no token is set, and keeps a proxy's path in its links", async () => {
    const bare = await startServer({ env: { LEADLINE_PUBLIC_URL: 'http://localhost:8080/leads/' } });
    const [landing, project] = await Promise.all(['/', PAGE].map((path) => textOf(bare.fetch(path))));
    await bare.close();
    expect(landing).toContain('Not set');
    expect(landing).toContain('<code>http://localhost:8080/leads/mcp</code>');
    expect(landing).not.toContain('YOUR_APIFY_TOKEN');
    expect(project).toContain('data-root="/leads"');
  });
});

describe("the pages' calls", () => {
  it.each([
    ["a stranger's plot", () => fetch(`${server.url}${PAGE}/plot`, { method: 'POST', body: '{}' }), 401],
    ['another user', () => server.fetch(PAGE, { headers: { 'X-Apify-User-ID': 'someoneElse' } }), 403],
    ["a stranger's call", () => fetch(`${server.url}/page/tools/list_leads`, { method: 'POST', body: '{}' }), 401],
    ['another site', () => post('run_saved_search', { name: 'weekly' }, { Origin: 'https://other.example' }), 403],
    ['a sibling site', () => post('run_saved_search', { name: 'weekly' }, { 'Sec-Fetch-Site': 'same-site' }), 403],
    ['a GET', () => server.fetch('/page/tools/run_saved_search?name=weekly'), 404],
    ['a tool that deletes', () => post('delete_leads', { confirm: true }), 404],
    ['a tool that fetches a link', () => post('import_leads', {}), 404],
    ['another project', () => post('list_leads', { project: 'other' }), 400],
    ['arguments that are a list', () => post('list_leads', []), 400],
    ['a name that is too long', () => server.fetch(`/projects/${'x'.repeat(101)}`), 400],
  ])('refuse %s', async (_, request, status) => {
    const response = await request();
    expect([response.status, await response.json()]).toMatchObject([status, { message: expect.any(String) }]);
    expect(world.apify.runs).toEqual([]);
  });

  it('leave out the tools that the tools option does', async () => {
    expect(await (await post('run_saved_search?tools=find_leads', { name: 'weekly' })).json()).toMatchObject({
      error: { code: 'unknown_tool' },
    });
  });

  it("run the project's saved search, for one fee", async () => {
    world.apify.nextRun({ items: [place(1), place(2)] });
    const { jobId } = await (await post('run_saved_search', { name: 'weekly' })).json();
    expect(await (await post('get_results', { jobId })).json()).toMatchObject({ status: 'done', total: 2 });
    expect(await (await post('list_leads', { where: ['* contains "practice 2"'] })).json()).toMatchObject({ total: 1 });
    await expect.poll(() => world.apify.charges, { timeout: 30_000 }).toHaveLength(1);
  });
});

it('offers one small self-contained widget, on the tools that give rows', async () => {
  const { tools } = await server.client.listTools();
  const showing = tools.filter((tool) => tool._meta?.ui).map(({ name }) => name);
  const withRows = TOOLS.filter(
    (tool) => tool.effect === 'spends' || ['get_results', 'list_leads'].includes(tool.name),
  );
  expect(showing.map(findTool)).toEqual(withRows);

  const [widget] = (await server.client.readResource({ uri: tools[0]._meta.ui.resourceUri })).contents;
  expect(widget.mimeType).toBe('text/html;profile=mcp-app');
  expect(Buffer.byteLength(widget.text)).toBeLessThan(56_000);
  expect(widget.text).not.toMatch(/\ssrc=|<link|@import|url\(|fetch\(|innerHTML/);
});
