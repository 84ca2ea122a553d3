import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/node';
import { expect, it } from 'vitest';
import { streamProject } from '../../src/leads/export/export.js';
import { importFile } from '../../src/leads/import/import.js';
import { Projects } from '../../src/leads/projects.js';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { temporaryFolder } from '../support/process.js';

const projects = new Projects(openSqliteStore(temporaryFolder()));
const PIECES = [...'ab é"\',;\t\n=+-@<&😀\u0007', '007', '_x0041_', '+15125550100', '-1.5', 'Email'];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(''));
const file = fc.record({
  headers: fc.tuple(text, text, fc.constantFrom('', '2024', '__proto__', 'Name', 'name', 'firstSeen')),
  rows: fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 4 }),
});
let made = 0;

async function exported(project: string, format) {
  const stream = new PassThrough();
  return (await Promise.all([buffer(stream), streamProject(await projects.open(project), format, stream)]))[0];
}

async function held(project: string) {
  const leads = [];
  for await (const batch of (await projects.open(project)).leads()) leads.push(...batch);
  return leads;
}

async function imported({ headers, rows }) {
  const table = [['Name', ...headers, 'Website'], ...rows.map((row, index) => [`N${index}`, ...row, 'a.example'])];
  const project = `project ${made++}`;
  await importFile(projects, project, Papa.unparse(table));
  return { project, table };
}

it('exports imported cells to XLSX as they came, by an independent reader', async () => {
  const property = fc.asyncProperty(file, async (given) => {
    const { project, table } = await imported(given);
    const sheet = await readSheet(await exported(project, 'xlsx'), { trim: false });
    expect(sheet.map((row) => row.slice(0, -1).map((cell) => cell ?? ''))).toEqual(table);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('lets no CSV cell start a formula', async () => {
  const property = fc.asyncProperty(file, async (given) => {
    const csv = (await exported((await imported(given)).project, 'csv')).toString();
    const risky = Papa.parse<string[]>(csv, { delimiter: ',' })
      .data.flat()
      .filter((cell) => /^\s*[=+\-@]/.test(cell));
    expect(risky.filter((cell) => !/^[+-][\d.]+$/.test(cell))).toEqual([]);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

it.each(['csv', 'xlsx'])('adds and alters nothing when its own %s export comes back', async (format) => {
  const property = fc.asyncProperty(file, file, text, async (first, second, name) => {
    const { project } = await imported(first);
    await importFile(
      projects,
      project,
      Papa.unparse([
        ['Company', ...second.headers, 'Email'],
        ['B', ...second.rows[0], 'b@b.example'],
      ]),
    );
    const found = {
      name: `x${name}`,
      placeId: 'place-1',
      rating: 4.5,
      emails: ['a@c.example', 'b@c.example'],
      socials: { facebook: 'f', xing: 'x' },
    };
    await projects.addFound(project, 'job', [found], '2026-01-02');
    const before = await held(project);
    const bytes = await exported(project, format);

    expect(await importFile(projects, project, bytes)).toMatchObject({
      added: 0,
      unchanged: before.length,
      skipped: [],
    });
    expect(await held(project)).toEqual(before);
    await importFile(projects, `${project} copy`, bytes);
    expect((await held(`${project} copy`)).at(-1)).toMatchObject({ found, firstSeen: '2026-01-02' });
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

it('continues a value that is too long for an XLSX cell in the next column, and joins it again', async () => {
  const long = `a${'😀'.repeat(20_000)}`;
  await importFile(projects, 'long', `Name,Notes,Website\nAcme,${long},a.example`);
  const bytes = await exported('long', 'xlsx');
  const [headers, row] = await readSheet(bytes);
  expect(headers.slice(0, 4)).toEqual(['Name', 'Notes', 'Notes (continued)', 'Website']);
  expect(`${row[1]}${row[2]}`).toBe(long);
  expect(row[1]).toHaveLength(32_767);
  expect(await importFile(projects, 'long', bytes)).toMatchObject({ added: 0, unchanged: 1 });
});
