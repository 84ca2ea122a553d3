import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { fixture, readLeads, rowsOf } from './read.js';

const cellsOf = async (content) => (await readLeads(content)).cells;

describe('files as people save them', () => {
  const CELLS = [
    ['Crêpe, Inc.', 'a.example', '02138'],
    ['Bolt’s', 'b.example', '10115'],
  ];
  const table = (delimiter = ',', newline = '\n') =>
    Papa.unparse([['Company', 'Website', 'Zip'], ...CELLS], { delimiter, newline });
  const utf16 = Buffer.from(`\uFEFF${table('\t', '\r\n')}`, 'utf16le');

  it.each([
    ['semicolons', table(';')],
    ['pipes', table('|')],
    ['old Mac line ends', table(',', '\r')],
    ['mixed line ends', table().replace('\n', '\r\n')],
    ['a separator hint', `sep=^\r\n${table('^')}`],
    ['a UTF-8 byte-order mark', Buffer.from(`\uFEFF${table()}`)],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', Buffer.from(utf16).swap16()],
    ['Windows-1252', Buffer.from(table(';').replace('’', '\x92'), 'latin1')],
    ['titles with commas over semicolons', `Contacts\nAustin, Dallas, Waco\n\n${table(';')}`],
    ['export details', `Exported by,desk@seller.example\n${table()}`],
    ['blank rows', `\n\n${table(',', '\n,,\n\n')}\n \n`],
    ['an empty first column', table().replace(/^/gm, ',')],
    ['a separator at the end of each row', table().replace(/$/gm, ',')],
    ['a space after each comma', 'Company, Website, Zip\n"Crêpe, Inc.", "a.example", 02138\nBolt’s, b.example, 10115'],
    ['a code fence', `\`\`\`csv\n${table()}\n\`\`\`\n`],
    [
      'a Markdown table',
      '| Company | Website | Zip |\n|---|:---|---|\n| Crêpe, Inc. | a.example | 02138|\n| Bolt’s | b.example | 10115|',
    ],
    ['the header repeated', table().replace('\nBolt', '\nCompany,Website,Zip\nBolt')],
  ])('reads %s', async (_, content) => {
    expect((await cellsOf(content)).map((cells) => cells.map((cell) => cell.trimEnd()))).toEqual(CELLS);
  });

  it.each([
    ['Domain\na.example\nb.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['My prospects\na.example\nb.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['# From the fair\na.example\nb.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['a.example, b.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    [
      'a.example\nAnn <Ann@B.example>\n512-555-0100',
      [
        { website: 'a.example' },
        { emails: ['ann@b.example'], extra: { Contact: 'Ann <Ann@B.example>' } },
        { phone: '512-555-0100' },
      ],
    ],
    ['Name,Type,Source\nAcme,Prospect,Web', [{ name: 'Acme', extra: { Type: 'Prospect', Source: 'Web' } }]],
    ['Name,Source\nAcme,Leadline import', [{ name: 'Acme', extra: { Source: 'Leadline import' } }]],
    ['a.example b.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['1. a.example\n- b.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['Domain,Tier\na.example,Gold', [{ website: 'a.example', extra: { Tier: 'Gold' } }]],
    [
      'Name, Notes\nAcme, "say ""a, b"", c"',
      [{ name: 'Acme', notes: 'say "a, b", c', extra: { Notes: 'say "a, b", c' } }],
    ],
    ['Acme\nBolt', [{ name: 'Acme' }, { name: 'Bolt' }]],
    ['Company\nAcme, Inc.\nBolt, LLC', [{ name: 'Acme, Inc.' }, { name: 'Bolt, LLC' }]],
    [
      'Acme,\nBolt,b.example\nCedar,c.example',
      [{ name: 'Acme' }, { name: 'Bolt', website: 'b.example' }, { name: 'Cedar', website: 'c.example' }],
    ],
    ['Name\tWebsite\n"Best" Dental\ta.example', [{ name: '"Best" Dental', website: 'a.example' }]],
    [
      'Name,Phone\nA,"512-555-0100, 512-555-0101"\nB,\'+15125550102',
      [
        { name: 'A', phone: '512-555-0100', otherPhones: ['512-555-0101'] },
        { name: 'B', phone: '+15125550102' },
      ],
    ],
  ])('reads the list %j', async (text, rows) => {
    expect(await rowsOf(text)).toEqual(rows);
  });

  it("leaves out a Salesforce report's footer, and reports each line", async () => {
    const footer = '\n\n"My Accounts"\n"Copyright (c) 2000-2026 salesforce.com, inc. All rights reserved."\n"Acme Inc"';
    const { rows, skipped } = await readLeads(`Account Name,Website\nA,a.example${footer}`);
    expect(rows).toHaveLength(1);
    expect(skipped.map(({ row }) => row)).toEqual([4, 5, 6]);
  });

  it.each([',,,-', '(text),(address),(link),(1-5)', ',,,stars', 'n/a,n/a,-,0'])('makes no lead of %j', async (line) => {
    const { rows, skipped } = await readLeads(`Company,Email,Facebook,Rating\n${line}\nOak Ltd,ana@oak.example,,4.5`);
    expect([rows.map(({ name }) => name), skipped]).toEqual([['Oak Ltd'], [{ row: 2, reason: 'holds no lead' }]]);
  });

  it.each([
    ['"wants the "Pro" plan"', 'wants the "Pro" plan'],
    ['"wants "Pro""', 'wants "Pro"'],
    ['"says "yes", maybe"', 'says "yes", maybe'],
    ['"5" nails"', '5" nails'],
    ['"wants \\"Pro\\" now"', 'wants "Pro" now'],
    ['"Pro" plan', '"Pro" plan'],
  ])('reads the quotes in %s as part of their cell', async (typed, cell) => {
    const text = fixture('undoubled.csv').toString().replace('"wants the "Pro" plan"', typed);
    expect((await cellsOf(text)).map((cells) => cells[2])).toEqual([cell, 'ok']);
  });

  it.each([
    ['one-byte.csv', 'utf-8', 'Café Müller'],
    ['sjis.csv', 'Shift_JIS', '山田商事'],
  ])('reads %s with the encoding that its note asks for', async (file, encoding, name) => {
    expect((await readLeads(fixture(file))).notes).toEqual([expect.stringContaining('"encoding"')]);
    expect((await rowsOf(fixture(file), { encoding }))[0].name).toBe(name);
    await expect(readLeads(fixture(file), { encoding: 'klingon' })).rejects.toThrow(/"encoding" must be/);
  });

  it('keeps ragged rows and unreadable contacts, and names their rows', async () => {
    const { rows, notes } = await readLeads('Name,Phone\nA\nB,512-555-0100,spare\nC,1.51256E+10\nD,n/a');
    expect(rows).toEqual([
      { name: 'A' },
      { name: 'B', phone: '512-555-0100', extra: { 'Column 3': 'spare' } },
      { name: 'C', extra: { Phone: '1.51256E+10' } },
      { name: 'D', extra: { Phone: 'n/a' } },
    ]);
    expect(notes).toEqual([
      expect.stringMatching(/more cells.* in row 3\./),
      expect.stringMatching(/cannot be read.* in row 4\./),
    ]);
  });

  it('keeps any cell, whatever the separator, line end and quoting', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab é"\',;\t|\n=+😀'), maxLength: 8 });
    const dialect = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      newline: fc.constantFrom('\n', '\r\n', '\r'),
      quotes: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1 }), dialect, async (pairs, how) => {
      const cells = pairs.map((pair, index) => [...pair, `site${index}.example`]);
      expect(await cellsOf(Buffer.from(Papa.unparse([['Name', 'Notes', 'Website'], ...cells], how)))).toEqual(cells);
    });
    await fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

describe('refusals', () => {
  it.each([
    ['an empty file', Buffer.alloc(0), /is empty/],
    ['a lone header', 'Name,Email\n', /no rows/],
    ['an unclosed quote', 'Name,Website\nA,a.example\n"B,b.example\nC,c.example', /Row 3 has a quotation mark/],
    ['no lead columns', 'x,y\n1,2', /No column holds.*"x", "y"/],
    ['a web page', '<!DOCTYPE html><p>Sign in', /web page/],
    ['JSON', '[\n{"name":"A"}]', /is JSON/],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old XLS/],
    ['a picture', Buffer.from('89504e470d0a1a0a0000000d', 'hex'), /binary/],
    ['over 20 MB', Buffer.alloc(20 * 2 ** 20 + 1), /20 MB/],
    ['over 100,000 rows', `Name\n${'A\n'.repeat(100_001)}`, /100,000 rows/],
    ['over 1,000 columns', `Name${',x'.repeat(1000)}\nA`, /1,000 columns/],
  ])('names the cause for %s', async (_, content, message) => {
    await expect(readLeads(content)).rejects.toThrow(message);
  });
});
