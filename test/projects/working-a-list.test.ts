import { readSheet } from 'read-excel-file/node';
import { expect, it, onTestFinished } from 'vitest';
import { recordsOf, type } from '../files/lists.js';
import { madeUpPlaces, startFakeOverture } from '../places/fake-overture/index.js';
import { startServer } from '../support/server.js';
import { cellsOf, csvOf, tracesOf } from './client.js';

it('lets a new user find leads, work them in the chat and in a workbook, load a CRM, and leave no trace', async () => {
  const overture = await startFakeOverture(madeUpPlaces(30));
  const server = await startServer({ env: overture.env });
  onTestFinished(() => Promise.all([server.close(), overture.close()]));
  const project = 'Austin';
  const call = (tool, args) => server.callAll(tool, { project, ...args });
  const download = async (args) =>
    Buffer.from(await (await fetch((await call('export_results', args)).url)).arrayBuffer());

  const { items } = await call('find_leads', { searchQueries: ['dentists in Austin, TX'], targetLeads: 15 });
  const ids = items.map(({ id }) => id);
  expect(await call('update_leads', { ids: ids.slice(0, 10), set: { status: 'contacted' } })).toMatchObject({
    updated: 10,
  });
  await call('update_leads', { ids: [ids[10]], set: { email: 'owner@corrected.example' } });

  const table = (await readSheet(await download({}))).map((row) => row.map((cell) => String(cell ?? '')));
  await call('update_leads', { ids: [ids[14]], set: { status: 'contacted' } });
  type(table, 1, 'status', '');
  type(table, 12, 'status', 'contacted');
  type(table, 13, 'Tier', 'Gold');
  expect(await call('import_leads', { text: csvOf(table) })).toMatchObject({ added: 0, updated: 3, unchanged: 12 });

  const crm = await download({ where: ['status!=contacted'], preset: 'hubspot', format: 'csv' });
  expect(recordsOf(cellsOf(crm.toString())).map((row) => row.Email)).toEqual([
    items[0].emails[0],
    'owner@corrected.example',
    items[12].emails[0],
    items[13].emails[0],
  ]);

  await call('delete_leads', { confirm: true });
  expect(tracesOf(/@practice|corrected/, server.folder)).toEqual([]);
});
