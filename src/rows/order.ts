import { LeadlineError } from '../base/errors.js';
import type { Row } from '../base/reply.js';
import { unquote } from './condition.js';
import { FieldScan } from './field-scan.js';
import type { RowShape } from './fields.js';
import { isAmbiguous, type Quantity, valueUnder } from './quantity.js';
import { sortableText } from './text.js';

type SortKey = number | string | undefined;

interface SortField {
  scan: FieldScan;
  direction: 1 | -1;
  /** One for each kept row. */
  keys: (SortKey | Quantity)[];
}

/** Amounts and dates come before text, and rows without a value last, in either direction. */
export class RowOrder {
  /** "Product Desc" is a column if any row has it, and otherwise Product, descending. So a term has up to two readings. */
  private readonly terms: SortField[][];

  constructor(sort: string, shape: RowShape) {
    this.terms = (sort.match(/(?:"[^"]*"|[^,])+/g) ?? ['']).map((term) => {
      const [, minus, name = ''] = /^(?:(-)|\+)?(.*)$/s.exec(term.trim()) ?? [];
      if (!unquote(name))
        throw new LeadlineError('invalid_arguments', '"sort" needs a field, such as "rating" or "-rating".');
      const [, stem, word] = /^(.*\S)\s+(asc|desc)$/is.exec(name) ?? [];
      const by = (field: string, isDescending: boolean): SortField => ({
        scan: new FieldScan(unquote(field), shape),
        direction: isDescending ? -1 : 1,
        keys: [],
      });
      return [by(name, !!minus), ...(stem ? [by(stem, !!minus || word?.toLowerCase() === 'desc')] : [])];
    });
  }

  get scans(): FieldScan[] {
    return this.fields().map(({ scan }) => scan);
  }

  /** A row that is left out still shows how its column is written. */
  offer(row: Row, isKept: boolean): void {
    for (const term of this.terms) {
      for (const { scan, keys } of term) {
        const values = scan.read(row);
        const quantity = scan.learnFrom(values);
        if (!isKept) continue;
        if (!quantity) keys.push(values.length ? sortableText(String(values[0])) : undefined);
        else if (!isAmbiguous(quantity)) keys.push(valueUnder(quantity, undefined));
        else {
          scan.noteAmbiguous(values);
          keys.push(quantity);
        }
      }
    }
  }

  /** Sorts the numbers of kept rows in place. Equal rows keep their order. */
  sorted(numbers: number[]): number[] {
    const columns = this.fields().map(({ scan: { convention }, direction, keys }) => ({
      direction,
      keys: keys.map((key) => (typeof key === 'object' ? valueUnder(key, convention) : key)),
    }));
    return numbers.sort((a, b) => {
      for (const { keys, direction } of columns) {
        const difference = compareKeys(keys[a], keys[b], direction);
        if (difference) return difference;
      }
      return 0;
    });
  }

  private fields(): SortField[] {
    return this.terms.flatMap((term) => term.find(({ scan }) => scan.hasValues) ?? term.slice(-1));
  }
}

function compareKeys(a: SortKey, b: SortKey, direction: number): number {
  if (a === b) return 0;
  if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return a < b ? -direction : direction;
}
