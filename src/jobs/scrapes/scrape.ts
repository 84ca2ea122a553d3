import { isObject, type JsonObject } from '../../base/json.js';
import type { Row } from '../../base/reply.js';
import type { Actor, DatasetReader, RunSpec } from '../kind.js';
import { type Column, type Columns, fieldsOf, toRow } from './columns.js';
import { ERROR_FIELDS, errorOf } from './error-items.js';

const WARM_UP_SECS = 300;
const LONGEST_RUN_SECS = 4 * 3600;
const NAMED_IN_A_NOTE = 8;

/** One thing that the caller asked for: a search, a place, a profile. */
export interface Query {
  /** In the caller's words. */
  label: string;
  /** How the Actor's items name it. The label, if absent. */
  key?: string;
  /** The items asked for. */
  limit: number;
}

export interface ScraperActor extends Actor {
  /** A generous time for one billed unit, from which the run's timeout follows. */
  unitSecs: number;
}

export interface ActorRun extends RunSpec {
  queries: Query[];
}

/** What one call of a scraper runs, and how it reads the items. */
export interface Scrape {
  runs: ActorRun[];
  columns: Columns | (() => Promise<Columns>);
  /** Reads the key, or the possible keys, of the query that an item answers. Not needed for one query per run. */
  queryKey?: Column;
  /** The field whose list holds the rows, where one item has several. */
  unwind?: string;
  /** Whether an item counts towards its query's limit. All do, if absent. */
  counts?(item: JsonObject, rowCount: number): boolean;
  /** For an argument that the Actor cannot apply itself. */
  filter?: { argument: string; keeps(row: Row, startedAt: number): boolean };
  /** Said with the estimate and with the result. */
  notes?: string[];
  /** What else than a lack of results can make a query come back short or empty. */
  whyShort?: string;
}

export function listed(entries: string[]): string {
  const more = entries.length - NAMED_IN_A_NOTE;
  return `${entries.slice(0, NAMED_IN_A_NOTE).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

export function quoted(text: string): string {
  return `"${text.length > 100 ? `${text.slice(0, 100).toWellFormed()}…` : text}"`;
}

export function queriesOf(labels: string[], limit: number): Query[] {
  return labels.map((label) => ({ label, limit }));
}

/** One run for all of `queries`, or none when there are none. `units` is the items asked for, unless given. */
export function runFor(actor: ScraperActor, queries: Query[], input: JsonObject, units?: number): ActorRun[] {
  if (!queries.length) return [];
  const billed = units ?? queries.reduce((sum, query) => sum + query.limit, 0);
  const { unitSecs, ...priced } = actor;
  return [
    {
      actor: priced,
      input,
      units: billed,
      timeoutSecs: Math.min(WARM_UP_SECS + Math.ceil(billed * unitSecs), LONGEST_RUN_SECS),
      label: listed(queries.map((query) => quoted(query.label))),
      queries,
    },
  ];
}

export async function columnsOf({ columns }: Pick<Scrape, 'columns'>): Promise<Columns> {
  return typeof columns === 'function' ? columns() : columns;
}

/** The objects that the columns read: the item itself, or each entry of its `unwind` list with the item as `parent`. */
export function recordsOf({ unwind }: Pick<Scrape, 'unwind'>, item: JsonObject): JsonObject[] {
  if (errorOf(item)) return [];
  if (!unwind) return [item];
  const entries = [item[unwind]].flat().filter(isObject);
  return entries.map((entry) => ({ ...entry, parent: item }));
}

export async function readerOf(scrape: Omit<Scrape, 'runs'>, startedAt: number): Promise<DatasetReader> {
  const { queryKey, unwind, filter } = scrape;
  const columns = await columnsOf(scrape);
  const read = { ...(!unwind && columns), ...(queryKey && { queryKey }) };
  return {
    fields: [...fieldsOf(read), ...(unwind ? [unwind] : []), ...ERROR_FIELDS],
    toRows: (item) =>
      recordsOf(scrape, item)
        .map((record) => toRow(columns, record))
        .filter((row) => Object.keys(row).length > 0 && (filter?.keeps(row, startedAt) ?? true)),
  };
}
