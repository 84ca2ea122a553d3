import { MAX_IMPORT_COLUMNS, MAX_IMPORT_ROWS, MAX_TITLE_ROWS, tooManyColumns, tooManyRows } from './limits.js';

export interface TextRow {
  /** As a spreadsheet numbers it, from 1. */
  number: number;
  /** Without the blank cells at the end. */
  cells: string[];
}

export interface Tab {
  /** Only a workbook's tabs have one. */
  name?: string;
  hidden?: boolean;
  /** The rows that are not blank. */
  read(): Promise<TextRow[]>;
}

export function isBlank(cell: string | undefined): boolean {
  return !cell?.trim();
}

export function isFilled(cell: string): boolean {
  return !isBlank(cell);
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r{1,2}\n|\r/g, '\n');
}

/** Adds a row unless it is blank, and stops a reader as soon as its file is certain to be over a limit. */
export function addRow(rows: TextRow[], number: number, cells: string[]): void {
  const width = cells.findLastIndex(isFilled) + 1;
  if (width === 0) return;
  if (width > MAX_IMPORT_COLUMNS) throw tooManyColumns();
  if (rows.length > MAX_IMPORT_ROWS + 2 * MAX_TITLE_ROWS) throw tooManyRows();
  rows.push({ number, cells: cells.slice(0, width) });
}
