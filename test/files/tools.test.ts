import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/node';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MAPS, names, notesOf, place, startWorld } from '../leads/world.js';
import { typed } from '../support/sites.js';

const LIST = 'Company,Website\nAcme,a.example\nBolt,b.example';
const download = async (url: string) => Buffer.from(await (await fetch(url)).arrayBuffer());
const csvAt = async (url: string) =>
  Papa.parse<string[]>((await download(url)).toString().trim(), { delimiter: ',' }).data;

describe("on the user's machine", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  const call = (name: string, args: object) => world.server.call(name, args);
  beforeAll(async () => {
    world = await startWorld();
  });
  afterAll(() => world.close());

  it('reports the mapping, and accounts for every row', async () => {
    await call('import_leads', { project: 'rows', text: LIST });
    const text = `My list\n\n${LIST}\nCedar,a.example\nCedar,a.example`;
    expect(await call('import_leads', { project: 'ROWS', text })).toMatchObject({
      status: 'done',
      added: 1,
      unchanged: 2,
      mapping: { Company: 'name', Website: 'website' },
      skipped: [
        { row: 1, reason: 'above the table' },
        { row: 7, reason: 'identical to row 6' },
      ],
      notes: ['Already held, and so left out: rows 4-5.'],
    });
  });

  it('keeps a reply within its size however many rows are skipped', async () => {
    const { call: small } = await world.server.connect({ query: { replyKb: 4 } });
    const reply = await small('import_leads', { project: 'same', text: `Name\n${'Acme\n'.repeat(1000)}` });
    expect(JSON.stringify(reply).length).toBeLessThan(4096);
    expect(notesOf(reply)).toContain(
      `999 rows were skipped. Those not listed: rows ${reply.skipped.at(-1).row + 1}-1001.`,
    );
  });

  it('previews a file without importing it', async () => {
    const text = 'Firm,Rep,Tier\nOak,ana@oak.example,Gold\nElm,bo@elm.example,Gold';
    expect(
      await call('import_leads', { project: 'preview', text, dryRun: true, mapping: { rep: 'email' } }),
    ).toMatchObject({
      status: 'estimate',
      total: 2,
      columns: [
        { header: 'Firm', field: 'name', samples: ['Oak', 'Elm'] },
        { header: 'Rep', field: 'emails' },
        { header: 'Tier', field: 'extra', samples: ['Gold'] },
      ],
      items: [{ name: 'Oak', emails: ['ana@oak.example'], source: 'import' }, { name: 'Elm' }],
    });
    expect((await call('export_results', { project: 'preview' })).error.code).toBe('project_not_found');
  });

  it.each([
    ['Company,Email,Rep\nOak,desk@seller.example,ana@oak.example', { Email: 'extra', Rep: 'emails' }],
    ['Oak,desk@seller.example,ana@oak.example\nElm,desk@seller.example,', { 'Column 2': 'extra' }],
  ])('corrects the leads of %j when it is imported again with a mapping', async (text, mapping) => {
    const project = `mapped ${text.length}`;
    const { added } = await call('import_leads', { project, text });
    const [{ id }] = (await call('list_leads', { project })).items;
    expect(await call('import_leads', { project, text, mapping })).toMatchObject({ added: 0, updated: added });
    expect(await call('import_leads', { project, text })).toMatchObject({ added: 0, updated: 0 });
    expect((await call('list_leads', { project })).items[0]).toMatchObject({ id, emails: ['ana@oak.example'] });
  });

  it('makes no project of a refused file', async () => {
    const reply = await call('import_leads', { project: 'refused', text: `${LIST}\n"Cedar,c.example` });
    expect(reply.error.code).toBe('invalid_file');
    expect((await call('export_results', { project: 'refused' })).error.code).toBe('project_not_found');
  });

  it('says where to upload, and refuses a path over HTTP', async () => {
    const reply = await call('import_leads', { project: 'my list' });
    expect(reply.uploadUrl).toBe(`${world.server.url}/projects/my%20list`);
    expect(notesOf(reply)).toContain(`${world.server.url}/api/v1/projects/my%20list/leads`);
    const path = join(world.server.folder, 'list.csv');
    writeFileSync(path, LIST);
    expect((await call('import_leads', { project: 'p', path })).error.message).toContain('only over stdio');
  });

  it('reads and names paths over stdio', async () => {
    const stdio = await world.server.connect({ transport: 'stdio' });
    writeFileSync(join(world.server.folder, 'home.csv'), LIST);
    expect(notesOf(await stdio.call('import_leads', { project: 'disk' }))).toContain('"path"');
    expect((await stdio.call('import_leads', { project: 'disk', path: 'no.csv' })).error.message).toContain('no file');
    expect(await stdio.call('import_leads', { project: 'disk', path: '~/home.csv' })).toMatchObject({ added: 2 });
    const { path, url } = await stdio.call('export_results', { project: 'disk', format: 'json', sort: '-name' });
    expect(url).toBeUndefined();
    expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject([
      {
        name: 'Bolt',
        imported: [
          ['Company', 'Bolt'],
          ['Website', 'b.example'],
        ],
      },
      { name: 'Acme' },
    ]);
  });

  it('imports from a URL, through the address guard', async () => {
    const site = await world.serve({ '/list': typed('text/html', LIST) });
    expect(await call('import_leads', { project: 'web', url: `${site.url}/list` })).toMatchObject({ added: 2 });
    expect((await call('import_leads', { project: 'web', url: `${site.url}/no` })).error.message).toContain('HTTP 404');
    const guarded = await world.another({ LEADLINE_ALLOW_PRIVATE_HOSTS: undefined });
    expect((await guarded.call('import_leads', { project: 'web', url: `${site.url}/list` })).error.code).toBe(
      'download_failed',
    );
    expect(site.requests).toEqual(['/list', '/no']);
  });

  it.each([
    ['import_leads', { text: LIST }, '"project" is required'],
    ['import_leads', { project: 'p', text: LIST, url: 'a.example' }, 'only one of'],
    [
      'import_leads',
      { project: 'p', text: LIST, mapping: { Site: 'website' } },
      'Its headers are "Company", "Website"',
    ],
    ['import_leads', { project: 'p', text: LIST, mapping: { Company: 'firm' } }, '"firm" is no field'],
    ['export_results', { project: 'p', all: true }, 'need a "jobId"'],
    ['export_results', {}, 'either "jobId" or "project"'],
    ['export_results', { project: 'p', jobId: 'j' }, 'either "jobId" or "project"'],
  ])('refuses %s %j', async (tool, args, message) => {
    expect((await call(tool, args)).error.message).toContain(message);
  });

  it('answers with a plain link, never an embedded file', async () => {
    await call('import_leads', { project: 'Café link', text: LIST });
    const result = await world.server.client.callTool({ name: 'export_results', arguments: { project: 'café link' } });
    expect(result.content.map(({ type }) => type)).toEqual(['text']);
    const { url } = result.structuredContent;
    const response = await fetch(url);
    expect(response.headers.get('content-disposition')).toMatch(/^attachment; filename="?cafe-link\.xlsx/);
    expect(response.headers.get('content-type')).toContain('spreadsheetml.sheet');
    for (const guess of [
      url.replace(/[0-9a-f]{32}/, '0'.repeat(32)),
      `${world.server.url}/downloads/..%2Fleadline.db`,
    ]) {
      expect((await fetch(guess)).status).toBe(404);
    }
  });

  it('shows a formula, a postcode and a phone as typed', async () => {
    const text =
      'Name,Zip,Phone\n=1+1,02138,+15125550100\n"@A\n=B",-5,+1 (512) 555-0101\nx;=1+1,-A1,+1-512-555-0102\n+1+1,+1-2,+49 (0)40 / 555 666';
    await call('import_leads', { project: 'typed', text });
    const xlsx = await download((await call('export_results', { project: 'typed' })).url);
    expect((await readSheet(xlsx)).map((row) => row.slice(0, 3))).toEqual(Papa.parse(text).data);
    const sheet = strFromU8(unzipSync(xlsx)['xl/worksheets/sheet1.xml']);
    expect(sheet).toContain('<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>');
    expect(sheet).not.toContain('<f>');

    const csv = (await download((await call('export_results', { project: 'typed', format: 'csv' })).url)).toString();
    expect(csv.replace(/,[\d-]{10},0,\w+-\d\r/g, '\r').split('\r\n')).toEqual([
      '\uFEFFName,Zip,Phone,Leadline firstSeen,Leadline version,Leadline ID',
      `"'=1+1",02138,+15125550100`,
      `"'@A\n=B",-5,+1 (512) 555-0101`,
      `"x;=1+1","'-A1",+1-512-555-0102`,
      `"'+1+1","'+1-2",+49 (0)40 / 555 666`,
      '',
    ]);
  });

  it("puts what it found in further columns, and leaves the user's Email column alone", async () => {
    const site = await world.siteWith('info@found.example', 'sales@found.example');
    await call('import_leads', { project: 'crm', text: `Company,Email,,2024,Email,Website\nAcme,,x,7,,${site.url}` });
    await world.server.callAll('enrich_leads', { project: 'crm' });
    const { url } = await call('export_results', { project: 'crm', format: 'csv' });
    const [headers, row] = await csvAt(url);
    expect(headers.slice(0, 6)).toEqual(['Company', 'Email', '', '2024', 'Email', 'Website']);
    expect(row.slice(0, 6)).toEqual(['Acme', '', 'x', '7', '', site.url]);
    expect(Object.fromEntries(headers.map((header, column) => [header, row[column]]))).toMatchObject({
      'Leadline email': 'info@found.example',
      'Leadline email 2': 'sales@found.example',
      'Leadline contactPage': `${site.url}/`,
    });
    expect(await call('import_leads', { project: 'crm', url })).toMatchObject({ added: 0, unchanged: 1 });
  });

  it('exports the same rows of an enrichment as its results show', async () => {
    await call('import_leads', { project: 'some', text: 'Company,Tier\nUnread,Gold' });
    const site = await world.siteWith('info@read.example');
    await call('import_leads', { project: 'some', text: `Company,Tier,Website\nRead,Gold,${site.url}` });
    const { jobId } = await world.server.callAll('enrich_leads', { project: 'some' });
    const query = { jobId, where: ['name contains read'] };
    const { url } = await call('export_results', { ...query, format: 'json' });
    expect(JSON.parse(String(await download(url))).map(({ name }) => name)).toEqual(
      names(await call('get_results', query)),
    );
  });

  it("exports a job's left-out businesses, and its Actor's own rows", async () => {
    world.apify.nextRun({ items: [place(11), place(12, { permanentlyClosed: true })] }, MAPS);
    const { jobId } = await world.server.callAll('google_maps_leads', { searchQueries: ['bakers'] });
    const table = async (args) => {
      const [headers, ...rows] = await csvAt((await call('export_results', { jobId, format: 'csv', ...args })).url);
      return rows.map((row) => Object.fromEntries(headers.map((header, column) => [header, row[column]])));
    };
    expect(await table({ all: true })).toMatchObject([
      { name: 'Practice 11', leftOut: '' },
      { name: 'Practice 12', leftOut: 'closed' },
    ]);
    expect(await table({ raw: true })).toMatchObject([{ title: 'Practice 11' }, { title: 'Practice 12' }]);
  });

  it("filters and sorts a job's export, which its project then knows", async () => {
    world.apify.nextRun(
      { items: [place(1, { totalScore: 3 }), place(2, { totalScore: 4.5 }), place(3, { totalScore: 5 })] },
      MAPS,
    );
    const { jobId } = await world.server.callAll('google_maps_leads', { searchQueries: ['dentists'], project: 'maps' });
    for (const source of [{ jobId }, { project: 'maps' }]) {
      const reply = await call('export_results', { ...source, where: ['rating>4'], sort: '-rating' });
      const [headers, ...rows] = await readSheet(await download(reply.url));
      const column = (name: string) => rows.map((row) => row[headers.indexOf(name)]);
      expect(reply).toMatchObject({ status: 'done', total: 2 });
      expect([column('rating'), column('phone')]).toEqual([
        [5, 4.5],
        ['+15122000003', '+15122000002'],
      ]);
      expect(column('mapsUrl')[0]).toContain('query_place_id=place-3');
      expect(await call('import_leads', { project: 'maps', url: reply.url })).toMatchObject({ added: 0, unchanged: 2 });
      const none = await call('export_results', { ...source, where: ['ratng>4'] });
      expect([none.status, none.url]).toEqual(['empty', undefined]);
      expect(notesOf(none)).toContain('No row has a value for: ratng');
    }
  });

  it('withholds the do-not-contact list from exports', async () => {
    const text =
      'Name,Email,Phone,Website\nA,No@one.example,,\nB,,512-555-0190,\nC,,,www.never.example\nD,d@one.example,,';
    await call('import_leads', { project: 'screened', text });
    const list = 'no@one.example\n+1 512 555 0190\n@never.example\nfacebook.com';
    expect(await call('import_leads', { suppress: true, text: list })).toMatchObject({
      added: 3,
      skipped: [{ row: 4 }],
    });
    const reply = await call('export_results', { project: 'screened', format: 'csv' });
    expect((await csvAt(reply.url)).map(([name]) => name)).toEqual(['Name', 'D']);
    expect(notesOf(reply)).toMatch(/do-not-contact list: 3/);
  });

  it('ends a link after 7 days, and deletes the file on the next call', async () => {
    const { url } = await call('export_results', { project: 'rows' });
    const { pathname } = new URL(url);
    const files = join(world.server.dataDir, 'files');
    world.apify.clock.advance({ days: 6 });
    expect((await (await world.another()).fetch(pathname)).status).toBe(200);
    world.apify.clock.advance({ days: 1 });
    const later = await world.another();
    expect((await later.fetch(pathname)).status).toBe(404);
    expect(existsSync(join(files, pathname.split('/').at(-1)))).toBe(true);
    await later.call('list_jobs');
    await expect.poll(() => readdirSync(files), { timeout: 30_000 }).toEqual([]);
  });
});

