import { TextSlabs } from '../../base/memory.js';
import { MAX_IMPORT_COLUMNS, MAX_IMPORT_ROWS, MAX_TITLE_ROWS, tooManyColumns, tooManyRows } from './limits.js';

export interface TextRow {
  /** As a spreadsheet numbers it, from 1. */
  number: number;
  /** Without the blank cells at the end. To change one, assign all. */
  cells: string[];
  /** A workbook does not show it. */
  isHidden?: boolean;
  /** The targets of a workbook's hyperlinks, by column. */
  links?: Map<number, string>;
  /** Its cells before links and merged cells were written into them, which is how format 1 stored them. */
  plainCells?: string[];
}

export interface Tab {
  /** Only a workbook's tabs have one. */
  name?: string;
  hidden?: boolean;
  /** The rows that are not blank. */
  read(): Promise<TextRow[]>;
}

/** Holds its cells as UTF-8 outside the heap, in a fraction of the memory. Both readers keep NUL out of cells. */
class PackedRow implements TextRow {
  private packed: Buffer;

  constructor(
    readonly number: number,
    cells: string[],
    readonly slabs: TextSlabs,
  ) {
    this.packed = slabs.add(cells.join('\0'));
  }

  get cells(): string[] {
    return this.packed.toString().split('\0');
  }

  set cells(cells: string[]) {
    this.packed = this.slabs.add(cells.join('\0'));
  }
}

export function isBlank(cell: string | undefined): boolean {
  return !cell || !/[^\s\p{Cf}]/u.test(cell);
}

export function isFilled(cell: string): boolean {
  return !isBlank(cell);
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r{1,2}\n|\r/g, '\n');
}

/** Adds a row unless it is blank, and stops a reader as soon as its file is certain to be over a limit. */
export function addRow(rows: TextRow[], number: number, cells: string[]): TextRow | undefined {
  const width = cells.findLastIndex(isFilled) + 1;
  if (width === 0) return undefined;
  if (width > MAX_IMPORT_COLUMNS) throw tooManyColumns();
  if (rows.length > MAX_IMPORT_ROWS + 2 * MAX_TITLE_ROWS) throw tooManyRows();
  const [first] = rows;
  const slabs = first instanceof PackedRow ? first.slabs : new TextSlabs();
  const row = new PackedRow(number, width < cells.length ? cells.slice(0, width) : cells, slabs);
  rows.push(row);
  return row;
}
