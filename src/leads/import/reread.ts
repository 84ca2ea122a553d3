import type { Business, ImportedRow, Sheet } from '../lead.js';
import { cellsReader, sheetOf } from './fields.js';
import { mapColumns } from './mapping.js';
import { dialled } from './phones.js';
import { bare, contactsIn } from './values.js';

const readers = new WeakMap<Sheet, ReturnType<typeof cellsReader>>();

/** Judges stored columns anew by a sample of their rows, and gives the function that reads a row's cells by that. */
export function rereadSheet(headers: string[], sample: string[][]): (cells: string[]) => ImportedRow {
  const rows = sample.map((cells, index) => ({ number: index + 2, cells }));
  const sheet = sheetOf(headers, mapColumns({ headers, width: headers.length, rows }).columns);
  return (cells) => readCells(sheet, cells);
}

/** What these cells say, read as the rest of their sheet was. */
export function readCells(sheet: Sheet, cells: string[]): ImportedRow {
  const read = readers.get(sheet) ?? cellsReader(sheet);
  readers.set(sheet, read);
  return read(cells).imported;
}

/** The phones that a stored do-not-contact entry holds in a form that matches nobody, such as two in one text. */
export function rereadEntry({ phone, otherPhones = [] }: Business): Business[] {
  const stored = phone ? [phone, ...otherPhones] : otherPhones;
  const read = stored.flatMap((text) => contactsIn(bare(text), 'phone')).map((typed) => dialled(typed, {}));
  return read.filter((number) => !stored.includes(number)).map((number) => ({ phone: number }));
}
