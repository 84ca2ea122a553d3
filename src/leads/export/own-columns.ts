import { isObject } from '../../base/json.js';
import type { Row } from '../../base/reply.js';
import { readCount, readRating } from '../import/values.js';
import type { Business, NewLead } from '../lead.js';

export type Cell = string | number;

/** Sets Leadline's columns apart from the user's, in an export that has both. */
export const OWN_PREFIX = 'Leadline ';
export const NETWORKS = ['facebook', 'instagram', 'linkedin', 'twitter', 'youtube', 'tiktok', 'pinterest'];

export const LAST_COLUMN = 'firstSeen';
const COLUMN = /^([a-z][a-zA-Z]*)(?:\.(\w+)| \d+)?$/;
/** The lists that get a column for each value, and what those columns are called. */
const SPREAD = new Map([
  ['emails', 'email'],
  ['phones', 'phone'],
  ['otherPhones', 'otherPhone'],
]);
const LIST_OF = new Map([...SPREAD].filter(([list]) => list !== 'phones').map(([list, column]) => [column, list]));
/** Derived again by each export, or not text. */
const NOT_READ_BACK = ['mapsUrl', 'socials', 'extra', ...SPREAD.keys()];

/** A row as named cells that hold one value each. */
export function flatten(row: Row): Map<string, Cell> {
  const cells = new Map<string, Cell>();
  const add = (name: string, value: unknown): void => {
    if (value === undefined || value === null || value === '') return;
    let free = name;
    for (let number = 2; cells.has(free); number++) free = `${name} ${number}`;
    cells.set(free, cellOf(value));
  };
  for (const [field, value] of Object.entries(row)) {
    if (field === 'placeId' && row.name && !row.mapsUrl) add('mapsUrl', mapsUrl(row));
    const column = SPREAD.get(field);
    if (column && Array.isArray(value)) for (const item of value) add(column, item);
    else if (!isObject(value)) add(field, value);
    else {
      for (const [part, item] of Object.entries(value)) {
        add(field === 'socials' && NETWORKS.includes(part) ? part : `${field}.${part}`, item);
      }
    }
  }
  return cells;
}

function mapsUrl({ name, placeId }: Row): string {
  const query = new URLSearchParams({ api: '1', query: String(name), query_place_id: String(placeId) });
  return `https://www.google.com/maps/search/?${query}`;
}

function cellOf(value: unknown): Cell {
  // A spreadsheet keeps 15 digits of a number, and would round an ID that has more.
  if (typeof value === 'number' && Math.abs(value) < 1e15) return value;
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join('; ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** For each header of an earlier export of leads, the name of Leadline's column; undefined for the user's own. */
export function ownColumns(headers: string[]): (string | undefined)[] {
  const named = (name: string): string | undefined => (COLUMN.test(name) ? name : undefined);
  const prefixed = headers.map((header) =>
    header.startsWith(OWN_PREFIX) ? named(header.slice(OWN_PREFIX.length)) : undefined,
  );
  if (prefixed.some(Boolean) || !headers.some((header) => header === 'placeId' || header === 'npi')) return prefixed;
  const last = headers.indexOf(LAST_COLUMN);
  return headers.map((header, column) => (column <= last ? named(header) : undefined));
}

/** Undoes `flatten` for a lead. */
export function readOwnCells(names: (string | undefined)[], cells: string[]): Pick<NewLead, 'found' | 'firstSeen'> {
  const found: Business = {};
  let firstSeen: string | undefined;
  for (const [column, name] of names.entries()) {
    const cell = cells[column];
    const [, field, part] = (cell && name && COLUMN.exec(name)) || [];
    if (!cell || !field) continue;
    const list = LIST_OF.get(field);
    if (field === LAST_COLUMN) firstSeen = /^\d{4}-\d\d-\d\d$/.test(cell) ? cell : undefined;
    else if (list) found[list] = [...((found[list] as string[]) ?? []), cell];
    else if (NETWORKS.includes(field) || (field === 'socials' && part)) {
      found.socials = { ...found.socials, [part ?? field]: cell };
    } else if (field === 'rating') found.rating = readRating(cell);
    else if (field === 'reviewCount') found.reviewCount = readCount(cell);
    else if (field === 'closed') found.closed = /^true$/i.test(cell) || cell;
    else if (!NOT_READ_BACK.includes(field)) found[part ? `${field}.${part}` : field] = cell;
  }
  return { ...(Object.keys(found).length > 0 && { found }), ...(firstSeen && { firstSeen }) };
}
