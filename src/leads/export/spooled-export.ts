import { setImmediate } from 'node:timers/promises';
import type { Row } from '../../base/reply.js';
import type { RowSelector } from '../../rows/filter.js';
import type { ExportFormat } from './formats.js';
import { GridBuilder } from './grid.js';
import type { ExportLayout } from './layout.js';
import type { Spool } from './spool.js';

export interface ExportSource<Item> {
  batches: AsyncIterable<Item[]>;
  /** What filters see. */
  toRow(item: Item): Row;
  layout: ExportLayout<Item>;
}

/** The rows of an export, chosen, ordered and waiting on the disk. */
export interface SpooledExport {
  /** One for each row of the file, in its order. */
  positions: number[];
  /** Of all rows as they wait, which is about what they take as text. */
  bytes: number;
  notes: string[];
  /** A whole file that holds the rows at these positions. */
  write(positions: number[]): AsyncIterable<string | Uint8Array>;
}

/** Reads the source to its end. */
export async function spoolExport<Item>(
  { batches, toRow, layout }: ExportSource<Item>,
  selector: RowSelector,
  format: ExportFormat,
  spool: Spool,
): Promise<SpooledExport> {
  const builder = new GridBuilder();
  const linesOf = (item: Item): string[] =>
    format === 'json'
      ? layout.jsonOf(item).map((row) => JSON.stringify(row))
      : layout.rowsOf(item).map((cells) => builder.pack(cells));
  const isSelective = selector.selects || selector.sorts;
  /** Where the lines of each kept item end. */
  const ends: number[] = [];
  for await (const batch of batches) {
    for (const item of batch) {
      if (isSelective && !selector.offer(toRow(item))) layout.passOver?.(item);
      else {
        for (const line of linesOf(item)) spool.append(line);
        ends.push(spool.length);
      }
    }
    await setImmediate();
  }
  const chosen = isSelective ? selector.chosen() : [...ends.keys()];
  const positions: number[] = [];
  for (const item of chosen) for (let at = ends[item - 1] ?? 0; at < (ends[item] ?? 0); at++) positions.push(at);
  const spooled = {
    positions,
    bytes: spool.bytes,
    notes: [...selector.notes(chosen.length), ...(layout.notes?.() ?? [])],
  };
  if (format === 'json') return { ...spooled, write: (some) => jsonArray(spool.read(some)) };

  const columns = await layout.columns();
  const writeTable =
    format === 'csv' ? (await import('./write-csv.js')).writeCsv : (await import('./write-xlsx.js')).writeXlsx;
  return { ...spooled, write: (some) => writeTable(builder.grid(columns, spool.read(some), some.length)) };
}

async function* jsonArray(lines: AsyncIterable<string[]>): AsyncIterable<string> {
  let separator = '\n';
  yield '[';
  for await (const batch of lines) {
    yield separator + batch.join(',\n');
    separator = ',\n';
  }
  yield '\n]\n';
}
