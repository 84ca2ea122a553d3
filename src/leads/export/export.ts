import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { Row } from '../../base/reply.js';
import { compileFilter, type RowFilter, type SortKey } from '../../rows/filter.js';
import { type Lead, leadRow } from '../lead.js';
import type { Project } from '../project.js';
import type { ExportFormat } from './formats.js';
import { type Grid, GridBuilder } from './grid.js';
import { Spool } from './spool.js';

export interface Export<Item> {
  batches: AsyncIterable<Item[]>;
  /** What filters see. */
  toRow(item: Item): Row;
  toJson(item: Item): Row;
  toLine(item: Item, builder: GridBuilder): string;
}

export function rowsExport(batches: AsyncIterable<Row[]>): Export<Row> {
  return { batches, toRow: (row) => row, toJson: (row) => row, toLine: (row, builder) => builder.pack(row) };
}

export function projectExport(project: Project): Export<Lead> {
  return {
    batches: project.leads(),
    toRow: leadRow,
    toJson(lead) {
      const { sheet, cells = [] } = lead.imported ?? {};
      const imported = sheet?.headers.map((header, position) => [header, cells[position] ?? '']);
      return Object.assign(leadRow(lead), { imported });
    },
    toLine: ({ found, firstSeen, imported }, builder) => builder.pack({ ...found, firstSeen }, imported),
  };
}

/** Writes all of a project's leads and ends `destination`. As JSON they are plain lead rows. */
export async function streamProject(project: Project, format: ExportFormat, destination: Writable): Promise<void> {
  await writeExport({ ...projectExport(project), toJson: leadRow }, compileFilter({}), format, () => destination);
}

/** Reads the source to its end before it opens the destination, and returns how many rows it read and wrote. */
export function writeExport<Item>(
  { batches, toRow, toJson, toLine }: Export<Item>,
  { selects, matches, order }: RowFilter,
  format: ExportFormat,
  openDestination: () => Writable,
): Promise<{ scanned: number; total: number }> {
  return Spool.using(async (spool) => {
    const builder = new GridBuilder();
    const keys: SortKey[] = [];
    let scanned = 0;
    for await (const batch of batches) {
      scanned += batch.length;
      for (const item of batch) {
        const row = (selects || order) && toRow(item);
        if (row && !matches(row)) continue;
        if (row && order) keys.push(order.keyOf(row));
        spool.append(format === 'json' ? JSON.stringify(toJson(item)) : toLine(item, builder));
      }
      await setImmediate();
    }
    const total = spool.length;
    const positions = Array.from({ length: total }, (_, position) => position);
    if (order) positions.sort((a, b) => order.compare(keys[a] ?? [], keys[b] ?? []));
    const lines = spool.read(positions);
    const chunks = format === 'json' ? jsonArray(lines) : (await tableWriter(format))(builder.grid(lines, total));
    await pipeline(chunks, openDestination());
    return { scanned, total };
  });
}

async function tableWriter(format: 'csv' | 'xlsx'): Promise<(grid: Grid) => AsyncIterable<string | Uint8Array>> {
  return format === 'csv' ? (await import('./write-csv.js')).writeCsv : (await import('./write-xlsx.js')).writeXlsx;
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