describe('on Standby', () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  beforeAll(async () => {
    world = await startWorld({ standby: true });
  });
  afterAll(() => world.close());

  it('waits for a job, gives a signed link, and earns the fee once', async () => {
    const { apify, server } = world;
    const impatient = await server.connect({ query: { wait: 0 } });
    apify.nextRun({ items: [place(1)], hold: true }, MAPS);
    const { jobId } = await impatient.call('google_maps_search', { searchQueries: ['dentists'] });
    expect(await impatient.call('export_results', { jobId, format: 'csv' })).toMatchObject({
      status: 'running',
      next: `export_results {"jobId":"${jobId}","format":"csv"}`,
    });
    (await apify.waitForRun()).release();
    expect(await server.callAll('export_results', { jobId, where: ['name=nobody'] })).toMatchObject({
      status: 'empty',
    });
    await server.call('list_jobs');
    expect(apify.charges).toEqual([]);
    const { url } = await server.callAll('export_results', { jobId, format: 'csv' });
    expect(new URL(url).searchParams.has('signature')).toBe(true);
    expect(url).not.toContain(apify.token);
    expect((await csvAt(url))[1][0]).toBe('Practice 1');
    await server.call('export_results', { jobId });
    await expect.poll(() => apify.charges.length, { timeout: 30_000 }).toBe(1);
  });

  it('marks the export of a job that ended early as partial', async () => {
    world.apify.nextRun({ items: [place(1)], status: 'TIMED-OUT' }, MAPS);
    const { jobId } = await world.server.callAll('google_maps_search', { searchQueries: ['plumbers'] });
    expect(await world.server.call('export_results', { jobId })).toMatchObject({
      status: 'partial',
      total: 1,
      url: expect.any(String),
    });
  });

  it('gives the Console address where a link cannot be signed', async () => {
    await world.server.call('import_leads', { project: 'p', text: LIST });
    const end = world.apify.inject('GET /key-value-stores/:id', { status: 403, times: 9 });
    const reply = await world.server.call('export_results', { project: 'p' });
    end();
    expect(reply.url).toMatch(/^https:\/\/console\.apify\.com\//);
    expect(notesOf(reply)).toMatch(/the record export\.\S+\.p\.xlsx/);
  });

  it('deletes an expired export on the first call after that', async () => {
    const { url } = await world.server.call('export_results', { project: 'p' });
    expect((await fetch(url)).status).toBe(200);
    world.apify.clock.advance({ days: 8 });
    await (await world.another()).call('list_jobs');
    await expect.poll(async () => (await fetch(url)).status, { timeout: 30_000 }).toBe(404);
  });
});
