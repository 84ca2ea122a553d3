import Papa from 'papaparse';
import type { ExportGrid } from './grid.js';
import type { Cell } from './own-columns.js';

// A number or a phone can call no function and read no cell, and a CRM needs it bare.
const NUMBER = /-\d[\d.,]*/;
const PHONE = /\+ ?\(?\d(?:[ ()./-]{0,3}\d){6,16}(?: ?(?:x|ext\.? ?)\d{1,6})?/;
const HARMLESS = `${NUMBER.source}|${PHONE.source}(?: ?(?:[,;/]|:::) ?${PHONE.source})*`;
// A formula behind apostrophes gains one more, so that `unguarded` is the exact inverse.
const FORMULA = new RegExp(`^'*(?!(?:${HARMLESS})$)(?:\\s*[=+\\-@]|[\\t\\r])`);

/** Format 1 guarded more spellings of phones and numbers. */
const FORMAT_1_FORMULA = /^'*(?!-\d+(?:\.\d+)?$|\+\d{7,15}$|\+\d{1,3} \(?\d[\d ().-]{4,20}$)(?:\s*[=+\-@]|[\t\r])/;

/** The cell without the apostrophe that a CSV export may have put before it. Exports of format 1 have no IDs. */
export function unguarded(cell: string, ownColumns: (string | undefined)[]): string {
  if (!cell.startsWith("'")) return cell;
  return (ownColumns.includes('id') ? FORMULA : FORMAT_1_FORMULA).test(cell) ? cell.slice(1) : cell;
}

/** UTF-8 with a byte-order mark, without which Excel assumes a legacy code page. */
export async function* writeCsv({ headers, rows }: ExportGrid): AsyncIterable<string> {
  yield `\uFEFF${lines([headers])}`;
  for await (const batch of rows) if (batch.length) yield lines(batch);
}

function lines(rows: Cell[][]): string {
  // Where the list separator is a semicolon, Excel would start a new cell, and so a formula, after an unquoted one.
  const quotes = (cell: Cell): boolean => typeof cell === 'string' && /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes })}\r\n`;
}
