import { unescapeCellText } from '../export/xlsx-text.js';
import { MAX_IMPORT_COLUMNS, overLimit, tooManyColumns } from './limits.js';
import { addRow, type TextRow } from './tab.js';
import { damaged, type XlsxArchive } from './xlsx-archive.js';

// Cells can share one string, or lie far to the right, so a small sheet can stand for a huge table.
const MAX_CHARACTERS = 60_000_000;

export interface Workbook {
  strings: string[];
  writeNumber(value: number, style: number): string;
}

/** Gathers a value or the runs of a rich text, without formulas and phonetic hints. */
export class CellText {
  private text = '';
  private inValue = false;
  private inHint = false;

  open(tag: string): void {
    if (tag === 'rPh') this.inHint = true;
    this.inValue = !this.inHint && (tag === 't' || tag === 'v');
  }

  add(piece: string): void {
    if (this.inValue) this.text += piece;
  }

  close(tag: string): void {
    if (tag === 'rPh') this.inHint = false;
    this.inValue = false;
  }

  take(): string {
    // A slice of the XML would keep all of the XML in memory. Joining and cutting makes V8 copy it.
    const text = this.text && unescapeCellText(` ${this.text}`.slice(1));
    this.text = '';
    return text;
  }
}

/** A sheet's rows as text. A formula gives the result that was saved with it. */
export async function readCells(
  archive: XlsxArchive,
  path: string | undefined,
  workbook: Workbook,
): Promise<TextRow[]> {
  const rows: TextRow[] = [];
  const text = new CellText();
  let cells: string[] = [];
  let cell: Record<string, string> = {};
  let number = 0;
  let column = -1;
  let characters = 0;
  await archive.visit(path, {
    open(tag, attributes) {
      text.open(tag);
      if (tag === 'c') {
        cell = attributes;
        column = attributes.r ? columnIndex(attributes.r) : column + 1;
      } else if (tag === 'row') {
        number = Number(attributes.r) || number + 1;
        column = -1;
        cells = [];
      }
    },
    text: (piece) => text.add(piece),
    close(tag) {
      text.close(tag);
      if (tag === 'row') addRow(rows, number, cells);
      const value = tag === 'c' && valueOfCell(text.take(), cell, workbook);
      if (!value) return;
      if (column >= MAX_IMPORT_COLUMNS) throw tooManyColumns();
      characters += value.length + 4 * Math.max(0, column - cells.length);
      if (characters > MAX_CHARACTERS) throw overLimit('60 million characters in a sheet');
      while (cells.length < column) cells.push('');
      cells[column] = value;
    },
  });
  return rows;
}

function valueOfCell(text: string, { t: type = 'n', s: style }: Record<string, string>, workbook: Workbook): string {
  if (text === '') return '';
  if (type === 'b') return text === '1' ? 'TRUE' : 'FALSE';
  if (type === 'd') return text.replace(/T00:00:00(\.0+)?Z?$/, '').replace('T', ' ');
  if (type === 'n')
    return Number.isFinite(Number(text)) ? workbook.writeNumber(Number(text), Number(style ?? 0)) : text;
  const value = type === 's' ? workbook.strings[Number(text)] : text;
  if (value === undefined) throw damaged();
  return value;
}

function columnIndex(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  if (column === 0) throw damaged();
  return column - 1;
}
