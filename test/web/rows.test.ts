import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RowSelector } from '../../src/rows/filter.js';
import { plainNotes } from '../../src/web/browser/plain-words.js';
import { searchConditions } from '../../src/web/browser/view/conditions.js';
import { Rows } from '../../src/web/browser/view/rows.js';
import { plotOf } from '../../src/web/plot.js';
import { range } from '../leads/world.js';

const seeded = { seed: 8, numRuns: 200 };

it('finds a row by whatever text it holds, operators and quotes included', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom(' and ', ' or ', ' contains ', ' missing', '!=', '>=', '"', "'"));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      const selector = new RowSelector({ where: searchConditions(text) });
      expect(selector.offer({ name: 'Alder', extra: { Notes: text } })).toBe(true);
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
        for (const page of pages) {
          const offset = Math.min(page, Math.max(0, Math.ceil(total / 10) - 1)) * 10;
          expect(await rows.page(page * 10)).toEqual({ offset, rows: all.slice(offset, offset + 10) });
        }
      },
    ),
    seeded,
  ));

it.each([
  [
    "The cost is that job's and is not charged again; fresh: true scrapes anew.",
    ["The cost is that job's and is not charged again."],
  ],
  [
    'Stopped at the last place. Add locations, or raise maxResults.',
    ['Stopped at the last place. Add locations, or raise the number of results.'],
  ],
  [
    'The same call gives "the call centers". Or import it again with "mapping".',
    ['The same search gives "the call centers".'],
  ],
  ['The Actor found no more: "dentists".', ['The Actor found no more: "dentists".']],
  ['Others: Austin, Minnesota; Austin, Indiana.', ['Others: Austin, Minnesota; Austin, Indiana.']],
  ['Added to "St. Louis old_list newOnes": 3.', ['Added to "St. Louis old_list newOnes": 3.']],
  ['It needs $20.0001; maxCostUsd sets a limit.', ['It needs $20.00.']],
  ['A new remark; new_tool helps. Set someNewOption.', ['A new remark. Set “some new option”.']],
  ['They stay readable: get_results {"jobId":"x","raw":true}', []],
  ['Row 3 holds first_last@oak.example, on eBay.', ['Row 3 holds first_last@oak.example, on eBay.']],
])('words the note %j for people', (note, plain) => expect(plainNotes([note])).toEqual(plain));

it('plots every lead that has coordinates once, inside a grid of bounded size', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.record({
          latitude: fc.double({ min: -90, max: 90, noNaN: true }),
          longitude: fc.double({ min: -180, max: 180, noNaN: true }),
        }),
      ),
      async (points) => {
        const { total, placed, cells, across, down } = await plotOf([points, [{ city: 'Nowhere' }]]);
        expect([total, placed, cells.reduce((sum, [, , count]) => sum + count, 0)]).toEqual([
          points.length + 1,
          points.length,
          points.length,
        ]);
        expect(cells.filter(([x, y]) => !(x >= 0 && x < across && y >= 0 && y < down))).toEqual([]);
      },
    ),
    seeded,
  ));
