import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { names, notesOf, place, range, startWorld } from '../leads/world.js';
import { exportedSheet } from './client.js';

let world: Awaited<ReturnType<typeof startWorld>>;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world.close());

const call = (tool, args = {}) => world.server.callAll(tool, args);
const rowsOf = async (project, more = {}) => (await call('list_leads', { project, fields: ['*'], ...more })).items;

async function imported(project, ...lines) {
  await call('import_leads', { project, text: lines.join('\n') });
  return (await rowsOf(project)).map(({ id }) => id);
}

async function found(project, items) {
  world.apify.nextRun({ items });
  return (await call('google_maps_leads', { searchQueries: [project], project, fresh: true })).items.map(
    ({ id }) => id,
  );
}

const THREE = ['Company,Work Email,Deal', 'Oak,a@oak.example,$5', 'Elm,b@elm.example,', 'Fir,,$7'];

describe('update_leads', () => {
  it('sets fields, imported columns, status and new columns, by IDs, a filter or rows', async () => {
    const project = 'set';
    const [oak, elm, fir] = await imported(project, ...THREE);
    const update = (args) => call('update_leads', { project, ...args });
    expect(await update({ ids: [oak, elm], set: { status: 'contacted', opener: 'Hi' } })).toMatchObject({
      updated: 2,
      newColumns: ['opener'],
    });
    expect(await update({ where: ['status!=contacted'], set: { Notes: 'later', deal: null } })).toMatchObject({
      updated: 1,
    });
    await update({
      rows: [
        { id: oak, email: 'New@oak.example', Opener: null },
        { id: elm, 'Work Email': 'c@elm.example', rating: '4,5' },
        { id: fir, facebook: 'facebook.com/fir', phone: '+1 512 555 0100' },
      ],
    });
    expect((await rowsOf(project)).map(({ firstSeen, source, ...row }) => row)).toEqual([
      { id: oak, name: 'Oak', emails: ['new@oak.example'], status: 'contacted', extra: { Deal: '$5' } },
      { id: elm, name: 'Elm', emails: ['c@elm.example'], rating: 4.5, status: 'contacted', extra: { opener: 'Hi' } },
      { id: fir, name: 'Fir', phone: '+15125550100', socials: { facebook: 'facebook.com/fir' }, notes: 'later' },
    ]);
    expect((await exportedSheet(call, project)).get(oak, 'Work Email')).toBe('new@oak.example');
    expect((await call('get_project', { project })).project).toMatchObject({
      withEmail: 2,
      statuses: { contacted: 2 },
      ratings: [0, 0, 0, 0, 1],
    });

    const { url } = await call('export_results', { project, format: 'json' });
    expect((await (await fetch(url)).json())[0].imported).toContainEqual(['Work Email', 'a@oak.example']);
    expect(await call('import_leads', { project, text: THREE.join('\n') })).toMatchObject({ added: 0 });
  });

  it('changes nothing when an ID is unknown, a value unreadable or the choice in doubt, and names the cause', async () => {
    const project = 'refused';
    const [oak, elm] = await imported(project, ...THREE);
    const [foreign] = await imported('another', ...THREE);
    const before = await rowsOf(project);
    const set = { status: 'contacted' };
    for (const [args, code, cause] of [
      [{ ids: [oak, foreign], set }, 'lead_not_found', foreign],
      [
        {
          rows: [
            { id: oak, tier: 'A' },
            { id: elm, email: 'b@elm.example, ask reception' },
          ],
        },
        'invalid_arguments',
        `"email" needs an email address, or several (${elm})`,
      ],
      [{ ids: [oak], set: { 'Work Email': 'nobody' } }, 'invalid_arguments', 'Work Email'],
      [{ ids: [oak], set: { rating: 'Hot' } }, 'invalid_arguments', 'rating'],
      [{ ids: [oak], set: { notes: { a: 1 } } }, 'invalid_arguments', 'notes'],
      [{ ids: [oak], set: { firstSeen: '2020-01-01' } }, 'invalid_arguments', 'cannot be set'],
      [{ rows: [set] }, 'invalid_arguments', 'id'],
      [{ set }, 'confirmation_required', '3 of'],
      [{ where: ['emial missing'], set }, 'confirmation_required', 'emial'],
      [{ project: 'nowhere', ids: [oak], set }, 'project_not_found', 'nowhere'],
    ]) {
      expect((await call('update_leads', { project, ...args })).error).toEqual({
        code,
        message: expect.stringContaining(cause),
      });
    }
    expect(await rowsOf(project)).toEqual(before);
    expect((await call('get_project', { project })).project.columns).not.toContain('extra.tier');
    expect(await call('update_leads', { project, set, confirm: true })).toMatchObject({ updated: 3 });
  });

  it('keeps what the user set over later readings, and still knows the business', async () => {
    const project = 'kept';
    const site = await world.siteWith('desk@kept.example');
    const [id] = await found(project, [place(1, { website: site.url }), place(2)]);
    await call('update_leads', {
      project,
      ids: [id],
      set: { email: 'owner@kept.example', phone: null, address: '9 New Rd, Waco, TX 76701' },
    });
    await call('enrich_leads', { project, reread: true });
    const [row] = await rowsOf(project);
    expect(row).toMatchObject({
      emails: ['owner@kept.example'],
      street: '9 New Rd',
      city: 'Waco',
      postalCode: '76701',
    });
    expect(row.phone).toBeUndefined();
    expect(await found(project, [place(1, { placeId: undefined })])).toEqual([]);
  });

  it('changes with an imported cell only what that cell said, also on a lead from elsewhere', async () => {
    const project = 'mixed';
    const site = await world.siteWith('desk@mixed.example');
    const [own] = await imported(project, 'Company,Work Email,Website', `Oak,old@mixed.example,${site.url}`);
    await call('enrich_leads', { project });
    const [other] = await found(project, [place(5)]);
    await call('update_leads', {
      project,
      rows: [own, other].map((id, at) => ({ id, 'Work Email': `new${at}@mixed.example` })),
    });
    expect((await rowsOf(project)).map(({ emails }) => emails)).toEqual([
      ['new0@mixed.example', 'desk@mixed.example'],
      ['new1@mixed.example'],
    ]);
  });

  it('takes a row back whole, and has the site read that it now names', async () => {
    const project = 'moved';
    const [old, current] = [await world.siteWith('desk@old.example'), await world.siteWith('desk@current.example')];
    const [id] = await imported(project, 'Company,Website', `Oak,${old.url}`);
    await call('enrich_leads', { project });
    const [{ emails, ...row }] = await rowsOf(project, { fields: ['id', 'name', 'source', 'firstSeen', 'emails'] });
    expect(await call('update_leads', { project, rows: [{ ...row, website: current.url }] })).toMatchObject({
      updated: 1,
    });
    expect((await call('enrich_leads', { project })).items).toMatchObject([{ id, emails: ['desk@current.example'] }]);
  });

  it('leaves a cleared column out of a row, also when it is asked for by name', async () => {
    const project = 'cleared';
    const [id] = await imported(project, ...THREE);
    for (const value of ['x', null])
      await call('update_leads', { project, ids: [id], set: { Deal: value, notes: value } });
    expect((await rowsOf(project, { fields: ['name', 'Deal', 'notes'] }))[0]).toEqual({ name: 'Oak' });
  });

  it('takes names that objects have as plain columns', async () => {
    const [id] = await imported('odd', ...THREE);
    await call('update_leads', { project: 'odd', ids: [id], set: { constructor: 'x', toString: 'y' } });
    expect((await rowsOf('odd'))[0].extra).toEqual({ Deal: '$5', constructor: 'x', toString: 'y' });
  });
});

