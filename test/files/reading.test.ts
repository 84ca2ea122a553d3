import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { meaningOf } from '../../src/leads/import/headers.js';
import { readLeads } from '../../src/leads/import/read-leads.js';
import { leadRow } from '../../src/leads/lead.js';

const sample = (name: string) => readFileSync(new URL(`samples/${name}.csv`, import.meta.url));
const rowsOf = async (content) => (await readLeads(content)).rows.map(({ lead }) => leadRow(lead));
const cellsOf = async (content) => (await readLeads(content)).rows.map(({ lead }) => lead.imported.cells);

describe('CRM exports', () => {
  it('reads HubSpot companies', async () => {
    const [harbor, mueller] = await rowsOf(sample('hubspot-companies'));
    expect(harbor).toMatchObject({
      name: 'Harbor Dental, P.C.',
      category: 'Dentistry',
      address: '12 Brattle St, Cambridge, MA 02138, United States',
      phone: '+16175550142',
      website: 'https://harbordental.example/cambridge',
      socials: { linkedin: 'https://www.linkedin.com/company/harbor-dental' },
      extra: { 'Record ID': '18230041172', 'Company owner': 'Sales Desk', 'Postal Code': '02138' },
    });
    expect(mueller).toMatchObject({ phone: '+4930901820', website: 'zahnaerzte-mueller.example' });
  });

  it("reads Salesforce leads without the owner's email, the fax or a Hot rating", async () => {
    const [ann] = await rowsOf(sample('salesforce-leads'));
    expect(ann).toEqual({
      name: 'Lone Star Smiles',
      address: '100 Congress Ave, Austin, TX 78701',
      phone: '(512) 555-0100',
      otherPhones: ['512-555-0177'],
      website: 'www.lonestarsmiles.example',
      emails: ['ann@lonestarsmiles.example'],
      extra: expect.objectContaining({ FirstName: 'Ann', Rating: 'Hot', Description: 'Called twice.\nPrefers email.' }),
    });
  });

  it('reads Pipedrive people', async () => {
    expect(await rowsOf(sample('pipedrive-people'))).toMatchObject([
      { name: 'Lone Star Smiles', emails: ['ann@lonestarsmiles.example', 'info@lonestarsmiles.example'] },
      { name: 'José Example', phone: '+34612345678', emails: ['jose@mail.example'] },
      { name: 'Bayside Ortho', phone: '617-555-0123', address: '1 Wharf Rd, Boston, MA 02110, USA' },
    ]);
  });

  it('maps unknown headers by their values', async () => {
    const { mapping } = await readLeads(sample('hand-made'));
    expect(mapping).toEqual({ Who: 'name', 'Where online': 'website', 'Reach at': 'emails', Stars: 'rating' });
  });

  it('does not mix a billing address with a shipping one', async () => {
    const text =
      'Account Name,Shipping City,Billing Street,Billing City,Shipping Zip\nAcme,Reno,1 Main St,Austin,89501';
    expect((await rowsOf(text))[0].address).toBe('1 Main St, Austin');
  });

  it("leaves out a Salesforce report's footer, and reports each line", async () => {
    const footer = '\n\n"My Accounts"\n"Copyright (c) 2000-2026 salesforce.com, inc. All rights reserved."\n"Acme Inc"';
    const { rows, skipped } = await readLeads(`Account Name,Website\nA,a.example${footer}`);
    expect(rows).toHaveLength(1);
    expect(skipped.map(({ row }) => row)).toEqual([4, 5, 6]);
  });

  it.each([
    ['company', ['Company name', 'ACCOUNT_NAME', 'Organization - Name', 'Business', 'Practice Name', 'Firma']],
    ['emails', ['E-mail', 'Email Address', 'email_2', 'Person - Email - Work', 'Work email', 'Email(s)', 'Email__c']],
    ['phone', ['Phone #', 'Mobile Phone Number', 'Tel.', 'Téléphone', 'Person - Phone - Mobile', 'Contact number']],
    ['website', ['Web site', 'Company Domain Name', 'URL', 'Homepage', ' website ']],
    ['postcode', ['Billing Zip/Postal Code', 'MailingPostalCode', 'ZIP']],
    ['social', ['Facebook Company Page', 'LinkedIn URL', 'Twitter Handle']],
    [undefined, ['Company owner', 'Owner Email', 'Email Opt Out', 'Account Number', 'Lead Source', 'Logo URL', 'Fax']],
  ])('knows the headers for %s', (role, headers) => {
    expect(headers.map((header) => meaningOf(header)?.role)).toEqual(headers.map(() => role));
  });
});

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
      [{ website: 'a.example' }, { emails: ['ann@b.example'] }, { phone: '512-555-0100' }],
    ],
    ['Name,Type,Source\nAcme,Prospect,Web', [{ name: 'Acme', extra: { Type: 'Prospect', Source: 'Web' } }]],
    ['Name,Source\nAcme,Leadline import', [{ name: 'Acme', extra: { Source: 'Leadline import' } }]],
    ['a.example b.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['1. a.example\n- b.example', [{ website: 'a.example' }, { website: 'b.example' }]],
    ['Domain,Tier\na.example,Gold', [{ website: 'a.example', extra: { Tier: 'Gold' } }]],
    ['Name, Notes\nAcme, "say ""a, b"", c"', [{ name: 'Acme', extra: { Notes: 'say "a, b", c' } }]],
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

  it('keeps ragged rows and unreadable contacts, and names their rows', async () => {
    const { rows, notes } = await readLeads('Name,Phone\nA\nB,512-555-0100,spare\nC,1.51256E+10\nD,n/a');
    expect(rows.map(({ lead }) => leadRow(lead))).toEqual([
      { name: 'A' },
      { name: 'B', phone: '512-555-0100', extra: { 'Column 3': 'spare' } },
      { name: 'C' },
      { name: 'D' },
    ]);
    expect(notes).toEqual([expect.stringMatching(/more cells.*: 3\./), expect.stringMatching(/cannot be read.*: 4\./)]);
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
