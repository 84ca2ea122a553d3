type FilterArguments = { where?: string[]; match?: 'all' | 'any'; sort?: string };

import { LeadlineError } from '../base/errors.js';
import { isObject } from '../base/json.js';
import type { Row } from '../base/reply.js';

export interface RowFilter {
  /** False when there are no conditions. */
  selects: boolean;
  matches(row: Row): boolean;
  /** Undefined when no order was asked for. Rows without the value come last in either direction. */
  order?: { keyOf(row: Row): SortKey; compare(a: SortKey, b: SortKey): number };
  /** The named fields that no row has had so far, which usually means a misspelling. */
  unseenFields(): string[];
  /** What a reply should say once the rows have been tested. */
  notes(matched: number, scanned: number): string[];
}

export type SortKey = (string | number | undefined)[];

type Scalar = string | number | boolean;
type Test = (values: Scalar[]) => boolean;

const OPERATOR = /<=|>=|!=|==|=|<|>|\s(?:not contains|contains)\s|\s(?:is )?(?:missing|present)$/i;
const ANY_FIELD = '*';
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;
const collator = new Intl.Collator('en', { sensitivity: 'base', numeric: true });

export function compileFilter({ where = [], match = 'all', sort }: FilterArguments): RowFilter {
  const unseen = new Set<string>();
  const accessor = (field: string): ((row: Row) => Scalar[]) => {
    unseen.add(field);
    return (row) => {
      const values = scalars(field === ANY_FIELD ? row : fieldOf(row, field));
      if (values.length) unseen.delete(field);
      return values;
    };
  };
  const conditions = where.map((text) => {
    const { field, test } = parseCondition(text);
    const valuesOf = accessor(field);
    return (row: Row) => test(valuesOf(row));
  });
  const sortFields = (sort?.split(',') ?? []).map((text) => {
    const [, minus, field = '', word = ''] = /^\s*(?:(-)|\+)?\s*(.*?)(?:\s+(asc|desc))?\s*$/is.exec(text) ?? [];
    if (!field) throw new LeadlineError('invalid_arguments', '"sort" needs a field, such as "rating" or "-rating".');
    return { valuesOf: accessor(field), direction: minus || word.toLowerCase() === 'desc' ? -1 : 1 };
  });
  return {
    selects: conditions.length > 0,
    matches(row) {
      const met = conditions.filter((condition) => condition(row)).length;
      return met === conditions.length || (match === 'any' && met > 0);
    },
    order: sortFields.length
      ? {
          keyOf: (row) => sortFields.map(({ valuesOf }) => sortValue(valuesOf(row)[0])),
          compare(a, b) {
            for (const [index, { direction }] of sortFields.entries()) {
              const difference = compareSortValues(a[index], b[index], direction);
              if (difference) return difference;
            }
            return 0;
          },
        }
      : undefined,
    unseenFields: () => [...unseen],
    notes: (matched, scanned) =>
      [
        conditions.length > 0 && `${matched} of ${scanned} rows match.`,
        scanned > 0 && unseen.size > 0 && `No row has a value for: ${[...unseen].join(', ')}.`,
      ].filter((note) => note !== false),
  };
}

/** A field by its name in any letter case, by a dotted path, or by the header of an imported column. */
export function fieldOf(row: Row, field: string): unknown {
  const own = ownField(row, field);
  if (own !== undefined) return own;
  const dot = field.indexOf('.');
  const parent = dot > 0 ? ownField(row, field.slice(0, dot)) : undefined;
  if (isObject(parent)) return fieldOf(parent, field.slice(dot + 1));
  return isObject(row.extra) ? ownField(row.extra, field) : undefined;
}

function ownField(row: Row, field: string): unknown {
  if (Object.hasOwn(row, field)) return row[field];
  const lowered = field.toLowerCase();
  for (const name in row) if (name.length === field.length && name.toLowerCase() === lowered) return row[name];
  return undefined;
}

function scalars(value: unknown): Scalar[] {
  if (value === undefined || value === null || value === '') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(scalars) : [value as Scalar];
}

function asNumber(value: Scalar): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && NUMBER.test(value.trim()) ? Number(value) : undefined;
}

function sortValue(value: Scalar | undefined): string | number | undefined {
  return value === undefined ? undefined : (asNumber(value) ?? String(value).slice(0, 200));
}

function compareSortValues(a: SortKey[number], b: SortKey[number], direction: number): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  if (typeof a === 'number' && typeof b === 'number') return direction * (a - b);
  if (typeof a === 'string' && typeof b === 'string') return direction * collator.compare(a, b);
  return typeof a === 'number' ? -1 : 1;
}

function parseCondition(condition: string): { field: string; test: Test } {
  const text = condition.trim();
  const found = OPERATOR.exec(text);
  const unquote = (part: string): string => part.trim().replace(/^(["'])(.*)\1$/s, '$2');
  const field = unquote(text.slice(0, found?.index));
  const operator = found?.[0].trim().toLowerCase() ?? '';
  const operand = found ? unquote(text.slice(found.index + found[0].length)) : '';
  const unreadable = (why: string): LeadlineError =>
    new LeadlineError(
      'invalid_arguments',
      `Cannot read the condition ${JSON.stringify(condition)}: ${why}. Write one condition per entry, as FIELD then =, !=, <, <=, >, >=, contains or not contains and a value; or FIELD missing; or FIELD present.`,
    );
  if (!found || !field) throw unreadable('it has no field and operator');
  if (operator.endsWith('missing')) return { field, test: (values) => values.length === 0 };
  if (operator.endsWith('present')) return { field, test: (values) => values.length > 0 };
  if (!operand) throw unreadable('it has no value');
  if (/^[<>=]|\s(and|or|&&|\|\|)\s+[\w.]+\s*([<>=!]|\s(contains|missing|present)\b)/i.test(operand)) {
    throw unreadable('it holds more than one operator');
  }

  const lowered = operand.toLowerCase();
  const number = asNumber(operand);
  const contains = (value: Scalar): boolean => String(value).toLowerCase().includes(lowered);
  // Text is compared as text, so that the postcode "02138" is not "2138".
  const equals = (value: Scalar): boolean =>
    typeof value === 'number' ? value === number : String(value).toLowerCase() === lowered;
  if (operator === 'contains') return { field, test: (values) => values.some(contains) };
  if (operator === 'not contains') return { field, test: (values) => !values.some(contains) };
  if (operator === '!=') return { field, test: (values) => values.length > 0 && !values.some(equals) };
  if (operator === '=' || operator === '==') return { field, test: (values) => values.some(equals) };

  const isDate = /^\d{4}-\d\d/.test(operand);
  if (number === undefined && !isDate) throw unreadable(`${operator} needs a number or a date such as 2026-12-31`);
  const difference = (value: Scalar): number => {
    if (number !== undefined) return (asNumber(value) ?? Number.NaN) - number;
    const date = String(value).slice(0, operand.length);
    return /^\d{4}-\d\d/.test(date) ? date.localeCompare(operand) : Number.NaN;
  };
  const holds = (gap: number): boolean =>
    gap === 0 ? operator.endsWith('=') : operator.startsWith('<') ? gap < 0 : gap > 0;
  return { field, test: (values) => values.some((value) => holds(difference(value))) };
}
