import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/node';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MAPS, names, page, place, range, startWorld } from './world.js';

describe.each([
  ['locally', false],
  ['as on Standby', true],
])('%s', (_mode, standby) => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  let sites = [];
  beforeAll(async () => {
    world = await startWorld({ standby });
    const emails = (number) => (number % 6 === 5 ? [] : [`desk@firm${number}.example`]);
    sites = await Promise.all(range(0, 300).map((number) => world.serve({ '/': page(...emails(number)) })));
  });
  afterAll(() => world.close());

  const call = (tool, args) => world.server.callAll(tool, args);
  const download = async ({ url }) => Buffer.from(await (await fetch(url)).arrayBuffer());
  const dentists = (from, to) => range(from, to).map((number) => place(number, { website: sites[number].url }));

  it('finds 200 dentists in Austin and Dallas with emails, as a spreadsheet', async () => {
    const from = { 'Austin, TX': 0, 'Dallas, TX': 150 };
    world.apify.actor(MAPS).script = ({ locationQuery }) => ({
      items: dentists(from[locationQuery], from[locationQuery] + 150),
    });
    const { jobId, status, total } = await call('google_maps_leads', {
      searchQueries: ['dentists'],
      locations: Object.keys(from),
      targetLeads: 200,
      onlyWithEmail: true,
    });
    expect([status, total]).toEqual(['done', 200]);
    const [headers, ...rows] = await readSheet(await download(await call('export_results', { jobId })));
    const column = headers.findIndex((header) => /email/i.test(header));
    const firms = rows.map((row) => Number(/^desk@firm(\d+)/.exec(row[column])[1]));
    expect(new Set(firms).size).toBe(200);
    expect(firms.filter((number) => number < 150)).toHaveLength(100);
  });

  it('adds emails to a CRM export of 300 companies and keeps its columns', async () => {
    const table = [
      ['Record ID', 'Company name', 'Website URL', 'Email', 'Postal Code', 'Notes'],
      ...sites.map((site, number) => [
        `00${number}`,
        `Firm ${number}`,
        site.url,
        number % 2 ? `Owner@Firm${number}.example` : '',
        '02138',
        'Met at "Expo", call back',
      ]),
    ];
    await call('import_leads', { project: 'crm', text: Papa.unparse(table) });
    expect(await call('enrich_leads', { project: 'crm' })).toMatchObject({ status: 'done', total: 300 });
    const text = (await download(await call('export_results', { project: 'crm', format: 'csv' }))).toString();
    const exported = Papa.parse(text, { skipEmptyLines: true }).data;
    expect(exported.map((row) => row.slice(0, 6))).toEqual(table);
    const withEmail = exported.slice(1).filter((row, number) => row.slice(6).includes(`desk@firm${number}.example`));
    expect(withEmail).toHaveLength(250);
    expect(await call('import_leads', { project: 'crm', text })).toMatchObject({ added: 0 });
  });

  it('runs a search again each week, and gives only businesses never held', async () => {
    const project = 'pipeline';
    await call('import_leads', { project, text: `Company,Website,Phone\nOld,${sites[0].url},\nOlder,,512-200-0001` });
    const search = { project, name: 'weekly' };
    const { schedule } = await call('save_search', {
      ...search,
      tool: 'google_maps_leads',
      arguments: { searchQueries: ['orthodontists in Austin'] },
    });
    if (standby) expect(schedule.input).toEqual({ tool: 'run_saved_search', arguments: search });
    else expect(schedule.cronLine).toContain(`call run_saved_search '${JSON.stringify(search)}'`);

    world.apify.nextRun({ items: dentists(0, 4) });
    expect(names(await call('run_saved_search', search))).toEqual(['Practice 2', 'Practice 3']);
    expect(await call('run_saved_search', search)).toMatchObject({ reused: true, total: 2 });

    world.apify.clock.advance({ days: 7 });
    await world.server.restart();
    world.apify.nextRun({ items: dentists(1, 5) });
    const reply = await call('run_saved_search', search);
    expect(names(reply)).toEqual(['Practice 4']);
    const file = await download(await call('export_results', { jobId: reply.jobId, format: 'json' }));
    expect(JSON.parse(file.toString())).toMatchObject(reply.items);
  });
});
