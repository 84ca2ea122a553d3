import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openLists, type } from './lists.js';
import { fixture } from './read.js';
import { workbook } from './workbook.js';

const lists = openLists();
const business = (name: string, more = {}) => ({
  name,
  source: 'overture',
  openId: `open-${name}`,
  emails: [`info@${name.toLowerCase()}.example`],
  ...more,
});

const STARTS = {
  found: (project: string) =>
    lists.find(
      project,
      ['Oak', 'Elm', 'Fir'].map((name) => business(name)),
    ),
  imported: (project: string) =>
    lists.import(project, 'Company,Email\nOak,info@oak.example\nElm,info@elm.example\nFir,info@fir.example'),
};
async function started(how: keyof typeof STARTS = 'found') {
  const project = lists.newName();
  await STARTS[how](project);
  return { project, ids: (await lists.rows(project)).map(({ id }) => id) };
}

describe('an export that comes back untouched', () => {
  const PIECES = [...'ab é"\',;\t\n=+-@<&😀\u0007', '007', '_x0041_', '+15125550100', '-1.5', 'Email'];
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const file = fc
    .record({
      headers: fc.tuple(text, text, fc.constantFrom('', '2024', '__proto__', 'Name', 'name', 'firstSeen')),
      rows: fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 4 }),
    })
    .map(({ headers, rows }) => [
      ['Name', ...headers, 'Website'],
      ...rows.map((row, index) => [`N${index}`, ...row, 'a.example']),
    ]);

  it('holds imported cells as they came in XLSX, and none that starts a formula in CSV', async () => {
    const property = fc.asyncProperty(file, async (table) => {
      const project = lists.newName();
      await lists.import(project, table);
      expect((await lists.table(project, { format: 'xlsx' })).map((row) => row.slice(0, 5))).toEqual(table);
      const cells = (await lists.table(project)).flat();
      expect(cells.filter((cell) => /^\s*[=+\-@]/.test(cell) && !/^[+-][\d.,+]+$/.test(cell))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it.each(['csv', 'xlsx'])(
    'adds and alters nothing as %s, and carries found leads to another project',
    async (format) => {
      const property = fc.asyncProperty(file, file, text, fc.boolean(), async (first, second, name, isFoundFirst) => {
        const project = lists.newName();
        const found = business('Yew', {
          name: `x${name}`,
          rating: 4.5,
          latitude: -30.25,
          emails: ['a@c.example', 'b@c.example'],
          people: [{ name: 'Ana Roe', role: 'Owner', email: 'a@c.example' }],
          siteIssues: ['no-https', 'outdated'],
          socials: { facebook: 'f', xing: 'x' },
        });
        await lists.find(project, [found]);
        if (isFoundFirst) await lists.exportBytes(project);
        for (const table of [first, second]) await lists.import(project, table);
        const before = await lists.rows(project);
        const bytes = await lists.exportBytes(project, { format });

        expect(await lists.import(project, bytes)).toMatchObject({ added: 0, unchanged: before.length, skipped: [] });
        expect(await lists.rows(project)).toEqual(before);
        await lists.import(`${project} copy`, bytes);
        expect((await lists.rows(`${project} copy`))[0]).toMatchObject({ ...found, firstSeen: '2026-01-02' });
      });
      await fc.assert(property, { seed: 3, numRuns: 10 });
    },
  );

  it('adds nothing as a CSV of format 1, which guarded dashed phones', async () => {
    await lists.import('old', 'Company,Phone\nOak,+1-201-555-2512');
    const reply = await lists.import('old', "Company,Phone,Leadline firstSeen\nOak,'+1-201-555-2512,2026-01-02");
    expect(reply).toMatchObject({ added: 0, unchanged: 1 });
  });

  it('continues a value that is too long for an XLSX cell in the next column, and joins it again', async () => {
    const long = `a${'😀'.repeat(20_000)}`;
    await lists.import('long', `Name,Story,Website\nAcme,${long},a.example`);
    const [headers, row] = await lists.table('long', { format: 'xlsx' });
    expect(headers.slice(0, 4)).toEqual(['Name', 'Story', 'Story (continued)', 'Website']);
    expect([`${row[1]}${row[2]}`, row[1].length]).toEqual([long, 32_767]);
    const bytes = await lists.exportBytes('long', { format: 'xlsx' });
    expect(await lists.import('long', bytes)).toMatchObject({ added: 0, unchanged: 1 });
  });

  it('alters nothing after a spreadsheet has rewritten its numbers, dates and letters', async () => {
    const rewritten = {
      '02138': '2138',
      '+15125550100': '15125550100',
      '+442079460958': '4.42079E+11',
      '+1-201-555-2512': '-3267',
      '2026-01-02': '1/2/2026',
      '14.03.2026': '14.03.26',
      '30.26715312345': '30.26715312',
      '4.5': '4,5',
      '$12,500': '$12,500.00 ',
      true: 'TRUE',
      Łódź: 'Lódz',
      山田: '??',
    };
    await lists.import('excel', [
      ['Company', 'Detail'],
      ...Object.keys(rewritten).map((cell, at) => [`Firm ${at}`, cell]),
    ]);
    const saved = (await lists.table('excel')).map((row) => row.map((cell) => rewritten[cell] ?? cell).join(';'));
    expect(await lists.import('excel', saved.join('\r\n'))).toMatchObject({ added: 0, updated: 0, skipped: [] });
  });

  it.each([{ preset: 'salesforce' }, { fields: ['name', 'email'] }])('undoes no later edit as %j', async (args) => {
    const { project, ids } = await started();
    const table = await lists.table(project, args);
    await lists.update(project, [{ id: ids[0], email: 'ana@oak.example', name: 'Oak Ltd' }]);
    type(table, 2, 'Status', 'sent');
    expect(await lists.import(project, table)).toMatchObject({ added: 0, updated: 1, unchanged: 2 });
    expect(await lists.rows(project)).toMatchObject([
      { name: 'Oak Ltd', emails: ['ana@oak.example'] },
      { status: 'sent' },
      {},
    ]);
  });
});

it('corrects garbled leads when their file is imported again with its encoding', async () => {
  await lists.import('garbled', fixture('sjis.csv'));
  const reply = await lists.import('garbled', fixture('sjis.csv'), { encoding: 'shift_jis' });
  expect([reply.updated, (await lists.rows('garbled')).map(({ name }) => name)]).toEqual([1, ['山田商事']]);
});

it('corrects leads that were imported without the merged cells of their workbook', async () => {
  await lists.import('merged', 'Company,Website,Contact,Phone\n,,Bo Lee,+1 (310) 555-0130');
  expect(await lists.import('merged', fixture('merged.xlsx'))).toMatchObject({ added: 1, updated: 1 });
  expect((await lists.rows('merged')).map(({ name }) => name)).toEqual(['Oak Ltd', 'Oak Ltd']);
});

describe('an edited export', () => {
  it.each(['found', 'imported'])('updates %s leads from a new column, and keeps the headers', async (how) => {
    const { project, ids } = await started(how);
    const table = await lists.table(project, { format: 'xlsx' });
    const headers = [...table[0]];
    expect([headers.at(-1), table.slice(1).map((row) => row.at(-1))]).toEqual(['Leadline ID', ids]);
    type(table, 2, 'Status', 'contacted');

    expect(await lists.import(project, workbook({ table }))).toMatchObject({ added: 0, updated: 1, unchanged: 2 });
    expect((await lists.rows(project)).map(({ status }) => status)).toEqual([undefined, 'contacted', undefined]);
    const [next, ...rows] = await lists.table(project, { where: ['status!=contacted'] });
    expect([next, rows.length]).toEqual([headers.toSpliced(-2, 0, 'Status'), 2]);
  });

  it('takes a file of only IDs and a column or two, and undoes nothing by it', async () => {
    const { project, ids } = await started();
    await lists.exportBytes(project);
    await lists.update(project, [{ id: ids[0], email: 'ana@oak.example', status: 'won' }]);
    const text = `Leadline ID,email,Status\n${ids[0]},info@oak.example,\n${ids[1]},bo@elm.example,sent`;
    expect(await lists.import(project, text)).toMatchObject({ added: 0, updated: 1, unchanged: 1 });
    expect((await lists.rows(project)).map(({ emails, status }) => [...emails, status])).toEqual([
      ['ana@oak.example', 'won'],
      ['bo@elm.example', 'sent'],
      ['info@fir.example', undefined],
    ]);
  });

  it('knows the ID column in any spelling, and makes no lead of an unknown ID alone', async () => {
    const { project, ids } = await started();
    expect(await lists.import(project, `leadline_id,Status\n${ids[0]},won\nzzzzzz-1,lost`)).toMatchObject({
      added: 0,
      updated: 1,
      skipped: [{ row: 3, reason: expect.stringContaining('no Leadline ID of this project') }],
    });
  });

  it("takes a name and a phone typed into a preset's file that has lost a column", async () => {
    const { project } = await started();
    const table = (await lists.table(project, { preset: 'salesforce' })).map((row) => row.toSpliced(2, 1));
    type(table, 1, 'First Name', 'Ana');
    type(table, 1, 'Phone', '+1 512 555 0199');
    expect(await lists.import(project, table)).toMatchObject({ updated: 1, unchanged: 2 });
    const [oak] = await lists.rows(project);
    expect([oak.contactName, oak.phone, oak.extra]).toEqual(['Ana', '+15125550199', undefined]);
  });

  it('clears a cell that every export had filled, even without the version column', async () => {
    const { project, ids } = await started('imported');
    const table = (await lists.table(project)).map((row) => row.toSpliced(-2, 1));
    await lists.update(project, [{ id: ids[1], status: 'won' }]);
    await lists.exportBytes(project);
    type(table, 1, 'Email', '');
    type(table, 1, 'status', 'sent');
    await lists.import(project, table);
    const [oak, elm] = await lists.rows(project);
    expect([oak.emails, oak.status, elm.status]).toEqual([undefined, 'sent', 'won']);
  });

  it('keeps the names and places of the columns when a file joins found leads', async () => {
    const { project } = await started();
    const [before] = await lists.table(project);
    await lists.import(project, 'name,Tier\nYew,Gold');
    const [after] = await lists.table(project);
    expect(after).toEqual(before.toSpliced(-2, 0, 'name (imported)', 'Tier'));
  });

  it('changes one address of several, and only once', async () => {
    const project = lists.newName();
    const [{ tag, serial }] = await lists.find(project, [
      business('Oak', { emails: ['a@oak.example', 'b@oak.example'] }),
    ]);
    const id = `${tag}-${serial}`;
    const table = await lists.table(project);
    await lists.update(project, [{ id, emails: ['a@oak.example', 'c@oak.example'] }]);
    type(table, 1, 'email', 'Ana@oak.example');
    await lists.import(project, table);
    expect((await lists.rows(project))[0].emails).toEqual(['ana@oak.example', 'c@oak.example']);
    await lists.update(project, [{ id, email: 'last@oak.example' }]);
    expect(await lists.import(project, table)).toMatchObject({ updated: 0 });
  });

  it("corrects the right address from a preset's rows", async () => {
    const project = lists.newName();
    await lists.find(project, [business('Oak', { emails: ['info@oak.example', 'anna@oak.example'] })]);
    const table = (await lists.table(project, { preset: 'instantly' })).toSpliced(1, 1);
    type(table, 1, 'Email', 'ana@oak.example');
    await lists.import(project, table);
    expect((await lists.rows(project))[0].emails).toEqual(['info@oak.example', 'ana@oak.example']);
  });

  it('adds rows without an ID, and accounts for copied and unreadable ones', async () => {
    const { project, ids } = await started();
    const table = await lists.table(project);
    table.push(
      [...table[1]],
      table[0].map(() => ''),
    );
    type(table, 4, 'name', 'A copy of Oak');
    type(table, 5, 'name', 'Yew');
    type(table, 3, 'email', 'ask reception');
    expect(await lists.import(project, table)).toMatchObject({
      added: 1,
      updated: 0,
      skipped: [
        { row: 2, reason: expect.stringContaining('same Leadline ID') },
        { row: 4, reason: expect.stringContaining('needs an email address') },
        { row: 5, reason: expect.stringContaining('same Leadline ID') },
      ],
    });
    expect(await lists.rows(project)).toMatchObject([
      { id: ids[0], name: 'Oak' },
      {},
      {},
      { name: 'Yew', source: 'import' },
    ]);
  });

  it('never touches the leads of another project', async () => {
    const [one, other] = [await started(), await started('imported')];
    const table = await lists.table(one.project);
    type(table, 1, 'Status', 'won');
    expect(await lists.import(other.project, table)).toMatchObject({ added: 3, updated: 0 });
    expect((await lists.rows(other.project)).map(({ status = '' }) => status)).toEqual(['', '', '', 'won', '', '']);
  });

  it('loses and duplicates nothing in any order of edits, exports and imports', async () => {
    const change = fc.record({
      lead: fc.integer({ min: 0, max: 2 }),
      column: fc.constantFrom('status', 'Line', 'contactName'),
      value: fc.constantFrom('', 'one', 'two'),
    });
    const step = fc.oneof(
      fc.record({ set: change }),
      fc.record({ format: fc.constantFrom('csv', 'xlsx') }),
      fc.record({ file: fc.nat(3), typed: fc.array(change, { maxLength: 3 }) }),
    );
    const steps = fc.array(step, { minLength: 6, maxLength: 12 });
    const property = fc.asyncProperty(fc.constantFrom('found', 'imported'), steps, async (how, all) => {
      const { project, ids } = await started(how);
      const expected = ids.map(() => ({ status: '', Line: '', contactName: '' }));
      const files = [];
      for (const { set, format, file, typed } of all) {
        if (set) {
          await lists.update(project, [{ id: ids[set.lead], [set.column]: set.value || null }]);
          expected[set.lead][set.column] = set.value;
        } else if (format)
          files.push({ table: await lists.table(project, { format }), shown: structuredClone(expected) });
        else if (files.length) {
          const [{ table, shown }] = files.splice(file % files.length, 1);
          const edited = structuredClone(shown);
          for (const { lead, column, value } of typed) {
            type(table, lead + 1, table[0].find((header) => header.endsWith(column)) ?? column, value);
            edited[lead][column] = value;
          }
          for (const { lead, column } of typed) {
            if (edited[lead][column] !== shown[lead][column]) expected[lead][column] = edited[lead][column];
          }
          await lists.import(project, table);
        }
      }
      const rows = await lists.rows(project);
      expect(rows.map(({ id }) => id)).toEqual(ids);
      const held = rows.map(({ status = '', extra, contactName = '' }) => ({
        status,
        Line: extra?.Line ?? '',
        contactName,
      }));
      expect(held).toEqual(expected);
    });
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });
});
