import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileFilter } from '../../src/rows/filter.js';
import { Rows, searchConditions } from '../../src/web/browser/view/rows.js';
import { range } from '../leads/world.js';

const seeded = { seed: 8, numRuns: 200 };

it('finds a row by whatever text it holds, operators and quotes included', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom(' and ', ' or ', ' contains ', ' missing', '!=', '>=', '"', "'"));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      const { matches } = compileFilter({ where: searchConditions(text) });
      expect(matches({ name: 'Alder', extra: { Notes: text } })).toBe(true);
    }),
    seeded,
  );
});

it('gives each page its own rows, in any order of visits and however few fit in a reply', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(80),
      fc.integer({ min: 1, max: 25 }),
      fc.array(fc.nat(9)),
      async (total, fitting, pages) => {
        const all = range(0, total).map((number) => ({ number }));
        const call = async (_, { offset }) => ({ status: 'done', total, items: all.slice(offset, offset + fitting) });
        const rows = new Rows({ pageSize: 10, call }, { project: 'any' }, {});
        for (const page of pages) expect(await rows.page(page * 10)).toEqual(all.slice(page * 10, page * 10 + 10));
      },
    ),
    seeded,
  ));
