import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { isolatedEnv } from '../support/process.js';
import { names, notesOf, page, place, range, startWorld } from './world.js';

let world: Awaited<ReturnType<typeof startWorld>>;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world.close());

const call = (tool, args = {}) => world.server.callAll(tool, args);
const importRows = (args, ...lines) => call('import_leads', { ...args, text: lines.join('\n') });
const find = (project, items) => {
  world.apify.nextRun({ items });
  return call('google_maps_leads', { searchQueries: ['dentists'], project, fresh: true });
};

describe('reading projects', () => {
  it('shows each change in a sorted page that it has given before', async () => {
    const project = 'changing';
    const secondPage = () => call('list_leads', { project, sort: 'name', offset: 1 });
    await importRows({ project }, 'Company,Email', 'A,a@a.example', 'C,c@changing.example', 'D,d@d.example');
    expect(names(await secondPage())).toEqual(['C', 'D']);
    await importRows({ project }, 'Company,Email', 'B,b@b.example');
    expect(names(await secondPage())).toEqual(['B', 'C', 'D']);
    await call('delete_leads', { project, where: ['name=D'] });
    expect(names(await secondPage())).toEqual(['B', 'C']);
    await importRows({ suppress: true }, 'Email', 'c@changing.example');
    for (const reply of [await secondPage(), await secondPage()]) {
      expect([names(reply), reply.notes]).toEqual([['B'], ['Leads withheld by the do-not-contact list: 1.']]);
    }
    await call('delete_leads', { suppress: true, where: ['emails=c@changing.example'], confirm: true });
    expect(names(await secondPage())).toEqual(['B', 'C']);
    await call('delete_leads', { project, confirm: true });
  });

  it('reads one that does not exist as empty, and does not create it', async () => {
    for (const tool of ['get_project', 'list_leads', 'enrich_leads', 'delete_leads']) {
      const reply = await call(tool, { project: 'nowhere' });
      expect([tool, reply.status, notesOf(reply)]).toEqual([
        tool,
        'empty',
        expect.stringMatching(/no project "nowhere"/),
      ]);
    }
    expect((await call('get_project')).items).toEqual([]);
  });

  it('pages, filters and sorts leads, under any letter case of the name', async () => {
    await find(
      'Big List',
      range(0, 50).map((number) => place(number, { totalScore: number % 5 || null })),
    );
    const small = await world.server.connect({ query: { replyKb: 4 } });
    const all = await small.callAll('list_leads', { project: ' big list' });
    expect(all.replies.length).toBeGreaterThan(1);
    expect(names(all)).toEqual(range(0, 50).map((number) => `Practice ${number}`));
    const low = await call('list_leads', { project: 'BIG LIST', where: 'rating<3', sort: '-rating', fields: 'rating' });
    expect(low.items).toEqual([...Array(10).fill({ rating: 2 }), ...Array(10).fill({ rating: 1 })]);
    const picked = await call('list_leads', { project: 'big list', where: 'name=Practice 1', fields: 'name, rating' });
    expect(picked.items).toEqual([{ name: 'Practice 1', rating: 1 }]);
    expect((await call('get_project')).items).toMatchObject([{ name: 'Big List', leads: 50 }]);
  });
});

describe('enrich_leads', () => {
  it('reads each site once, only once per lead, and can retry just the failures', async () => {
    const [shared, down] = [await world.siteWith('desk@shared.example'), await world.serve({ '*': 500 })];
    const project = 'crm';
    await importRows(
      { project },
      'Name,Website,Email',
      `A,${shared.url},a@own.example`,
      `B,${shared.url}/,`,
      `C,${down.url},`,
      'D,,',
    );
    const first = await call('enrich_leads', { project });
    expect(first.items.map((row) => row.emails ?? row.siteStatus)).toEqual([
      ['a@own.example', 'desk@shared.example'],
      ['desk@shared.example'],
      'unreachable',
    ]);
    expect(notesOf(first)).toMatch(/without a website: 1[\s\S]*"retryFailed":true/);
    expect(await call('enrich_leads', { project })).toMatchObject({ jobId: first.jobId, reused: true });

    const later = await world.siteWith('desk@later.example');
    await importRows({ project }, 'Name,Website', `E,${later.url}`);
    expect(names(await call('enrich_leads', { project }))).toEqual(['E']);

    down.routes['*'] = page('desk@back.example');
    const retried = await call('enrich_leads', { project, retryFailed: true });
    expect(retried.items).toMatchObject([{ name: 'C', emails: ['desk@back.example'] }]);
    expect(shared.pages().filter((path) => path === '/')).toHaveLength(1);
    expect((await call('get_project', { project })).project).toMatchObject({ leads: 5, withEmail: 4, notEnriched: 0 });

    const twin = await world.siteWith('desk@back.example');
    expect((await find(project, [place(1, { website: twin.url })])).funnel).toMatchObject({ known: 1 });

    shared.routes['/'] = 500;
    const reread = await call('enrich_leads', { project, reread: true });
    expect(reread.items[1]).toMatchObject({ emails: ['desk@shared.example'], siteStatus: 'unreachable' });
  });

  it('hands what does not fit in one job to the next call', async () => {
    const site = await world.siteWith('desk@many.example');
    await importRows(
      { project: 'many', mapping: { Website: 'website' } },
      'Name,Website',
      ...range(0, 20_001).map((number) => `N${number},${site.url}`),
    );
    let reply = await world.server.call('enrich_leads', { project: 'many' });
    reply = await call('get_results', { jobId: reply.jobId, offset: 19_999 });
    expect(reply).toMatchObject({ total: 20_000, next: expect.stringMatching(/^enrich_leads /) });
    expect(names(await call('enrich_leads', JSON.parse(reply.next.slice('enrich_leads '.length))))).toEqual(['N20000']);
  });
});

