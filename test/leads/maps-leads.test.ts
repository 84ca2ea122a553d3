import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { MAPS, names, notesOf, page, place, range, startWorld } from './world.js';

let world: Awaited<ReturnType<typeof startWorld>>;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world.close());
beforeEach(() => world.apify.reset());

let searches = 0;
const call = (tool, args) => world.server.callAll(tool, args);
const leads = (args) => call('google_maps_leads', { searchQueries: [`dentists ${++searches}`], ...args });
const finding = (items, args = {}) => {
  world.apify.nextRun({ items });
  return leads(args);
};
const byLocation = (scripts) => {
  world.apify.actor(MAPS).script = (input) => scripts[input.locationQuery];
};
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

describe('google_maps_leads', () => {
  it('merges duplicates, unwraps redirects, marks closed places and says how each site was read', async () => {
    const [first, second] = [await world.siteWith('hello@first.example'), await world.siteWith()];
    const reply = await finding(
      [
        place(1, { website: `/url?q=${first.url}/&opi=1` }),
        place(2, { website: `${second.url}/`, permanentlyClosed: true }),
        place(1, { website: first.url }),
        place(3, { website: 'coming soon' }),
        place(4),
      ],
      { includeClosed: true },
    );
    expect(reply.status).toBe('done');
    expect(reply.funnel).toEqual({ found: 5, duplicates: 1, known: 0, suppressed: 0, withWebsite: 3, withEmail: 1 });
    expect(reply.items).toMatchObject([
      {
        website: `${first.url}/`,
        emails: ['hello@first.example'],
        contactPage: `${first.url}/`,
        phone: '+15122000001',
      },
      { website: `${second.url}/`, closed: 'permanently', siteStatus: 'none' },
      { name: 'Practice 3', siteStatus: 'invalid' },
      { name: 'Practice 4' },
    ]);
    expect(first.pages().filter((path) => path === '/')).toHaveLength(1);
    expect(world.apify.runs.at(-1).input).toMatchObject({ maxCrawledPlacesPerSearch: 50 });
    expect(world.apify.runs.at(-1).input.scrapeContacts).toBeFalsy();
    expect(reply.next).toBe(`export_results {"jobId":"${reply.jobId}"}`);
  });

  it('treats the default maxResults and the letter case of a project as the same call', async () => {
    const first = await finding([place(1)], { searchQueries: ['vets'], project: 'Vets' });
    const again = await leads({ searchQueries: ['vets'], maxResults: 50, project: 'vets' });
    expect(again).toMatchObject({ jobId: first.jobId, reused: true, total: 1 });
  });

  it('fills a deleted project again from what was bought, without a second run', async () => {
    const search = { searchQueries: ['florists'], project: 'florists' };
    const first = await finding([place(1), place(2)], search);
    const runs = world.apify.runs.length;
    await call('delete_leads', { project: 'florists', confirm: true });
    expect(await leads(search)).toMatchObject({ status: 'done', cost: { scraperUsd: 0 } });
    expect(names(await call('list_leads', { project: 'florists' }))).toEqual(names(first));
    expect(world.apify.runs).toHaveLength(runs);

    await call('delete_leads', { project: 'florists', where: 'name=Practice 1' });
    await leads(search);
    expect(names(await call('list_leads', { project: 'florists' }))).toEqual(['Practice 2']);
  });

  it('calls a business new only if the project never held it, whatever last week found', async () => {
    const site = await world.siteWith('desk@one.example');
    const one = place(1, { website: site.url });
    const project = 'weekly';
    expect(names(await finding([one, place(2)], { project }))).toEqual(['Practice 1', 'Practice 2']);
    expect(names(await finding([place(2), place(3)], { project }))).toEqual(['Practice 3']);
    const requests = site.requests.length;
    const third = await finding([one, place(3), place(4)], { project });
    expect(names(third)).toEqual(['Practice 4']);
    expect(third.funnel).toMatchObject({ found: 3, known: 2 });
    expect(notesOf(third)).toMatch(/bills for those too/);
    expect(notesOf(third)).not.toMatch(/Other locations/);
    expect(site.requests).toHaveLength(requests);

    const fourth = await finding([one, place(4)], { project });
    expect(fourth.status).toBe('empty');
    expect(notesOf(fourth)).toMatch(/Other locations/);
  });

  it("keeps a chain's branches apart, each with its own page's address or else the head office's", async () => {
    const chain = await world.serve({
      '/': page('office@chain.example'),
      '/austin': page('austin@chain.example'),
      '/dallas': page('dallas@chain.example'),
      '*': page(),
    });
    const branches = ['austin', 'dallas', 'waco', 'tyler'].map((city, index) =>
      place(index, { website: `${chain.url}/${city}`, phoneUnformatted: '+18002000000' }),
    );
    const reply = await finding(branches, { project: 'chain' });
    expect(reply.items.map((row) => row.emails[0].split('@')[0])).toEqual(['austin', 'dallas', 'office', 'office']);
    expect(reply.items.slice(1).flatMap((row) => row.emails)).not.toContain('austin@chain.example');
    expect(chain.pages().filter((path) => path === '/')).toHaveLength(1);
  });

  it('keeps what a filter dropped readable, and does not make it known', async () => {
    const site = await world.siteWith('desk@kept.example');
    const items = [place(1, { website: site.url }), place(2)];
    const reply = await finding(items, { project: 'filtered', onlyWithEmail: true });
    expect(names(reply)).toEqual(['Practice 1']);
    expect(reply.funnel).toMatchObject({ found: 2, filteredOut: 1 });
    const raw = await call('get_results', { jobId: reply.jobId, raw: true });
    expect(raw.items.map((item) => item.title)).toEqual(['Practice 1', 'Practice 2']);
    expect(names(await finding(items, { project: 'filtered' }))).toEqual(['Practice 2']);
  });

  it('reads sites while the run is going, and on cancellation holds just the leads that it shows', async () => {
    const site = await world.siteWith('early@bird.example');
    world.apify.nextRun({ items: [place(1, { website: site.url }), place(2)], hold: true, rowsWhileHeld: 1 });
    const hurried = await world.server.connect({ query: { wait: 0 } });
    const { jobId } = await hurried.call('google_maps_leads', { searchQueries: ['early'], project: 'early' });
    await until(() => expect(site.pages()).toContain('/'));
    expect(world.apify.runs.at(-1).isFinished).toBe(false);
    await world.server.call('cancel_job', { jobId });
    const reply = await call('get_results', { jobId });
    expect(reply.status).toBe('cancelled');
    expect(names(reply)).toEqual(['Practice 1']);
    expect(names(await call('list_leads', { project: 'early' }))).toEqual(['Practice 1']);
  });

  it('returns the places of a run that failed as partial', async () => {
    world.apify.nextRun({ items: [place(1)], status: 'TIMED-OUT' });
    expect(await leads({})).toMatchObject({ status: 'partial', total: 1 });
  });

  it('refuses more places than a job may hold before it spends', async () => {
    const runs = world.apify.runs.length;
    const reply = await leads({ locations: range(0, 41).map((number) => `Town ${number}`), maxResults: 500 });
    expect(reply.error.message).toMatch(/20500 places.*20000/);
    expect(world.apify.runs).toHaveLength(runs);
  });

  it('costs $4 for 1,000 leads with contacts', async () => {
    const site = await world.siteWith('desk@thousand.example');
    const town = (from) => ({ items: range(from, from + 500).map((number) => place(number, { website: site.url })) });
    byLocation({ Austin: town(0), Dallas: town(500) });
    const before = world.apify.spentUsd;
    const reply = await world.server.call('google_maps_leads', {
      searchQueries: ['thousand'],
      locations: ['Austin', 'Dallas'],
      maxResults: 500,
    });
    expect(reply).toMatchObject({ status: 'done', total: 1000, funnel: { withEmail: 1000 } });
    expect(world.apify.spentUsd - before).toBeCloseTo(4, 3);
    expect(reply.cost.scraperUsd).toBeCloseTo(4, 3);
  });
});

