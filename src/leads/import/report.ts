import type { FileSummary, LeadTable } from './read-leads.js';
import { noteOnRows } from './wording.js';

export type RowResult = 'added' | 'updated' | 'unchanged' | { reason: string };

/** Every row that is not blank or the header is in exactly one of `added`, `updated`, `unchanged` and `skipped`. */
export interface ImportReport extends FileSummary {
  added: number;
  updated: number;
  unchanged: number;
}

/** `results` has one for each of the table's rows. */
export function report(table: LeadTable, results: RowResult[]): ImportReport {
  const { skipped, notes, ...summary } = table.summary();
  const numbers = { added: [] as number[], updated: [] as number[], unchanged: [] as number[] };
  for (const [index, { number }] of table.rows.entries()) {
    const result = results[index] ?? 'unchanged';
    if (typeof result === 'string') numbers[result].push(number);
    else skipped.push({ row: number, ...result });
  }
  return {
    added: numbers.added.length,
    updated: numbers.updated.length,
    unchanged: numbers.unchanged.length,
    ...summary,
    skipped: skipped.sort((a, b) => a.row - b.row),
    notes: [...noteOnRows(numbers.unchanged, (rows) => `Already held, and so left out: ${rows}.`), ...notes],
  };
}
