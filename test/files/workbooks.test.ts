import { zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { LeadTable } from '../../src/leads/import/read-leads.js';
import { fixture, readLeads, rowsOf } from './read.js';
import { workbook } from './workbook.js';

const LEADS = [
  ['Company', 'Website'],
  ['Acme', 'a.example'],
];

async function textOf(cell, options?) {
  const { cells } = await readLeads(
    workbook(
      {
        Leads: [
          ['Company', 'Value'],
          ['Acme', cell],
        ],
      },
      options,
    ),
  );
  return cells[0][1];
}

it.each([
  [[2138, '00000'], '02138'],
  [[21381234, '00000\\-0000'], '02138-1234'],
  [[5125550100, '[<=9999999]###\\-####;\\(###\\)\\ ###\\-####'], '(512) 555-0100'],
  [[15125550100, '\\+0'], '+15125550100'],
  [{ xml: '><v>1.51255501E+10</v>' }, '15125550100'],
  [4.1000000000000005, '4.1'],
  [[1234.567, '"$"#,##0.00'], '1234.567'],
  [[0.125, '#9'], '12.5%'],
  [[46095, '#14'], '2026-03-14'],
  [[46095.5, 'dd/mm/yyyy\\ hh:mm'], '2026-03-14 12:00:00'],
  [[0.75, 'h:mm AM/PM'], '18:00:00'],
  [[7, '0 "days"'], '7 days'],
  [[7, '[[broken'], '7'],
  [{ xml: 't="b"><v>1</v>' }, 'TRUE'],
  [{ xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' }, '#DIV/0!'],
  [{ xml: 't="str"><f>A1&amp;"!"</f><v>saved</v>' }, 'saved'],
  [{ xml: 't="inlineStr"><is><r><t>a &amp;</t></r><r><t> b</t></r><rPh><t>hint</t></rPh></is>' }, 'a & b'],
  ['one_x000D_\ntwo _x005F_x0041_', 'one\ntwo _x0041_'],
])('reads the cell %j as %j', async (cell, text) => {
  expect(await textOf(cell)).toBe(text);
});

it('reads dates that count from 1904', async () => {
  expect(await textOf([44633, '#14'], { date1904: true })).toBe('2026-03-14');
});

it('numbers rows as the spreadsheet does, under a title and beside an empty column', async () => {
  const { cells, skipped } = await readLeads(
    workbook({ Leads: [[], ['Report'], [], ...LEADS.map((row) => [undefined, ...row])] }),
  );
  expect(cells).toEqual([['Acme', 'a.example']]);
  expect(skipped).toEqual([{ row: 2, reason: 'above the table' }]);
});

it('passes over a cover and a hidden sheet, names the others, and reads one on request', async () => {
  const file = workbook({ About: [['Made in March']], _old: LEADS, Austin: LEADS, Dallas: [LEADS[0], ['Bolt']] });
  expect(await readLeads(file)).toMatchObject({ sheet: 'Austin', otherSheets: ['About', 'Dallas'] });
  expect((await readLeads(file, { sheet: 'dallas' })).rows).toEqual([{ name: 'Bolt' }]);
  await expect(readLeads(file, { sheet: 'Waco' })).rejects.toThrow(
    /Its sheets are "About", "_old", "Austin", "Dallas"/,
  );
  await expect(readLeads('Name\nAcme', { sheet: 'Austin' })).rejects.toThrow(/this file is text/);
});

it('reads the targets of links and of HYPERLINK formulas', async () => {
  expect(await rowsOf(fixture('links.xlsx'))).toEqual([
    { name: 'Oak Ltd', website: 'https://oak.example/', emails: ['info@oak.example'] },
    { name: 'Elm Ltd', website: 'https://elm.example/', emails: ['info@elm.example'] },
  ]);
  const sites = (await rowsOf(fixture('link-formula.xlsx'))).map(({ website }) => website);
  expect(sites).toEqual(['https://oak.example/', 'https://elm.example/']);
});

it('keeps a linked name, and an address that was typed over a link', async () => {
  const link = (target: string, text: string) => ({ xml: `t="str"><f>HYPERLINK("${target}",B9)</f><v>${text}</v>` });
  const row = [link('https://oak.example/', 'Oak Ltd'), link('mailto:old@oak.example', 'new@oak.example')];
  expect(await rowsOf(workbook({ Leads: [['Company', 'Email'], row] }))).toEqual([
    { name: 'Oak Ltd', website: 'https://oak.example/', emails: ['new@oak.example'] },
  ]);
});

it("gives a merged cell's value to each of its rows", async () => {
  expect(await rowsOf(fixture('merged.xlsx'))).toMatchObject([
    { name: 'Oak Ltd', website: 'oak.example', contactName: 'Ana Roe' },
    { name: 'Oak Ltd', website: 'oak.example', contactName: 'Bo Lee' },
  ]);
});

it('refuses a workbook that is cut short, and an archive that is none', async () => {
  await expect(readLeads(workbook({ LEADS }).subarray(0, 300))).rejects.toThrow(/damaged/);
  await expect(readLeads(Buffer.from(zipSync({ 'a.csv': Buffer.from('a') })))).rejects.toThrow(/not an XLSX workbook/);
});

it('refuses a workbook that inflates hugely, whether or not it declares so', async () => {
  const bomb = workbook({ Leads: ' '.repeat(11 * 2 ** 20) });
  await expect(readLeads(bomb)).rejects.toThrow(/200 times its size/);
  const declaredSize = bomb.indexOf('PK\x01\x02') + 24;
  bomb.writeUInt32LE(1000, declaredSize);
  await expect(readLeads(bomb)).rejects.toThrow(/damaged/);
  bomb.writeUInt32LE(2 ** 31, declaredSize);
  await expect(readLeads(bomb)).rejects.toThrow(/250 MB/);
});

it('reads thousands of shared texts in any script', async () => {
  const names = Array.from({ length: 1000 }, (_, index) => `${['Oak', 'Müller’s', '歯科', '🦷'][index % 4]} ${index}`);
  const table = await LeadTable.read(workbook({ Leads: [['Name'], ...names.map((name) => [name])] }));
  expect(table.rows.flatMap((row) => row.cells)).toEqual(names);
});

it('refuses a small sheet that stands for a huge table', async () => {
  const repeated = '<row><c t="s"><v>0</v></c></row>'.repeat(3000);
  const strings = [`<t>${'x'.repeat(30_000)}</t>`];
  await expect(readLeads(workbook({ repeated }, { strings }))).rejects.toThrow(/60 million characters/);
  await expect(readLeads(workbook({ far: '<row><c r="XFD1"><v>1</v></c></row>' }))).rejects.toThrow(/1,000 columns/);
});
