import { compact } from '../../base/json.js';
import { nearest } from '../../base/nearest.js';
import type { Row } from '../../base/reply.js';
import { creditOf, fieldPicker, fieldReader, knownFields, type RowShape } from '../../rows/fields.js';
import { type Cell, type Cells, cellOf, flatten, ID_HEADER, inLeadOrder } from './own-columns.js';

export interface FileColumn {
  /** What `rowsOf` calls it. */
  key: string;
  header: string;
}

/** How items become the rows of one file. */
export interface ExportLayout<Item> {
  rowsOf(item: Item): Cells[];
  jsonOf(item: Item): Row[];
  /** Is shown each item that a filter leaves out. */
  passOver?(item: Item): void;
  /** Once every item has been seen. */
  columns(): FileColumn[] | Promise<FileColumn[]>;
  notes?(): string[];
}

const ID_COLUMN: FileColumn = { key: 'id', header: ID_HEADER };

export function columnsNamed(names: string[]): FileColumn[] {
  return names.map((name) => ({ key: name, header: name }));
}

/** The same layout for items that `toRow` makes rows of. */
export function through<Item>(toRow: (item: Item) => Row, layout: ExportLayout<Row>): ExportLayout<Item> {
  return {
    ...layout,
    rowsOf: (item) => layout.rowsOf(toRow(item)),
    jsonOf: (item) => layout.jsonOf(toRow(item)),
    passOver: undefined,
  };
}

export function withCredit(row: Row): Row {
  const credit = creditOf(row);
  return credit ? { ...row, credit } : row;
}

/** Every value of every row, one to a column. */
export function wholeRows({ rowKind, columns }: RowShape): ExportLayout<Row> {
  const names: string[] = [];
  const known = new Set<string>();
  return {
    rowsOf(row) {
      const cells = flatten(row);
      let previous = '';
      for (const name of cells.keys()) {
        // Rows leave out empty fields, so a new column goes after the one before it in its row, not at the end.
        if (!known.has(name)) names.splice(names.indexOf(previous) + 1, 0, name);
        known.add(name);
        previous = name;
      }
      return [cells];
    },
    jsonOf: (row) => [withCredit(row)],
    columns() {
      if (rowKind !== 'lead') return columnsNamed(names.length ? names : ['name']);
      const last = columns?.includes('leftOut') ? ['leftOut'] : [];
      const ordered = inLeadOrder(names.filter((name) => name !== 'id' && name !== 'leftOut'));
      return [...columnsNamed([...ordered, ...last]), ...(known.has('id') ? [ID_COLUMN] : [])];
    },
  };
}

/** The cell that `fields` gives for a field: `email` is the first address, as in any export, and `emails` all. */
export function cellReader(field: string): (row: Row) => Cell {
  const read = fieldReader(field);
  const isFirstOfList = /^(?:leadline )?(?:email|phone|otherphone)$/i.test(field.trim());
  return (row) => {
    const value = read(row);
    return cellOf(isFirstOfList && Array.isArray(value) ? value[0] : value);
  };
}

/** These fields, under the names that the user gave them. */
export function chosenFields(fields: string[], shape: RowShape): ExportLayout<Row> {
  const named = [...new Set(fields)].filter((field) => field.toLowerCase() !== ID_HEADER.toLowerCase());
  const readers = named.map((field) => [field, cellReader(field)] as const);
  const pick = fieldPicker(named, shape);
  const empty = new Set(named);
  let hasIds = false;
  let credit: string | undefined;
  const rowsOf = (row: Row): Cells[] => {
    const cells: Cells = new Map(readers.map(([field, read]) => [field, read(row)]));
    for (const field of empty) if (cells.get(field) !== '') empty.delete(field);
    credit ??= creditOf(row);
    const id = shape.rowKind === 'lead' ? row.id : undefined;
    hasIds ||= id !== undefined;
    return [cells.set(ID_HEADER, cellOf(id))];
  };
  return {
    rowsOf,
    jsonOf: (row) => rowsOf(row).map((cells) => ({ ...pick(row), ...compact({ id: cells.get(ID_HEADER) }) })),
    columns: () => columnsNamed(hasIds || named.length === 0 ? [...named, ID_HEADER] : named),
    notes() {
      const known = knownFields(shape);
      const unknown = [...empty].filter((field) => !known.some((name) => name.toLowerCase() === field.toLowerCase()));
      const own = knownFields({ rowKind: shape.rowKind });
      const hint = (field: string): string => (own.length ? ` The nearest field is "${nearest(field, own)}".` : '');
      return [
        ...unknown.map((field) => `No row has a value for: ${field}.${hint(field)}`),
        ...(credit ? [`If you pass this file on, credit ${credit}`] : []),
      ];
    },
  };
}
