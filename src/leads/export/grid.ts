import type { Row } from '../../base/reply.js';
import type { ImportedRow, Sheet } from '../lead.js';
import { type Cell, flatten, OWN_PREFIX } from './own-columns.js';

export interface Grid {
  headers: string[];
  /** The length of each column's longest cell. */
  longest: number[];
  total: number;
  rows: AsyncIterable<Cell[][]>;
}

interface Column {
  header: string;
  /** Where its cell is in a packed row. */
  slot: number;
  longest: number;
}

/** Learns a table's columns from its rows: the user's own first, then Leadline's. */
export class GridBuilder {
  private slots = 0;
  private readonly imported = new Map<string, Column>();
  private readonly sheets = new Map<Sheet, Column[]>();
  private readonly own = new Map<string, Column>();
  private readonly ownOrder: Column[] = [];

  /** The row as one line for `grid`. */
  pack(row: Row, imported?: ImportedRow): string {
    const packed: Cell[] = [];
    const put = (column: Column, cell: Cell): void => {
      packed[column.slot] = cell;
      column.longest = Math.max(column.longest, String(cell).length);
    };
    if (imported) {
      for (const [position, column] of this.columnsOf(imported.sheet).entries())
        put(column, imported.cells[position] ?? '');
    }
    let previous: Column | undefined;
    for (const [name, cell] of flatten(row)) {
      previous = this.own.get(name) ?? this.insertOwn(name, previous);
      put(previous, cell);
    }
    return JSON.stringify(packed);
  }

  grid(lines: AsyncIterable<string[]>, total: number): Grid {
    if (this.slots === 0) this.insertOwn('name', undefined);
    const prefix = this.imported.size ? OWN_PREFIX : '';
    const own = this.ownOrder.map((column) => ({ ...column, header: prefix + column.header }));
    const columns = [...this.imported.values(), ...own];
    async function* rows(): AsyncIterable<Cell[][]> {
      for await (const batch of lines) {
        yield batch.map((line) => {
          const packed: (Cell | null)[] = JSON.parse(line);
          return columns.map(({ slot }) => packed[slot] ?? '');
        });
      }
    }
    const headers = columns.map(({ header }) => header);
    return { headers, longest: columns.map(({ longest }) => longest), total, rows: rows() };
  }

  /** Files share a column where they share a header. The second of two equal headers is a column of its own. */
  private columnsOf(sheet: Sheet): Column[] {
    let columns = this.sheets.get(sheet);
    if (!columns) {
      const seen = new Map<string, number>();
      columns = sheet.headers.map((header) => {
        seen.set(header, (seen.get(header) ?? 0) + 1);
        const key = `${seen.get(header)} ${header}`;
        const column = this.imported.get(key) ?? this.newColumn(header);
        this.imported.set(key, column);
        return column;
      });
      this.sheets.set(sheet, columns);
    }
    return columns;
  }

  /** Rows leave out empty fields, so a new column goes after the one before it in its row, not at the end. */
  private insertOwn(name: string, previous: Column | undefined): Column {
    const column = this.newColumn(name);
    this.own.set(name, column);
    this.ownOrder.splice(previous ? this.ownOrder.indexOf(previous) + 1 : 0, 0, column);
    return column;
  }

  private newColumn(header: string): Column {
    return { header, slot: this.slots++, longest: 0 };
  }
}
