import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BusinessIndex, findBusiness, leadFiling, rowKey } from '../../src/leads/identity.js';
import { entryOf, hashKey, KeyTable } from '../../src/leads/storage/key-table.js';
import { importedRows } from './stores.js';

const seeded = { seed: 6, numRuns: 500 };
const knows = (held, business) => {
  const table = new KeyTable();
  for (const [serial, lead] of held.entries()) table.add(entryOf(serial, leadFiling(lead)));
  return findBusiness(table, business) !== undefined;
};
const north = (metres) => ({ latitude: 40 + metres / 111_195, longitude: -105 });
const agent = (page, number) => ({
  website: `homes.example/${page}`,
  phone: `+1303555010${number}`,
  emails: [`${number}@homes.example`],
});
const rowKnows = (fields, business) => knows(importedRows([fields]), business);

describe('identity', () => {
  it('agrees with comparing a business to each held lead in turn', () => {
    const some = (...values) => fc.constantFrom(undefined, undefined, ...values);
    const business = fc
      .record({
        placeId: some('p1', 'p2'),
        npi: some('1', '2'),
        openId: some('o1', 'o2'),
        name: some('Oak Dental', 'Elm Dental'),
        metres: some(0, 100, 200, 5000),
        phone: some('+15122000001', '+15122000002', '+442079460000'),
        website: some('a.example', 'b.example', 'c.example'),
        emails: some(['x@gmail.com'], ['y@gmail.com', 'x@gmail.com'], ['z@a.example']),
      })
      .map((fields) => ({ ...fields, ...(fields.metres !== undefined && north(fields.metres)) }));
    const same = (a, b) => {
      for (const id of ['npi', 'placeId']) if (a[id] && b[id]) return a[id] === b[id];
      if (a.openId && a.openId === b.openId) return true;
      const distance = Math.abs(a.metres - b.metres);
      if (distance > 150) return false;
      if (distance <= 150 && a.name && a.name === b.name) return true;
      const sharesEmail = !!a.emails?.some((email) => b.emails?.includes(email));
      return sharesEmail || ['phone', 'website'].some((field) => a[field] && a[field] === b[field]);
    };
    fc.assert(
      fc.property(fc.array(business, { maxLength: 3 }), business, (held, sought) => {
        const leads = held.map((found) => ({ found }));
        const index = new BusinessIndex();
        for (const one of held) index.add(one, one);
        const match = index.find(sought);
        expect(knows(leads, sought)).toBe(held.some((lead) => same(lead, sought)));
        expect(!!match && same(match, sought)).toBe(knows(leads, sought));
      }),
      { ...seeded, numRuns: 3000 },
    );
  });

  it('matches a phone however it was typed, and no other', () => {
    const styles = [
      '(A) B-C',
      'A.B.C',
      '1-A-B-C',
      'ABC',
      '1ABC',
      '+1 A B C',
      '001 A B C',
      'A-B-C x12',
      'Tel: A/B C ext. 4',
    ];
    const part = (min, max) => fc.integer({ min, max }).map(String);
    fc.assert(
      fc.property(part(201, 989), part(200, 999), part(1000, 9998), fc.constantFrom(...styles), (a, b, c, style) => {
        const phone = style.replace('A', a).replace('B', b).replace('C', c);
        expect(rowKnows({ phone }, { phone: `+1${a}${b}${c}` })).toBe(true);
        expect(knows([{ found: { phone: `+1${a}${b}${c}` } }], { phone })).toBe(true);
        expect(rowKnows({ phone }, { phone: `+1${a}${b}${Number(c) + 1}` })).toBe(false);
      }),
      seeded,
    );
  });

  it.each([
    [{ phone: '020 7946 0000' }, { phone: '+442079460000' }, true],
    [{ phone: '+44 (0)20 7946 0000' }, { phone: '+442079460000' }, true],
    [{ phone: '442079460000' }, { phone: '+442079460000' }, true],
    [{ phone: '06 6982 1234' }, { phone: '+390669821234' }, true],
    [{ phone: '+12079460000' }, { phone: '+442079460000' }, false],
    [{ phone: '000-000-0000' }, { phone: '000-000-0000' }, false],
    [{ phone: 'n/a' }, { phone: 'n/a' }, false],
    [{ website: 'WWW.Acme.co.uk/about' }, { website: 'https://shop.acme.co.uk/?utm_source=maps' }, true],
    [{ website: 'acme.co.uk' }, { website: 'https://other.co.uk' }, false],
    [{ website: 'facebook.com/one' }, { website: 'https://www.facebook.com/two' }, false],
    [{ website: 'one.wixsite.com' }, { website: 'https://two.wixsite.com' }, false],
    [{ website: 'http://127.0.0.1:8001' }, { website: 'http://127.0.0.1:8002' }, false],
    [{ emails: ['jo@acme.example'] }, { website: 'https://acme.example' }, true],
    [{ emails: ['jo@gmail.com'] }, { emails: ['al@gmail.com'], website: 'gmail.com' }, false],
    [{ emails: ['Jo@gmail.com'] }, { emails: ['jo@gmail.com'] }, true],
    [{ name: 'Acme' }, { name: 'Acme' }, false],
  ])('with the row %j, %j is known: %s', (row, business, expected) => {
    expect(rowKnows(row, business)).toBe(expected);
  });

  it.each([
    ['one name, spelt in two ways', { name: 'Müller & Sons' }, { name: 'MULLER AND SONS', ...north(140) }, true],
    ['one name, streets apart', { name: 'Subway' }, { name: 'Subway', ...north(160) }, false],
    [
      'everything alike, but 160 m apart',
      { name: 'Oak', street: '1 Elm St', ...agent('', 1) },
      { name: 'Oak', street: '1 Elm St', ...agent('', 1), ...north(160) },
      false,
    ],
    [
      'one name and street, in a town unknown',
      { name: 'Oak', street: '1 Elm St' },
      { name: 'Oak', street: '1 Elm St' },
      false,
    ],
    ['two pages of a practice', { website: 'oak.example/dr-a' }, { website: 'oak.example/dr-b', ...north(9) }, true],
    ['the pages of two agents', agent('ann', 1), { ...agent('bob', 2), ...north(9) }, false],
    [
      'the pages of two agents, one without an email',
      { ...agent('ann', 1), emails: undefined },
      { ...agent('bob', 2), ...north(9) },
      false,
    ],
    ['one agent, with new contacts', agent('ann', 1), { ...agent('ann', 2), ...north(9) }, true],
    ['an agent and the home page', agent('ann', 1), { ...agent('', 2), ...north(9) }, true],
    ['a name with and without its legal form', { name: 'Ash and Oak' }, { name: 'Ash + Oak, LLC', ...north(9) }, true],
    ['two departments', { website: 'state.edu/music' }, { website: 'www.state.edu/math', ...north(9) }, false],
    ['one department', { website: 'ox.ac.uk/music/' }, { website: 'www.ox.ac.uk/music', ...north(9) }, true],
    [
      'one phone, 140 m to the east',
      { phone: '+13035550100' },
      { phone: '303 555 0100', latitude: 40, longitude: -104.99836 },
      true,
    ],
    [
      'one phone, 160 m to the east',
      { phone: '+13035550100' },
      { phone: '303 555 0100', latitude: 40, longitude: -104.99812 },
      false,
    ],
  ])('judges listings with %s', (_, held, sought, expected) => {
    expect(knows([{ found: { ...held, ...north(0), openId: 'a' } }], { ...sought, openId: 'b' })).toBe(expected);
  });

  it('gives distinct keys distinct hashes, the same in every release', () => {
    const hashes = Array.from({ length: 300_000 }, (_, number) => hashKey(`phone:1512${2_000_000 + number}`));
    expect(new Set(hashes).size).toBe(hashes.length);
    expect(hashKey('email:jo@acme.example')).toMatchInlineSnapshot(`3083577571708762`);
  });

  it('calls two rows identical just when their filled cells are, in any column order', () => {
    const row = fc.dictionary(fc.constantFrom('a', 'b', 'A', ''), fc.constantFrom('', 'x', 'X', 'x '));
    const keyOf = (cells) => rowKey(importedRows([cells])[0]);
    const filled = (cells) =>
      JSON.stringify(
        Object.entries(cells)
          .filter(([, cell]) => cell)
          .sort(),
      );
    fc.assert(
      fc.property(row, row, (one, other) => {
        expect(keyOf(one) === keyOf(other)).toBe(filled(one) === filled(other));
        expect(keyOf({ added: '', ...Object.fromEntries(Object.entries(one).reverse()) })).toBe(keyOf(one));
      }),
      seeded,
    );
  });
});