describe('lead IDs', () => {
  it('choose no lead when the list is empty, even with confirm', async () => {
    const args = { project: 'none chosen', ids: [], confirm: true };
    await imported(args.project, ...THREE);
    expect(await call('update_leads', { ...args, set: { status: 'won' } })).toMatchObject({ updated: 0 });
    expect(await call('delete_leads', args)).toMatchObject({ status: 'empty', deleted: 0 });
    expect(await call('delete_leads', { ...args, where: ['name=Oak'] })).toMatchObject({ deleted: 1, remaining: 2 });
  });

  it('are never given again, after a deletion or in a project made anew', async () => {
    const project = 'reborn';
    const first = await imported(project, ...THREE);
    expect((await call('delete_leads', { project, ids: [first[0], 'nope-1'] })).error.code).toBe('lead_not_found');
    expect(await call('delete_leads', { project, ids: [first[2]] })).toMatchObject({ deleted: 1, remaining: 2 });
    const second = await imported(project, ...THREE);
    await call('delete_leads', { project, confirm: true });
    const third = await imported(project, ...THREE);
    expect(second.slice(0, 2)).toEqual(first.slice(0, 2));
    expect(new Set([...first, ...second, ...third]).size).toBe(7);
  });
});

describe('a file imported with another mapping', () => {
  it('corrects its leads, adds none, and stays corrected', async () => {
    const project = 'remapped';
    const site = await world.siteWith('desk@vendor.example');
    const lines = ['Company,Website', `Oak,${site.url}`];
    const [id] = await imported(project, ...lines);
    await call('enrich_leads', { project });
    await call('update_leads', { project, ids: [id], set: { status: 'won' } });
    const reply = await call('import_leads', { project, text: lines.join('\n'), mapping: { Website: 'extra' } });
    expect(reply).toMatchObject({ added: 0, updated: 1 });
    await imported(project, ...lines);
    expect((await rowsOf(project)).map(({ firstSeen, source, ...row }) => row)).toEqual([
      { id, name: 'Oak', status: 'won', extra: { Website: site.url } },
    ]);
    expect(await found(project, [place(6, { website: site.url })])).toHaveLength(1);
  });
});

