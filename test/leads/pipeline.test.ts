import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { noContacts } from '../../src/crawler/contacts/contacts.js';
import { enrichProject } from '../../src/pipelines/leads/enrichment.js';
import { type FakeOverture, madeUpPlaces, startFakeOverture, TOWNS } from '../places/fake-overture/index.js';
import { serveDns } from '../support/dns.js';
import { hang } from '../support/sites.js';
import { jobOn } from './memory-job.js';
import { importedRows, importInto, sharedStore } from './stores.js';
import { names, notesOf, page, place, range, startWorld } from './world.js';

let overture: FakeOverture;
let dns: Awaited<ReturnType<typeof serveDns>>;
let world: Awaited<ReturnType<typeof startWorld>>;
beforeAll(async () => {
  [overture, dns] = await Promise.all([startFakeOverture(madeUpPlaces(1)), serveDns({ 'dead.example': 'null-mx' })]);
  world = await startWorld({ env: { ...overture.env, LEADLINE_DNS_SERVER: dns.address } });
});
afterAll(() => Promise.all([world.close(), overture.close(), dns.close()]));

const DENTISTS = { searchQueries: ['dentists'], locations: ['Austin, TX'], fresh: true };
const call = (tool, args) => world.server.callAll(tool, args);
const hurriedCall = async (tool, args) => (await world.server.connect({ query: { wait: 0 } })).call(tool, args);
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
/** Each of `changes` makes one dentist, the most confident first. */
const publish = (changes) => overture.publish(madeUpPlaces(changes.length, (index) => changes[index]));
const among = (changes, args = {}) => {
  publish(changes);
  return call('find_leads', { ...DENTISTS, ...args });
};
const onMaps = (items, args = {}) => {
  world.apify.nextRun({ items });
  return call('google_maps_leads', { ...DENTISTS, ...args });
};
async function exported(args) {
  const { url } = await call('export_results', { ...args, format: 'json' });
  return (await fetch(url)).json();
}
const reasons = async ({ jobId }) => (await exported({ jobId, all: true })).map(({ name, leftOut }) => [name, leftOut]);

describe('a lead', () => {
  it('has what its site says before what the data holds, or the data alone without readSites', async () => {
    const site = await world.serve({
      '/': `<meta name="description" content="Gentle family dentistry in South Austin.">${page('new@oak.example')}
        <p>Dr. Maria Lopez, Owner</p><a href="tel:+15124720134">Call</a>`,
    });
    const listing = { websites: [`${site.url}/?utm_source=gmb`], emails: ['old@oak.example'], phones: ['5124720199'] };
    const [unread] = (await among([listing], { readSites: false })).items;
    expect(unread).toMatchObject({ website: `${site.url}/`, emails: ['old@oak.example'], emailCheck: 'ok' });
    expect(site.requests).toEqual([]);
    expect((await among([listing])).items).toMatchObject([
      {
        emails: ['new@oak.example', 'old@oak.example'],
        phone: '+15124720134',
        otherPhones: ['+15124720199'],
        contactName: expect.stringContaining('Maria Lopez'),
        contactRole: 'Owner',
        about: 'Gentle family dentistry in South Austin.',
        siteIssues: expect.arrayContaining(['not-mobile']),
      },
    ]);
  });

  it("has no broker's or designer's address, from its site or from the data", async () => {
    const parked = await world.serve({ '/': `<h1>This domain is for sale</h1>${page('sales@sedo.com')}` });
    const credited = await world.serve({
      '/': `${page('desk@elm.example')}<footer>Site by <a href="mailto:tom@kestrel.example">tom@kestrel.example</a></footer>`,
    });
    const { items } = await among([
      { websites: [parked.url], emails: ['offers@hugedomains.com'] },
      { websites: [credited.url], emails: ['tom@kestrel.example'] },
    ]);
    expect(items[0]).toMatchObject({ siteStatus: 'parked', siteIssues: ['parked'] });
    expect(items.map(({ emails }) => emails)).toEqual([undefined, ['desk@elm.example']]);
  });

  it("from Maps has its address in parts, a clean website, and its site's phone by its own country", async () => {
    const site = await world.serve({ '/': '<html lang="en-US"><p>Call us on 0113 496 0123</p></html>' });
    const leeds = { street: '1 Park Row', city: 'Leeds', postalCode: 'LS1 5AB', countryCode: 'GB' };
    const location = { lat: 53.8, lng: -1.55 };
    const website = `${site.url}/?utm_source=gmb`;
    const { jobId } = await onMaps([place(1, { ...leeds, location, website, phoneUnformatted: undefined })]);
    expect(await exported({ jobId })).toMatchObject([
      { source: 'maps', city: 'Leeds', country: 'GB', latitude: 53.8, website: `${site.url}/`, phone: '+441134960123' },
    ]);
  });

  it('loses a person who is on the do-not-contact list, in every tool', async () => {
    const site = await world.serve({
      '/': `<p>Ruth Okafor, Owner: <a href="mailto:ruth@ash.example">ruth@ash.example</a></p>${page('info@ash.example')}`,
    });
    const [lead, row] = [
      await among([{ websites: [site.url], emails: [] }]),
      await call('website_contacts', { domains: [site.url] }),
    ];
    expect([lead.items[0].contactName, row.items[0].contactName]).toEqual(['Ruth Okafor', 'Ruth Okafor']);
    await call('import_leads', { text: 'Email\nruth@ash.example', suppress: true });
    for (const { jobId } of [lead, row]) {
      const rows = await exported({ jobId });
      expect(rows).toMatchObject([{ emails: ['info@ash.example'] }]);
      expect(JSON.stringify(rows)).not.toMatch(/ruth/i);
    }
  });
});

