import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Excerpt } from '../../src/rows/excerpt.js';
import { queryRows } from '../../src/rows/query.js';

let versions = 0;

function sourceOf(rows, { knowsTotal = true } = {}) {
  const source = {
    rowsRead: 0,
    version: `source ${versions++}`,
    total: knowsTotal ? rows.length : undefined,
    async *read(offset) {
      for (let start = offset; start < rows.length; start += 7) {
        const batch = rows.slice(start, start + 7);
        source.rowsRead += batch.length;
        yield batch;
      }
    },
  };
  return source;
}

const page = (source, query) =>
  queryRows(source, query, { frame: { status: 'done' }, replyBytes: 1000, nextFor: () => 'next' });
const rowsOf = (ranks) => ranks.map((rank, id) => ({ id, rank, text: 'x'.repeat(rank * 5) }));
const ranks = fc.array(fc.nat(40), { maxLength: 80, size: 'max' });

it('gives any page of any query, in any order of asking, as a reader without a memory does', async () => {
  const query = fc.record(
    {
      where: fc.constantFrom(['rank>10'], ['rank<30']),
      sort: fc.constantFrom('rank', '-rank'),
      fields: fc.constant(['id']),
      offset: fc.nat(90),
      limit: fc.integer({ min: 1, max: 30 }),
    },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(ranks, fc.boolean(), fc.array(query), async (values, knowsTotal, queries) => {
    const source = sourceOf(rowsOf(values), { knowsTotal });
    for (const each of queries) {
      expect(await page(source, each)).toEqual(await page({ ...source, version: undefined }, each));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

it.each([{}, { where: ['rank>10'] }, { sort: '-rank' }])('reads %j to its end in two passes', async (query) => {
  const rows = rowsOf(Array.from({ length: 600 }, (_, index) => (index * 17) % 40));
  const source = sourceOf(rows, { knowsTotal: false });
  const items = [];
  for (let offset = 0; offset !== undefined; ) {
    const reply = await page(source, { ...query, offset });
    items.push(...reply.items);
    offset = reply.nextOffset;
  }
  const matching = rows.filter(({ rank }) => !query.where || rank > 10);
  expect(items).toEqual(query.sort ? matching.toSorted((a, b) => b.rank - a.rank) : matching);
  expect(source.rowsRead).toBeLessThanOrEqual(2 * rows.length);
});

it('keeps just the first rows that pass its size, whatever order they come in', () => {
  const property = fc.property(ranks, fc.nat(20), fc.nat(3000), (values, offset, characters) => {
    const rows = rowsOf(values);
    const window = { offset, limit: 50, characters };
    const excerpt = new Excerpt(window);
    for (const row of rows.toSorted((a, b) => a.rank - b.rank)) excerpt.offer(row.id, row);
    const sizeOf = (list) => list.map((row) => JSON.stringify(row)).join('').length;
    const expected = rows.slice(offset, offset + 50).filter((_, at, all) => sizeOf(all.slice(0, at)) <= characters);
    expect([excerpt.rows(window), excerpt.characters]).toEqual([expected, sizeOf(expected)]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