describe('an export that comes back', () => {
  it('updates its leads from an added column, and keeps its headers', async () => {
    const project = 'back';
    const [id] = await found(
      project,
      range(11, 14).map((number) => place(number)),
    );
    const sheet = await exportedSheet(call, project);
    sheet.set(id, 'Status', 'contacted');
    expect(await call('import_leads', { project, text: sheet.text() })).toMatchObject({ added: 0, updated: 1 });
    expect(names(await call('list_leads', { project, where: ['status!=contacted'] }))).toEqual([
      'Practice 12',
      'Practice 13',
    ]);
    const lowered = (headers) => new Set(headers.map((header) => header.toLowerCase()));
    expect(lowered((await exportedSheet(call, project)).headers)).toEqual(lowered(sheet.headers));

    await call('update_leads', { project, ids: [id], set: { status: 'won' } });
    expect(await call('import_leads', { project, text: sheet.text() })).toMatchObject({ added: 0, updated: 0 });
    expect((await rowsOf(project))[0].status).toBe('won');
  });

  it('fills only empty columns when it has no IDs, and overwrites no lead whose ID has slipped a row', async () => {
    const project = 'slipped';
    const [one, two] = await found(project, [place(41), place(42)]);
    const [bare, slipped] = [await exportedSheet(call, project), await exportedSheet(call, project)];
    await call('update_leads', { project, ids: [two], set: { status: 'won' } });
    for (const id of [one, two]) {
      bare.set(id, 'Status', 'contacted');
      bare.set(id, 'Leadline ID', '');
    }
    expect(await call('import_leads', { project, text: bare.text() })).toMatchObject({ added: 0, updated: 1 });
    slipped.set(two, 'Leadline ID', one);
    slipped.set(one, 'Leadline ID', two);
    expect((await call('import_leads', { project, text: slipped.text() })).skipped).toHaveLength(2);
    expect(await rowsOf(project)).toMatchObject([
      { name: 'Practice 41', status: 'contacted' },
      { name: 'Practice 42', status: 'won' },
    ]);
  });

  it('does not take a withheld address for one that the user removed', async () => {
    const project = 'gaps';
    const site = await world.siteWith('jo@gaps.example', 'desk@gaps.example');
    await found(project, [place(21, { website: site.url })]);
    const earlier = await exportedSheet(call, project);
    await call('import_leads', { suppress: true, text: 'Email\njo@gaps.example' });
    for (const sheet of [earlier, await exportedSheet(call, project)]) {
      expect(await call('import_leads', { project, text: sheet.text() })).toMatchObject({ added: 0, updated: 0 });
    }
    expect(notesOf(await call('list_leads', { project }))).toMatch(/address or phone withheld/);
  });

  it('loses and duplicates nothing, in any sequence of edits, exports, imports and deletions', async () => {
    const COLUMNS = {
      Company: ['Oak', 'Ash', 'Yew'],
      'Work Email': ['a@x.example', 'b@x.example', ''],
      Deal: ['$1', '=2', ''],
      status: ['new', 'won', ''],
    };
    const cell = { lead: fc.nat(9), column: fc.constantFrom(...Object.keys(COLUMNS)), choice: fc.nat(2) };
    const step = fc.record({
      ...cell,
      file: fc.nat(9),
      act: fc.constantFrom('update', 'update', 'export', 'type', 'type', 'type', 'import', 'import', 'delete', 'add'),
    });
    let run = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
        const project = `sequence ${run++}`;
        const ids = await imported(project, 'Company,Work Email,Deal,status', 'Elm,a@x.example,$1,', 'Fir,,,new');
        const model = new Map(
          ids.map((id, at) => [
            id,
            [
              { Company: 'Elm', 'Work Email': 'a@x.example', Deal: '$1', status: '' },
              { Company: 'Fir', 'Work Email': '', Deal: '', status: 'new' },
            ][at],
          ]),
        );
        const exportNow = async () => ({
          sheet: await exportedSheet(call, project),
          was: structuredClone(model),
          typed: new Map(),
        });
        const files = [await exportNow()];
        // Files that hold one version of a lead cannot be told apart, so a change is taken from them once.
        const taken = new Map();
        for (const [number, { act, lead, column, choice, file: which }] of steps.entries()) {
          const id = [...model.keys()][lead % model.size];
          const value = COLUMNS[column][choice];
          const file = files[which % files.length];
          if (act === 'export') files.push(await exportNow());
          if (act === 'update') {
            await call('update_leads', { project, ids: [id], set: { [column]: value || null } });
            model.get(id)[column] = value;
          }
          if (act === 'type' && file.sheet.has(id)) {
            file.sheet.set(id, column, value);
            file.typed.set(`${id} ${column}`, [id, column, value]);
          }
          if (act === 'import') {
            expect(await call('import_leads', { project, text: file.sheet.text() })).toMatchObject({ added: 0 });
            for (const [id, column, value] of file.typed.values()) {
              const key = `${id} ${column} ${file.sheet.get(id, 'Leadline version')}`;
              if (!model.has(id) || value === file.was.get(id)[column] || taken.get(key) === value) continue;
              taken.set(key, value);
              model.get(id)[column] = value;
            }
          }
          if (act === 'delete' && model.size > 1) {
            await call('delete_leads', { project, ids: [id] });
            model.delete(id);
          }
          if (act === 'add') {
            const added = (await imported(project, 'Company', `Firm ${number}`)).at(-1);
            model.set(added, { Company: `Firm ${number}`, 'Work Email': '', Deal: '', status: '' });
          }
        }
        const rows = await rowsOf(project, { fields: ['id', ...Object.keys(COLUMNS)] });
        const blank = { 'Work Email': '', Deal: '', status: '' };
        expect(rows.map((row) => ({ ...blank, ...row }))).toEqual([...model].map(([id, cells]) => ({ id, ...cells })));
      }),
      { seed: 14, numRuns: 6, endOnFailure: true },
    );
  });
});
