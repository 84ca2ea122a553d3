import { counted } from '../words.js';
import type { Host } from './host.js';
import type { Kind } from './kinds.js';
import { countRows, type Rows } from './rows.js';

/** What the rows are, and how many: "4 plans, 2 pages not read". It asks the server only if it must. */
export async function headingOf(host: Host, rows: Rows, { nouns, others = [] }: Kind): Promise<string> {
  const [one, many = `${one}s`] = nouns;
  if (rows.filter.where) {
    return others.length
      ? counted(rows.total, 'matching row')
      : counted(rows.total, `matching ${one}`, `matching ${many}`);
  }
  try {
    const counts = await Promise.all(
      others.map(({ where, holds }) =>
        rows.isEverything ? rows.loaded.filter(holds).length : countRows(host, rows.owner, where),
      ),
    );
    const own = counts.reduce((left, count) => left - count, rows.total);
    const apart = others.flatMap((other, index) => (counts[index] ? counted(counts[index], ...other.nouns) : []));
    return [...(own || !apart.length ? [counted(own, one, many)] : []), ...apart].join(', ');
  } catch {
    return counted(rows.total, 'row');
  }
}