describe('targetLeads', () => {
  const locations = ['Austin', 'Dallas'];
  const places = (from, to) => range(from, to).map((number) => place(number));
  const held = (from, shown) => ({ items: places(from, from + 30), hold: true, rowsWhileHeld: shown });
  const fromDallas = (reply) => reply.items.filter((row) => Number(row.placeId.slice(6)) >= 100).length;

  it('stops its runs at the target, spread evenly, and the surplus does not become known', async () => {
    byLocation({ Austin: held(0, 14), Dallas: held(100, 11) });
    const reply = await leads({ locations, targetLeads: 20, project: 'target' });
    expect(reply).toMatchObject({ status: 'done', total: 20, funnel: { found: 25, beyondTarget: 5 } });
    expect(fromDallas(reply)).toBe(10);
    expect(reply.notes[0]).toBe('Stopped at the target of 20 leads.');
    expect(world.apify.runs.slice(-2).map((run) => run.status)).toEqual(['ABORTED', 'ABORTED']);
    expect((await call('list_leads', { project: 'target' })).total).toBe(20);
  });

  it('lets one location make up for another, also when the queries name them', async () => {
    byLocation({ Austin: held(0, 18), Dallas: { items: places(100, 103) } });
    const reply = await leads({ searchQueries: ['spas in Austin', 'spas in Dallas'], targetLeads: 20 });
    expect([reply.total, fromDallas(reply)]).toEqual([20, 3]);
  });

  it('stops a location that yields little once the target is in hand', async () => {
    const repeats = range(0, 80).map((index) => place(100 + (index % 2)));
    byLocation({ Austin: held(0, 22), Dallas: { items: repeats, hold: true, rowsWhileHeld: 40 } });
    const reply = await leads({ locations, targetLeads: 20 });
    expect([reply.status, reply.total, fromDallas(reply), reply.funnel.found]).toEqual(['done', 20, 2, 62]);
  });

  it('stops buying once the places whose sites are still unread will meet the target', async () => {
    const branchPage = (request) => page(`desk${request.url.replace(/\W/g, '')}@branches.example`);
    const html = { 'content-type': 'text/html' };
    const quick = await world.serve({
      '*': (request, response) => response.writeHead(200, html).end(branchPage(request)),
    });
    const runs = world.apify.runs.length;
    const isStopped = () => world.apify.runs[runs]?.status === 'ABORTED';
    const slow = await world.serve({
      '*': async (request, response) => {
        while (request.url !== '/robots.txt' && !isStopped() && !response.destroyed) await sleep(20);
        response.writeHead(200, html).end(branchPage(request));
      },
    });
    const items = range(0, 600).map((number) =>
      place(number, { website: `${(number < 40 ? quick : slow).url}/${number}` }),
    );
    world.apify.nextRun({ items, hold: true, rowsWhileHeld: 340 });
    const search = { searchQueries: ['backlog'], locations: ['Waco'], targetLeads: 100, onlyWithEmail: true };
    const pending = call('google_maps_leads', search);
    await until(() => expect(isStopped()).toBe(true));
    expect(await pending).toMatchObject({ status: 'done', total: 100, funnel: { found: 340 } });
  });

  it('shows what it has bought while it runs, and the most that it can cost', async () => {
    byLocation({ Austin: held(0, 1), Dallas: held(100, 1) });
    const search = { searchQueries: ['pending'], locations, targetLeads: 200, onlyWithEmail: true };
    const estimate = await call('google_maps_leads', { ...search, dryRun: true });
    const runs = world.apify.runs.length;
    const hurried = await world.server.connect({ query: { wait: 0 } });
    const { jobId } = await hurried.call('google_maps_leads', search);
    await until(() => expect(world.apify.runs).toHaveLength(runs + 2));
    const costOf = async () => (await hurried.call('get_results', { jobId })).cost;
    await until(async () => expect((await costOf()).scraperUsd).toBeCloseTo(0.008, 3));
    expect(await costOf()).toMatchObject({ maxUsd: estimate.cost.maxUsd, provisional: true });
    await world.server.call('cancel_job', { jobId });
  });

  it('pays again for the places that the project holds only when asked, at the price that it named', async () => {
    const search = { searchQueries: ['gyms'], locations: ['Waco'], project: 'gyms' };
    await leads({ ...search, maxResults: 80 });
    const runs = world.apify.runs.length;
    const more = await leads({ ...search, targetLeads: 10 });
    expect([more.status, world.apify.runs.length]).toEqual(['empty', runs]);
    expect(notesOf(more)).toMatch(/fresh: true does it, for about \$0\.36/);
    const fresh = await call('google_maps_leads', JSON.parse(more.next.replace('google_maps_leads ', '')));
    expect(fresh).toMatchObject({ total: 10, funnel: { known: 80 } });
  });

  it('says when the places ran out', async () => {
    const reply = await finding(places(0, 4), { targetLeads: 20 });
    expect(reply).toMatchObject({ status: 'done', total: 4 });
    expect(reply.notes[0]).toMatch(/^Stopped at the last place, with 4 of 20/);
  });

  it('says when the budget ran out, and stays within it', async () => {
    const site = await world.siteWith('only@one.example');
    const items = [place(0, { website: site.url }), ...places(1, 400)];
    const reply = await finding(items, { targetLeads: 50, onlyWithEmail: true, maxCostUsd: 0.6 });
    expect(reply).toMatchObject({ status: 'partial', total: 1 });
    expect(notesOf(reply)).toMatch(/Stopped at the budget, with 1 of 50/);
    expect(world.apify.runs.at(-1).costUsd).toBeLessThanOrEqual(0.6);
  });
});
