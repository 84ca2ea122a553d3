import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { TestClock } from '../support/clock-control.js';
import { startServer, type TestServer } from '../support/server.js';
import { siteFarm } from '../support/sites.js';

const sites = siteFarm();
let server: TestServer;
beforeAll(async () => {
  server = await startServer({ env: { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' } });
});
afterAll(() => Promise.all([server.close(), sites.close()]));

const refresh = (to: string) => `<meta http-equiv="refresh" content="0; url=${to}"><p>Redirecting</p>`;
const card = (name, price) => `<div class="plan"><h3>${name}</h3><p>$${price} / month</p><a href="/buy">Buy</a></div>`;
const PRICING = `<h1>Pricing</h1><section>${card('Starter', 9)}${card('Pro', 29)}</section>`;
const markdownOf = async (url) => (await server.callAll('web_page_markdown', { urls: [url] })).items;

it('reads a frameset as its frames in order, and says when one is missing', async () => {
  const site = await sites.serve({
    '/': '<frameset><frame src="top.html"><frame src="gone.html"><frame src="main.html"></frameset>',
    '/top.html': '<h1>Oak Joinery</h1>',
    '/main.html': '<p>Stairs and doors since 1980.</p>',
  });
  const { items, notes } = await server.callAll('web_page_markdown', { urls: [site.url] });
  expect(items).toEqual([
    expect.objectContaining({ url: site.url, markdown: expect.stringContaining('Oak Joinery') }),
    expect.objectContaining({ url: site.url, markdown: expect.stringContaining('Stairs and doors') }),
  ]);
  expect(notes.join()).toMatch(/frame that could not be read/);
});

it('follows a meta refresh on the same site only, and not for ever', async () => {
  const other = await sites.serve({ '/': '<p>Somebody else</p>' });
  const site = await sites.serve({
    '/': refresh('/en/'),
    '/en/': '<p>Welcome to the bakery.</p>',
    '/away': refresh(other.url),
    '/ping': refresh('/pong'),
    '/pong': refresh('/ping'),
  });
  expect(await markdownOf(site.url)).toEqual([{ url: site.url, markdown: expect.stringContaining('the bakery') }]);
  await markdownOf(`${site.url}/away`);
  expect(other.requests).toEqual([]);
  await markdownOf(`${site.url}/ping`);
  expect(site.pages().filter((path) => /ping|pong/.test(path))).toHaveLength(3);
});

it('finds plans behind a meta refresh, and forgets them when nobody has asked for 400 days', async () => {
  const site = await sites.serve({ '/': refresh('/pricing'), '/pricing': PRICING });
  const { items } = await server.callAll('saas_pricing', { urls: [site.url] });
  expect(items.map(({ plan }) => plan)).toEqual(['Starter', 'Pro']);

  const store = openSqliteStore(server.dataDir);
  const stored = () => store.list('pricing.', { limit: 10 });
  expect(await stored()).toHaveLength(1);
  const clock = new TestClock();
  clock.advance({ days: 401 });
  await server.restart({ env: clock.env() });
  await server.call('list_jobs');
  await vi.waitFor(async () => expect(await stored()).toEqual([]), { timeout: 10_000 });
});
