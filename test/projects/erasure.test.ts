import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ErasedPerson } from '../../src/leads/person.js';
import { names, notesOf, place, startWorld } from '../leads/world.js';
import { tracesOf } from './client.js';

describe.each([
  ['on a laptop', false],
  ['on Standby', true],
])('erasure %s', (_, standby) => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  beforeAll(async () => {
    world = await startWorld({ standby });
  });
  afterAll(() => world.close());

  const call = (tool, args = {}) => world.server.callAll(tool, args);
  const traces = (pattern) => tracesOf(pattern, world.server.folder, world.apify);
  function find(query, project, items?) {
    if (items) world.apify.nextRun({ items });
    return call('google_maps_leads', { searchQueries: [query], project });
  }

  it('leaves nothing of a project but its purchases, and then nothing of those', async () => {
    const project = 'Secret plan';
    const site = await world.siteWith('desk@crawled.example');
    await call('import_leads', { project: 'bystander', text: 'Company,Email\nStays,x@stays.example' });
    await call('import_leads', {
      project,
      text: `Company,Email,Diagnosis,Website\nHush Ltd,a@hush.example,asthma,${site.url}`,
    });
    await call('enrich_leads', { project });
    const other = await world.siteWith('desk@crawled2.example');
    const { jobId, items } = await find('spas', project, [place(1, { title: 'Bought Spa', website: other.url })]);
    const links = [await call('export_results', { project, format: 'csv' }), await call('export_results', { jobId })];
    await call('update_leads', { project, ids: [items[0].id], set: { notes: 'owes money' } });
    const own = /secret.plan|hush|asthma|diagnosis|crawled|owes money/i;
    expect(traces(own)).not.toEqual([]);

    const reply = await call('delete_leads', { project, confirm: true });
    expect(reply).toMatchObject({ deleted: 2, jobsWithPurchases: [jobId] });
    expect(traces(own)).toEqual([]);
    for (const { url } of links) expect((await fetch(url)).status).toBe(404);
    expect(traces(/Bought Spa/)).not.toEqual([]);

    const purchases = JSON.parse(/delete_leads (\{.*\})/.exec(notesOf(reply))[1]);
    expect((await call('delete_leads', { jobId })).error.code).toBe('confirmation_required');
    expect(await call('delete_leads', purchases)).toMatchObject({ status: 'done' });
    expect(traces(/Bought Spa/)).toEqual([]);
    expect(names(await call('list_leads', { project: 'bystander' }))).toEqual(['Stays']);
  });

  it('erases one person everywhere, keeps everyone else, and keeps them from coming back', async () => {
    const team = await world.serve({
      '/': '<h2>Our team</h2><div><h3>Joanna Quill</h3><p>Owner</p><a href="mailto:jq@team.example">jq@team.example</a></div><footer><a href="mailto:desk@team.example">desk@team.example</a></footer>',
    });
    const file =
      'Company,Email,Remark\nQuill Ltd,JQ@team.example,\nOther Ltd,o@other.example,ask jq@team.example or (512) 200-0032';
    await call('import_leads', { project: 'crm', text: file });
    const { jobId, items } = await find('vets', 'vets', [
      place(31, { website: team.url }),
      place(32, { title: 'Quill Mobile Vet' }),
      place(33),
    ]);
    expect(items[0].contactName).toBe('Joanna Quill');
    await call('export_results', { project: 'vets', format: 'csv' });
    await call('update_leads', { project: 'vets', ids: [items[0].id], set: { notes: 'Met Joanna Quill' } });

    await call('web_page_markdown', { urls: [team.url] });

    await call('import_leads', { suppress: true, text: 'Email,Phone\njq@team.example,+1 512 200 0777' });
    const person = ['jq@team.example', '+1 512 200 0032'];
    expect((await call('delete_leads', { person })).error.code).toBe('confirmation_required');
    for (const vague of ['Joanna Quill', '200-0032']) {
      expect((await call('delete_leads', { person: vague, confirm: true })).error.code).toBe('invalid_arguments');
    }
    expect(await call('delete_leads', { person, confirm: true })).toMatchObject({ deleted: 2, updated: 2 });
    expect(traces(/quill|jq@team|512\D{0,2}200\D?0032/i)).toEqual([]);

    await call('import_leads', { project: 'listed', text: 'Company,Phone\nAlso listed,+1 512 200 0777' });
    expect((await call('list_leads', { project: 'listed' })).items).toEqual([]);

    const runs = world.apify.runs.length;
    for (const reply of [
      await call('list_leads', { project: 'vets' }),
      await call('get_results', { jobId }),
      await find('vets', 'again'),
    ]) {
      expect(names(reply)).toEqual(['Practice 31', 'Practice 33']);
      expect(reply.items[0].emails).toEqual(['desk@team.example']);
      expect(JSON.stringify(reply)).not.toMatch(/quill/i);
    }
    expect(world.apify.runs).toHaveLength(runs);
    await call('import_leads', { project: 'crm', text: file });
    expect((await call('list_leads', { project: 'crm' })).items).toMatchObject([
      { name: 'Other Ltd', extra: { Remark: 'ask [erased] or [erased]' } },
    ]);
  });
});

describe('an erased person', () => {
  const person = new ErasedPerson(['jo_b@oak.example', '+44 20 7946 0123']);

  it.each([
    'JO_B@oak.example',
    'jo\\_b@oak.example',
    'jo_b%40oak.example',
    '020 7946 0123',
    '+44 (0)20 7946-0123',
    '00442079460123',
  ])('is found as %s', (text) => {
    expect(person.erase({ text: `Write to ${text}.` })).toEqual({ text: 'Write to [erased].' });
  });

  it.each([
    'mojo_b@oak.example',
    'al.jo_b@oak.example',
    'jo_b@oak.example.org',
    '120 7946 0123',
    '+1 207 946 0123',
    '020 7946 01234',
  ])('is not %s', (text) => {
    const value = [{ text }];
    expect(person.erase(value)).toBe(value);
  });
});
