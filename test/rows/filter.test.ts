import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FILE_CELLS } from '../../src/rows/fields.js';
import { queryRows } from '../../src/rows/query.js';

function ask(rows, query, rowKind = 'lead') {
  const source = {
    rowKind,
    async *read() {
      yield rows;
    },
  };
  return queryRows(source, query, { frame: { status: 'done' }, replyBytes: 100_000, nextFor: () => 'next' });
}
const names = async (rows, query) => (await ask(rows, query)).items.map(({ name }) => name).join('');
const column = (values, header = 'Value') => values.map((value) => ({ extra: { [header]: value } }));
const valuesOf = async (values, query) => (await ask(column(values), query)).items.map(({ extra }) => extra.Value);

const LEADS = [
  {
    name: 'A',
    id: 2027,
    firstSeen: '2027-01-02',
    city: 'Austin',
    status: 'contacted',
    phone: '+16175550100',
    emails: ['a@oak.example', 'b@oak.example'],
    socials: { facebook: 'https://facebook.com/oak' },
    people: [{ name: 'Jo Müller', role: 'Owner' }],
    latitude: 30.2027,
    [FILE_CELLS]: () => ({ Firma: 'Eiche' }),
  },
  {
    name: 'B',
    firstSeen: '2027-01-02',
    closed: 'permanently',
    phone: '+49301234567',
    source: 'import',
    extra: { Owner: 'O’Brien', Email: 'ask reception', Source: 'Fair' },
  },
  { name: 'C', firstSeen: '2027-01-02', price: 179.99, extra: { Note: 'call (512) 555-0199 in 2027', 'A>B': 'x' } },
];

describe('conditions', () => {
  it.each([
    ['status!=contacted', 'BC'],
    ['closed!=permanently', 'AC'],
    ['email present', 'A'],
    ['Email contains reception', 'B'],
    ['Source=fair', 'B'],
    ['source=import', 'B'],
    ['email=B@oak.example', 'A'],
    ['email 2=a@oak.example', ''],
    ['Leadline email 2=b@oak.example', 'A'],
    ['Leadline ID=2027', 'A'],
    ['facebook missing', 'BC'],
    ['City=austin', 'A'],
    ['firma=Eiche', 'A'],
    ['Firma (imported)=Eiche', 'A'],
    ['people.role=owner', 'A'],
    ['"A>B" present', 'C'],
    ['phone=(617) 555-0100', 'A'],
    ['phone=555-0100', ''],
    ['phone contains (617)', 'A'],
    ['phone contains 030 12', 'B'],
    ['Company Name=B', 'B'],
    ['Phone Number present', 'AB'],
    ['* contains Muller', 'A'],
    ["* contains O'Brien", 'B'],
    ['* contains 617.555.0100', 'A'],
    ['* contains 030 1234567', 'B'],
    ['* contains 0049 (0)30 123 45 67', 'B'],
    ['* contains +1 512 555 0199', 'C'],
    ['* contains 5125550199', 'C'],
    ['* contains $179.99', 'C'],
    ['* contains 2027', 'C'],
    ['* not contains "in 2027 and x=1"', 'ABC'],
    ['firstSeen>=2027', 'ABC'],
  ])('%s', async (condition, expected) => {
    expect(await names(LEADS, { where: [condition] })).toBe(expected);
  });

  it('names an unknown field with the nearest, and passes over a known one that is empty', async () => {
    const { notes } = await ask(LEADS, { where: ['emial missing', 'notes missing'], sort: 'Ownr' });
    expect(notes).toEqual([
      '3 of 3 rows match.',
      'No row has a value for: emial. The nearest field is "email".',
      'No row has a value for: Ownr. The nearest field is "Owner".',
    ]);
  });

  it('keeps the zeros of a code', async () => {
    expect(await valuesOf(['02138', '2138'], { where: ['Value=2138'] })).toEqual(['2138']);
  });
});