describe('the do-not-contact list', () => {
  it('withholds what is listed before and after enrichment, from past results too, and outlives projects', async () => {
    const listedSite = await world.siteWith('desk@listed.example');
    const onlyListed = await world.siteWith('solo@optout.example');
    const partly = await world.siteWith('jo@partly.example', 'desk@partly.example');
    const items = [
      place(701, { website: listedSite.url }),
      place(702),
      place(703, { website: onlyListed.url }),
      place(704, { website: partly.url }),
      place(705),
    ];
    const before = await find('before', items);
    const entries = [`${listedSite.url},,`, ',(512) 200-0702,', ',,SOLO@optout.example', ',,jo@partly.example'];
    await importRows({ suppress: true }, 'Website,Phone,Email', ...entries);

    const past = [await call('get_results', { jobId: before.jobId }), await call('list_leads', { project: 'before' })];
    const raw = await call('get_results', { jobId: before.jobId, raw: true });
    expect(raw.items.map((item) => item.title)).toEqual(['Practice 703', 'Practice 704', 'Practice 705']);
    await call('delete_leads', { project: 'before', confirm: true });
    listedSite.requests.length = 0;
    const after = await find('after', items);
    expect(after.funnel).toMatchObject({ found: 5, suppressed: 3 });
    expect(listedSite.requests).toEqual([]);
    for (const reply of [...past, after]) {
      expect(names(reply)).toEqual(['Practice 704', 'Practice 705']);
      expect(reply.items[0].emails).toEqual(['desk@partly.example']);
      expect(notesOf(reply)).toMatch(/do-not-contact/);
    }
  });

  it('withholds a listed person from people and contactName, and is not got round by an edit', async () => {
    const project = 'people';
    const team = await world.serve({
      '/': `<h2>Our team</h2><div><h3>Joanna Quill</h3><p>Owner</p><a href="mailto:jq@team.example">jq@team.example</a></div>${page('desk@team.example')}`,
    });
    const { jobId, items } = await find(project, [place(711, { website: team.url }), place(712)]);
    expect(items[0].contactName).toBe('Joanna Quill');
    await importRows({ suppress: true }, 'Email,Phone', 'jq@team.example,', ',+15122000712');
    await call('update_leads', { project, ids: [items[1].id], set: { phone: '+15122999999' } });
    for (const reply of [
      await call('list_leads', { project, fields: '*' }),
      await call('get_results', { jobId, fields: '*' }),
    ]) {
      expect(reply.items).toMatchObject([{ emails: ['desk@team.example'] }]);
      expect(JSON.stringify(reply.items)).not.toMatch(/Quill|jq@/);
    }
    expect((await call('get_project', { project })).project).toMatchObject({ leads: 1, withEmail: 1 });
  });

  it('can have a mistaken import taken back, on confirmation, and keeps the earlier entries', async () => {
    const project = 'mistaken';
    const rows = ['Name,Email', 'A,a@slip.example', 'B,b@slip.example', 'C,c@slip.example'];
    await importRows({ project }, ...rows);
    await importRows({ suppress: true }, 'Email', 'a@slip.example');
    const mistake = await importRows({ suppress: true }, ...rows);
    expect(names(await call('list_leads', { project }))).toEqual([]);

    const undo = JSON.parse(/delete_leads (\{.*\})/.exec(notesOf(mistake))[1]);
    expect((await call('delete_leads', undo)).error.code).toBe('confirmation_required');
    expect(await call('delete_leads', { ...undo, confirm: true })).toMatchObject({ deleted: 2 });
    expect(names(await call('list_leads', { project }))).toEqual(['B', 'C']);

    for (const args of [{}, { project, where: 'emails present' }]) {
      expect((await call('delete_leads', { suppress: true, confirm: true, ...args })).error.code).toBe(
        'invalid_arguments',
      );
    }
    await call('delete_leads', { suppress: true, where: 'emails=a@slip.example', confirm: true });
    expect(names(await call('list_leads', { project }))).toEqual(['A', 'B', 'C']);
  });
});

