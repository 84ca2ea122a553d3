import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { MAPS, names, page, place, range, startWorld } from './world.js';

let world: Awaited<ReturnType<typeof startWorld>>;
let other: typeof world.server;
beforeAll(async () => {
  world = await startWorld({ standby: true });
  other = await world.another();
});
afterAll(() => world.close());

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

describe('two Standby runs', () => {
  it('add to one project at once, lose nothing, and never both call a business new', async () => {
    // Both have found every business unknown before the site lets either of them go on.
    const waiting = [];
    const gate = await world.serve({ '/': (_request, response) => waiting.push(response) });
    const from = { east: 0, west: 20 };
    world.apify.actor(MAPS).script = ({ searchStringsArray: [query] }) => ({
      items: range(from[query], from[query] + 40).map((number) => place(number, { website: gate.url })),
    });
    const replies = Promise.all([
      world.server.callAll('google_maps_leads', { searchQueries: ['east'], project: 'both' }),
      other.callAll('google_maps_leads', { searchQueries: ['west'], project: 'Both' }),
    ]);
    await until(() => expect(waiting).toHaveLength(2));
    for (const response of waiting) response.writeHead(200, { 'content-type': 'text/html' }).end(page());
    const [east, west] = await replies;
    const everyone = range(0, 60).map((number) => `Practice ${number}`);
    expect([...names(east), ...names(west)].sort()).toEqual(everyone.sort());
    expect(east.funnel.known + west.funnel.known).toBe(20);
    expect(names(await other.callAll('list_leads', { project: 'both' })).sort()).toEqual(everyone);
  });

  it('shows every lead that a job made known, though its process died just after adding them', async () => {
    const site = await world.siteWith('desk@survivor.example');
    world.apify.nextRun({ items: [place(1, { website: site.url }), place(2)] });
    const storingRows = /^PUT \/key-value-stores\/.*\/records\/.*\.rows\.leads\./;
    world.apify.inject(storingRows, { hang: true });
    world.apify.requests.length = 0;
    const runs = world.apify.runs.length;
    const hurried = await world.server.connect({ query: { wait: 0 } });
    const { jobId } = await hurried.call('google_maps_leads', { searchQueries: ['doomed'], project: 'doomed' });
    await until(() => expect(world.apify.requestsTo(storingRows)).toHaveLength(1));
    await world.server.kill();
    const known = await other.callAll('list_leads', { project: 'doomed' });
    expect(known.total).toBe(2);

    const requests = site.requests.length;
    const reply = await other.callAll('get_results', { jobId });
    expect(reply).toMatchObject({ status: 'done', items: known.items, funnel: { known: 0, withEmail: 1 } });
    expect((await other.callAll('list_leads', { project: 'doomed' })).total).toBe(2);
    expect([world.apify.runs.length, site.requests.length]).toEqual([runs + 1, requests]);
  });
});