describe('a search', () => {
  it("merges one practice's listings, which keep each other's contacts, and not a chain's branches", async () => {
    const here = { latitude: 30.27, longitude: -97.74 };
    const phones = ['+15124720001'];
    const reply = await among(
      [
        { name: 'Oak Dental', ...here, phones, emails: [] },
        { name: 'Dr. Oak', ...here, phones: [...phones, '+15124720002'], emails: ['dr@oak.example'] },
        { name: 'Oak North', latitude: 30.3, longitude: -97.74, phones },
      ],
      { onlyWithEmail: true },
    );
    expect(reply.items).toMatchObject([
      { name: 'Oak Dental', emails: ['dr@oak.example'], otherPhones: ['+15124720002'] },
      { name: 'Oak North' },
    ]);
  });

  it('with onlyWithEmail gives open businesses with distinct, working addresses, and says why of the rest', async () => {
    const listings = [
      { name: 'First', emails: ['desk@dead.example', 'desk@one.example'] },
      { name: 'Shut', status: 'permanently_closed' },
      { name: 'Same', emails: ['desk@one.example'] },
      { name: 'Dead', emails: ['desk@dead.example'] },
      { name: 'Second' },
      { name: 'Third' },
    ];
    const search = { onlyWithEmail: true, targetLeads: 2, project: 'mailable' };
    const reply = await among(listings, search);
    expect(reply.funnel).toEqual({
      found: 5,
      duplicates: 0,
      known: 0,
      suppressed: 0,
      closed: 1,
      filteredOut: 2,
      withWebsite: 0,
      withEmail: 2,
    });
    expect(reply.items[0].emails).toEqual(['desk@one.example']);
    expect(await reasons(reply)).toEqual([
      ['First', undefined],
      ['Second', undefined],
      ['Shut', 'closed'],
      ['Same', 'sameEmail'],
      ['Dead', 'noEmail'],
    ]);
    expect(names(await call('find_leads', { ...DENTISTS, ...search }))).toEqual(['Third']);
    expect((await call('find_leads', { ...DENTISTS, includeClosed: true })).items).toMatchObject([
      { emailCheck: 'ok' },
      { closed: 'permanently' },
      {},
      { emailCheck: 'no-mail-server' },
      {},
      {},
    ]);
  });

  it('exports no listing of a business that is suppressed under one of them', async () => {
    const practice = { latitude: 30.27, longitude: -97.74, emails: ['desk@twin.example'] };
    await call('import_leads', { text: 'Phone\n+1 512 472 7002', suppress: true });
    const twins = range(1, 4).map((number) => ({ ...practice, phones: [`+1512472700${number}`] }));
    const reply = await among([...twins, { name: 'Other' }]);
    expect(reply.funnel).toMatchObject({ found: 4, suppressed: 1, duplicates: 2 });
    expect(await reasons(reply)).toEqual([['Other', undefined]]);
  });

  it('fills a project again that was deleted, without buying again', async () => {
    const search = { searchQueries: ['vets'], project: 'refilled', fresh: false };
    await onMaps([place(901), place(902)], search);
    const runs = world.apify.runs.length;
    await call('delete_leads', { project: 'refilled', confirm: true });
    await call('google_maps_leads', { ...DENTISTS, ...search });
    expect(names(await call('list_leads', { project: 'refilled' }))).toEqual(['Practice 901', 'Practice 902']);
    expect(world.apify.runs).toHaveLength(runs);
  });

  it('with onlyWithoutWebsite reads no site, and counts a social page as none', async () => {
    const site = await world.siteWith('desk@has.example');
    const listings = [{ websites: [site.url] }, { name: 'Social', websites: ['https://www.facebook.com/oakdental'] }];
    expect(names(await among(listings, { onlyWithoutWebsite: true }))).toEqual(['Social']);
    expect(site.requests).toEqual([]);
  });

  it('gives the next ones when asked again into a project, with their IDs, and joins a call that still runs', async () => {
    overture.publish([...madeUpPlaces(30), ...madeUpPlaces(2, {}, TOWNS.dallas)]);
    const search = {
      searchQueries: ['dentists'],
      locations: ['Austin, TX', 'Dallas, TX'],
      targetLeads: 10,
      project: 'more',
    };
    overture.latencyMs = 100;
    const running = await hurriedCall('find_leads', search);
    const first = await call('find_leads', search);
    overture.latencyMs = 0;
    expect(first.jobId).toBe(running.jobId);
    expect(first.items.filter(({ city }) => city === 'Dallas')).toHaveLength(2);
    const leads = [...first.items, ...(await call('find_leads', search)).items];
    expect(new Set(names({ items: leads })).size).toBe(20);
    const held = (await call('list_leads', { project: 'more' })).items;
    expect(leads.map(({ id, name }) => [id, name])).toEqual(held.map(({ id, name }) => [id, name]));
    expect(leads[0].id).toBeDefined();
  });

  it('adds nothing to the project when one location cannot be read', async () => {
    overture.publish([...madeUpPlaces(5), ...madeUpPlaces(5, {}, TOWNS.boulder)]);
    overture.fault = ({ path }) => (path.endsWith('part-0.parquet') ? 400 : undefined);
    const reply = await call('find_leads', { ...DENTISTS, locations: ['Austin, TX', 'Boulder, CO'], project: 'torn' });
    overture.fault = undefined;
    expect(reply.status).toBe('failed');
    expect((await call('list_leads', { project: 'torn' })).items).toEqual([]);
  });

  it('counts as unread, and exports, the places whose sites a cancellation cut short', async () => {
    const silent = await world.serve({ '/': hang });
    world.apify.nextRun({ items: [place(1, { website: silent.url }), place(2)] });
    const { jobId } = await hurriedCall('google_maps_leads', { ...DENTISTS, onlyWithEmail: true });
    await until(() => expect(silent.pages()).toContain('/'));
    const { funnel } = await world.server.call('cancel_job', { jobId });
    expect(funnel).toMatchObject({ found: 2, unread: 1, filteredOut: 1 });
    expect(await reasons({ jobId })).toEqual([
      ['Practice 1', 'unread'],
      ['Practice 2', 'noEmail'],
    ]);
  });

  it('is carried on by another process, and gives each lead once', async () => {
    const stuck = await world.serve({ '/': hang });
    const quick = await world.serve({ '*': page() });
    publish(range(0, 120).map((number) => ({ websites: [number === 110 ? stuck.url : `${quick.url}/${number}`] })));
    const { jobId } = await hurriedCall('find_leads', { ...DENTISTS, targetLeads: 115, project: 'resumed' });
    await until(() => expect(quick.pages()).toContain('/114'));
    world.apify.clock.advance({ ms: 600_000 });
    await world.server.restart();
    stuck.routes['/'] = page('late@comer.example');
    const reply = await call('get_results', { jobId });
    expect(new Set(names(reply)).size).toBe(115);
    expect(names(await call('list_leads', { project: 'resumed' }))).toEqual(names(reply));
  });

  it.each([
    ['google_maps_search', { searchQueries: ['listed'] }, { title: 'Listed', phoneUnformatted: '+15124729999' }],
    ['yelp_search', { searches: ['listed in Austin, TX'] }, { name: 'Listed', phone: '(512) 472-9999' }],
    ['linkedin_company', { companies: ['listed'] }, { name: 'Listed', phone: { number: '512-472-9999' } }],
  ])('%s withholds a business whose phone is listed, from its raw rows too', async (tool, args, item) => {
    await call('import_leads', { text: 'Phone\n+1 512 472 9999', suppress: true });
    world.apify.nextRun({ items: [item, { title: 'Other', name: 'Other' }] });
    const reply = await call(tool, args);
    expect(names(reply)).toEqual(['Other']);
    expect(names(await call('get_results', { jobId: reply.jobId, raw: true }))).toEqual(['Other']);
  });
});

