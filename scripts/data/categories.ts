// Writes data/categories.tsv from Overture's list of categories. data/README.md says where that comes from.
import { readFileSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';

const [source] = process.argv.slice(2);
if (!source) throw new Error('Usage: tsx scripts/data/categories.ts categories.csv');

const { data } = Papa.parse(readFileSync(source, 'utf8'), { header: true, skipEmptyLines: true });
const lines = data.map(({ category, display_name, hierarchy, earlier_names }) => {
  const earlier = earlier_names.split(/\W+/).filter((name) => name && name !== category);
  return [category, hierarchy.split('>').at(-2), display_name, ...earlier].join('\t');
});
// A few paths pass through categories that have no row of their own.
const listed = new Set(data.map(({ category }) => category));
for (const path of data.map(({ hierarchy }) => hierarchy.split('>'))) {
  for (const [depth, category] of path.entries()) {
    if (!listed.has(category)) lines.push(`${category}\t${path[depth - 1]}`);
    listed.add(category);
  }
}
writeFileSync('data/categories.tsv', `${lines.join('\n')}\n`);