describe('amounts and dates', () => {
  it.each([
    [['($5)', '$80', '$950', '$12,500', '$100,000', '$1.2M', 'ask']],
    [['-3,5', '980', '1.250', '12.500,00', '1.250.000']],
    [['99 €', '1.250 €', '12 500 €']],
    [['1,250', '2,5', '10']],
    [['CHF 90.-', "CHF 1'250.50", 'USD 2k', '₹1,25,000']],
    [['.5', '4.125', '4.5', '10']],
    [['09.11.2025', '15.01.2026', '01.03.2026']],
    [['02/01/2026', '13/01/2026', '01/02/2026']],
    [['1/2/26 9:00 AM', '1/2/26 1:00 PM', '1/13/26', '2/1/26']],
    [['Dec 31, 2025', '2026-01-02T10:00:00Z', '3-Feb-26', '15. März 2026', '1 de abril de 2026']],
    [['Élan', 'unit 9', 'Unit 10', 'zoo']],
  ])('sorts %j', async (ascending) => {
    const reply = await ask(column(ascending.toReversed()), { sort: 'Value' });
    expect(reply.items.map(({ extra }) => extra.Value)).toEqual(ascending);
    expect(reply.notes).toBeUndefined();
  });

  it.each([
    [['$950', '$12,500'], 'Value>10000', ['$12,500']],
    [['$950', '$12,500'], 'Value=12500', ['$12,500']],
    [['1.250', '980', '12.500,00'], 'Value>1000', ['1.250', '12.500,00']],
    [['1.250', '980', '12.500,00'], 'Value<10,000', ['1.250', '980']],
    [['1.250', '980', '4.5'], 'Value>100', ['980']],
    [['01/02/2026', '13/01/2026'], 'Value>=2026-02', ['01/02/2026']],
    [['01/02/2026', '01/13/2026'], 'Value>=2026-02', []],
    [['09.11.2025', '15.01.2026'], 'Value<01.01.2026', ['09.11.2025']],
    [['2026-01-15T10:00:00Z', '2026-01-16'], 'Value<=2026-01-15', ['2026-01-15T10:00:00Z']],
  ])('of %j, %s', async (values, condition, expected) => {
    expect(await valuesOf(values, { where: [condition] })).toEqual(expected);
  });

  it('says so when a column does not show how it is written', async () => {
    const dates = await ask(column(['01/02/2026', '03/01/2026']), { sort: 'Value' });
    expect(dates.notes).toEqual([expect.stringContaining('read with the month first')]);
    const amounts = await ask(column(['1.250', '980']), { where: ['Value>1000'] });
    expect(amounts.notes[1]).toContain('the point marking decimals');
  });

  it('sorts by a column whose name ends like a direction, or holds a comma', async () => {
    const sorted = async (header, sort) =>
      (await ask(column(['b', 'a', 'c'], header), { sort })).items.map(({ extra }) => extra[header]).join('');
    expect(await sorted('Product Desc', 'Product Desc')).toBe('abc');
    expect(await sorted('Product Desc', 'Product Desc desc')).toBe('cba');
    expect(await sorted('Product', 'Product Desc')).toBe('cba');
    expect(await sorted('Size, m2', '-"Size, m2"')).toBe('cba');
  });

  it('orders and compares any column of money by value, in any locale', async () => {
    const cents = fc.uniqueArray(fc.integer({ min: -1e9, max: 1e9 }), { maxLength: 12 });
    const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR', 'sv-SE', 'nl-NL');
    const property = fc.asyncProperty(
      cents,
      locale,
      fc.constantFrom('USD', 'EUR'),
      async (amounts, where, currency) => {
        const { format } = new Intl.NumberFormat(where, { style: 'currency', currency });
        const written = (list) => list.map((amount) => format(amount / 100));
        const expected = amounts.filter((amount) => amount > 50_000).sort((a, b) => b - a);
        expect(await valuesOf(written(amounts), { where: ['Value>500'], sort: '-Value' })).toEqual(written(expected));
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });
});

it('keeps a default page of leads small, and gives the rest through fields', async () => {
  const [brief] = (await ask(LEADS, {})).items;
  expect(Object.keys(brief)).toEqual(['name', 'id', 'firstSeen', 'city', 'status', 'phone', 'emails', 'socials']);
  expect((await ask(LEADS, { fields: ['latitude', 'facebook'], limit: 1 })).items).toEqual([
    { latitude: 30.2027, facebook: 'https://facebook.com/oak' },
  ]);
  expect((await ask(LEADS, { fields: ['*'] })).items[0].people).toHaveLength(1);
  expect((await ask(LEADS, {}, 'result')).items[0].latitude).toBe(30.2027);
});

it("reads the headers of presets, and shows a scraper's address once", async () => {
  const row = { name: 'Oak', address: '1 Main St, Waco', city: 'Waco', contactName: 'Dr. Ana de la Cruz, DDS' };
  expect((await ask([row], { fields: ['Company', 'First Name', 'Last Name'] })).items).toEqual([
    { Company: 'Oak', 'First Name': 'Ana', 'Last Name': 'de la Cruz' },
  ]);
  expect((await ask([row], { where: ['city=Waco'] }, 'business')).items).toEqual([{ ...row, city: undefined }]);
});

it("suggests exporting a lead job's many rows, and pages on for whoever has begun to", async () => {
  const rows = Array.from({ length: 200 }, (_, index) => ({ name: `Practice ${index}` }));
  const nextAfter = async (query) => {
    const source = {
      rowKind: 'lead',
      async *read() {
        yield rows;
      },
    };
    const frame = { status: 'done', jobId: 'j', next: 'export' };
    const reply = await queryRows(source, query, { frame, replyBytes: 1000, nextFor: () => 'page on' });
    return [reply.next, reply.nextOffset > 0];
  };
  expect(await nextAfter({})).toEqual(['export', true]);
  expect(await nextAfter({ offset: 0 })).toEqual(['page on', true]);
  expect(await nextAfter({ where: ['name present'] })).toEqual(['page on', true]);
});