describe('enrich_leads', () => {
  it("reads the site of a row's address, also one in its Website cell, and none for free mail", async () => {
    // Only a site with a domain can have addresses, and none can be served on loopback, so the crawler is a stand-in.
    const readContacts = async ({ url }) =>
      noContacts('found', { website: url, emails: [{ address: `desk@${new URL(url).host}`, page: url }] });
    const projects = sharedStore().start();
    const services = {
      projects: async () => projects,
      crawler: async () => ({ readContacts }),
      dnsServer: dns.address,
    };
    const rows = [{ emails: ['bob@lakeview.example'] }, { website: 'ann@hill.example' }, { emails: ['cy@gmail.com'] }];
    await importInto(projects, 'p', importedRows(rows));
    const { parts, notes } = await enrichProject({ project: 'p' }, jobOn(new Map(), 'job'), services);
    expect(parts.flat()).toMatchObject([
      { website: 'https://lakeview.example/', emails: ['bob@lakeview.example', 'desk@lakeview.example'] },
      { emails: ['desk@hill.example'] },
    ]);
    expect(notes).toEqual(['Skipped leads without a website: 1.']);
  });

  it('sends a blocked site to the Actor only when asked, and exports the rows that it shows', async () => {
    const blocked = await world.serve({ '/': 403 });
    await call('import_leads', {
      project: 'blocked',
      text: `Company,Website,Country\nWall,${blocked.url},UK\nNo site,,`,
    });
    const runs = world.apify.runs.length;
    expect(notesOf(await call('enrich_leads', { project: 'blocked' }))).toMatch(/engine "auto"/);
    expect(world.apify.runs).toHaveLength(runs);

    const found = { emails: ['desk@wall.example'], phonesUncertain: ['0113 496 0123'] };
    world.apify.nextRun({ items: [{ originalStartUrl: `${blocked.url}/`, ...found }] });
    const reply = await call('enrich_leads', { project: 'blocked', engine: 'auto' });
    expect(reply.items).toMatchObject([
      { emails: ['desk@wall.example'], phone: '+441134960123', emailCheck: 'ok', siteStatus: 'found' },
    ]);
    expect(reply.next).toBe('export_results {"project":"blocked"}');
    expect(await exported({ jobId: reply.jobId })).toMatchObject(reply.items);
  });
});
