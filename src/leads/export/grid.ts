import type { FileColumn } from './layout.js';
import type { Cell, Cells } from './own-columns.js';

export interface ExportGrid {
  headers: string[];
  /** The length of each column's longest cell. */
  longest: number[];
  total: number;
  rows: AsyncIterable<Cell[][]>;
}

/** Packs rows into lines before their columns are known, and lays them out once they are. */
export class GridBuilder {
  private readonly slots = new Map<string, { slot: number; longest: number }>();

  pack(cells: Cells): string {
    const packed: Cell[] = [];
    for (const [key, cell] of cells) {
      let column = this.slots.get(key);
      if (!column) {
        column = { slot: this.slots.size, longest: 0 };
        this.slots.set(key, column);
      }
      packed[column.slot] = cell;
      column.longest = Math.max(column.longest, String(cell).length);
    }
    return JSON.stringify(packed);
  }

  grid(columns: FileColumn[], lines: AsyncIterable<string[]>, total: number): ExportGrid {
    const used = columns.map(({ key }) => this.slots.get(key));
    async function* rows(): AsyncIterable<Cell[][]> {
      for await (const batch of lines) {
        yield batch.map((line) => {
          const packed: (Cell | null)[] = JSON.parse(line);
          return used.map((column) => (column && packed[column.slot]) ?? '');
        });
      }
    }
    const longest = used.map((column) => column?.longest ?? 0);
    return { headers: columns.map(({ header }) => header), longest, total, rows: rows() };
  }
}
