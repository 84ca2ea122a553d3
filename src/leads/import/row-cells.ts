import type { SheetColumn } from '../lead.js';
import { bare, isPlaceholder } from './values.js';

/** A row while its fields are read. It remembers which cells a field shows whole, so that the rest can go in `extra`. */
export class RowCells {
  private readonly texts: (string | undefined)[] = [];
  private readonly shown: boolean[] = [];

  constructor(readonly cells: string[]) {}

  text({ position }: SheetColumn): string {
    this.texts[position] ??= bare(this.cells[position]);
    return this.texts[position];
  }

  /** Empty for a placeholder such as "n/a". */
  value(column: SheetColumn): string {
    const text = this.text(column);
    return isPlaceholder(text) ? '' : text;
  }

  /** What `read` makes of the first of these columns that it can read. */
  first<T>(columns: SheetColumn[] | undefined, read: (text: string) => T | undefined): T | undefined {
    if (!columns) return undefined;
    for (const column of columns) {
      const value = this.text(column) ? read(this.text(column)) : undefined;
      if (value === undefined) continue;
      this.show(column);
      return value;
    }
    return undefined;
  }

  show({ position }: SheetColumn): void {
    this.shown[position] = true;
  }

  /** The positions of those columns whose cells have text that no field shows whole. */
  unshown(columns: SheetColumn[]): number[] {
    return columns
      .filter((column) => !this.shown[column.position] && this.text(column))
      .map(({ position }) => position);
  }
}