describe('delete_leads', () => {
  it('deletes the chosen leads, and asks before it deletes everything', async () => {
    const project = 'pruned';
    await find(
      project,
      range(1, 6).map((number) => place(number, { totalScore: number })),
    );
    for (const args of [
      {},
      { where: 'emial missing' },
      { where: [] },
      { limit: 1000 },
      { limit: 2 },
      { sort: 'name', limit: 5 },
    ]) {
      expect((await call('delete_leads', { project, ...args })).error.code).toBe('confirmation_required');
    }
    expect(await call('delete_leads', { project, where: 'rating<3', dryRun: true })).toMatchObject({ total: 2 });
    expect(await call('delete_leads', { project, where: 'rating<3' })).toMatchObject({ deleted: 2, remaining: 3 });
    expect(await call('delete_leads', { project, sort: '-rating', limit: 1 })).toMatchObject({ deleted: 1 });
    expect(names(await call('list_leads', { project }))).toEqual(['Practice 3', 'Practice 4']);
    expect(names(await find(project, [place(1), place(3)]))).toEqual(['Practice 1']);
    expect(await call('delete_leads', { project, confirm: true })).toMatchObject({ deleted: 3 });
    expect(names(await call('get_project'))).not.toContain(project);
  });
});

describe('saved searches', () => {
  const search = { project: 'saved', name: 'Weekly', tool: 'google_maps_leads', arguments: { searchQueries: 'spas' } };

  it.each([
    [{ tool: 'delete_leads' }, /not a tool that searches/],
    [{ arguments: { searchQuery: 'spas' } }, /nearest is "searchQueries"/],
    [{ arguments: { searchQueries: 'spas', project: 'other' } }, /leave project out/],
    [{ arguments: { searchQueries: 'spas', dryRun: true } }, /never run/],
  ])('stores nothing of %j', async (changes, message) => {
    expect((await call('save_search', { ...search, ...changes })).error.message).toMatch(message);
    expect((await call('get_project', { project: 'saved' })).status).toBe('empty');
  });

  it('saves, estimates, replaces only if allowed, and deletes', async () => {
    const runs = world.apify.runs.length;
    const saved = await call('save_search', search);
    expect(saved.cost.scraperUsd).toBeCloseTo(0.2, 3);
    expect(notesOf(saved)).toMatch(/Nothing is scheduled/);
    expect((await call('save_search', { ...search, name: 'weekly', replace: false })).error.code).toBe('search_exists');
    const capped = await call('save_search', { ...search, arguments: '{"searchQueries":"spas","maxCostUsd":0.1}' });
    expect([capped.replaced, notesOf(capped)]).toEqual([true, expect.stringMatching(/\$0\.10/)]);
    const named = { project: 'saved', name: 'weekly' };
    expect((await call('run_saved_search', { ...named, maxCostUsd: 3 })).error.code).toBe('over_budget');
    expect(world.apify.runs).toHaveLength(runs);
    expect((await call('get_project', { project: 'saved' })).searches).toMatchObject([{ name: 'Weekly' }]);
    await call('delete_leads', { project: 'saved', search: 'WEEKLY' });
    expect((await call('run_saved_search', named)).error.code).toBe('search_not_found');
  });

  it('makes the job of a tool that takes no project its own, and adds its businesses once', async () => {
    const named = { project: 'adopted', name: 'maps' };
    await call('save_search', { ...named, tool: 'google_maps_search', arguments: { searchQueries: 'florists' } });
    world.apify.nextRun({ items: [place(801), place(802)] });
    const { jobId } = await call('run_saved_search', named);
    await call('run_saved_search', named);
    expect((await call('list_jobs', { project: 'adopted' })).items).toMatchObject([{ jobId }]);
    expect(names(await call('list_leads', { project: 'adopted' }))).toEqual(['Practice 801', 'Practice 802']);
    expect((await call('run_saved_search', { ...named, savedAt: 'earlier' })).error.code).toBe('search_changed');

    const narrow = await world.server.connect({ query: { tools: 'save_search,run_saved_search' } });
    expect((await narrow.call('run_saved_search', named)).error.code).toBe('unknown_tool');
  });

  it('adds the businesses of a search that had been made before it was saved', async () => {
    const named = { project: 'afterwards', name: 'maps' };
    const args = { searchQueries: 'bakers' };
    world.apify.nextRun({ items: [place(811)] });
    await call('google_maps_search', args);
    await call('save_search', { ...named, tool: 'google_maps_search', arguments: args });
    const runs = world.apify.runs.length;
    await call('run_saved_search', named);
    expect(names(await call('list_leads', { project: 'afterwards' }))).toEqual(['Practice 811']);
    expect(world.apify.runs).toHaveLength(runs);
  });

  it('gives a cron line that runs it, whatever its name holds', async () => {
    const project = `Bob's 100% "best" $HOME \\%`;
    const { schedule } = await call('save_search', { ...search, project });
    expect(schedule.cronLine).not.toContain('%');
    world.apify.nextRun({ items: [place(1)] });
    const command = schedule.cronLine.split(' ').slice(5).join(' ');
    const env = { ...isolatedEnv(world.server.folder, world.apify.env), PATH: '' };
    await promisify(execFile)('/bin/sh', ['-c', command], { env, cwd: world.server.folder });
    expect(names(await call('list_leads', { project }))).toEqual(['Practice 1']);
    expect(readdirSync(world.server.folder)).toContainEqual(
      expect.stringMatching(/^bob-s-.*-weekly-\d{4}-\d\d-\d\d\.xlsx$/),
    );
  });
});
