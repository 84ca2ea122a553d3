import { isObject } from '../base/json.js';
import type { Row, RowKind } from '../base/reply.js';
import { OVERTURE_CREDIT } from '../geography/credits.js';
import { splitName } from './person-name.js';

export type Scalar = string | number | boolean;

/** What is known of a set of rows before any is read. */
export interface RowShape {
  rowKind?: RowKind;
  /** Names that are no misspelling even if no row has a value for them, such as a project's own columns. */
  columns?: readonly string[];
}

/** A row may hold under this key a function that gives the cells of its file by header. Replies do not show them. */
export const FILE_CELLS = Symbol('file cells');
export type RowWithCells = Row & { [FILE_CELLS]?: () => Row };

export const ANY_FIELD = '*';
/** Sets Leadline's columns apart from the user's, in an export that has both. */
export const OWN_PREFIX = 'Leadline ';
/** Sets a user's column apart from one of Leadline's with the same name. */
export const IMPORTED_SUFFIX = ' (imported)';
/** The lists that get a column for each value in an export, and what those columns are called. */
export const SPREAD_LISTS = new Map([
  ['emails', 'email'],
  ['phones', 'phone'],
  ['otherPhones', 'otherPhone'],
]);
export const NETWORKS = ['facebook', 'instagram', 'linkedin', 'twitter', 'youtube', 'tiktok', 'pinterest'];

const contactNames = ({ contactName }: Row): ReturnType<typeof splitName> =>
  typeof contactName === 'string' ? splitName(contactName) : {};
/** What the headers of export presets stand for, where no field or column has that name. */
const PRESET_HEADERS = new Map<string, string | ((row: Row) => unknown)>([
  ['company', 'name'],
  ['company name', 'name'],
  ['first name', (row) => contactNames(row).firstName],
  ['last name', (row) => contactNames(row).lastName],
  ['title', 'contactRole'],
  ['job title', 'contactRole'],
  ['phone number', 'phone'],
  ['website url', 'website'],
  ['street address', 'street'],
  ['state', 'region'],
  ['state/region', 'region'],
  ['postal code', 'postalCode'],
  ['country/region', 'country'],
  ['description', 'about'],
  ['data credit', creditOf],
]);

const LEAD_DETAILS = ['people', 'source', 'latitude', 'longitude', 'street'];
/** What a lead's row holds for Leadline's sake. A search of any field passes over these. */
const LEAD_BOOKKEEPING =
  'id source firstSeen placeId openId latitude longitude siteStatus emailCheck contactPage'.split(' ');
const LEAD_FIELDS = [
  ...'name category address city region postalCode country phone otherPhones website emails socials'.split(' '),
  ...'rating reviewCount npi closed contactName contactRole about siteIssues status notes'.split(' '),
  ...LEAD_DETAILS,
  ...LEAD_BOOKKEEPING,
  ...NETWORKS,
  'email',
  ...PRESET_HEADERS.keys(),
];
/** A cell that is no address, such as "ask reception" under Email, does not make `email present` true. */
const CONTACT_COLUMNS = new Set(['email', 'phone', 'website', ...NETWORKS]);
const LIST_OF_COLUMN = new Map([...SPREAD_LISTS].map(([list, column]) => [column.toLowerCase(), list]));

export function knownFields({ rowKind, columns = [] }: RowShape): string[] {
  return rowKind === 'lead' ? [...LEAD_FIELDS, ...columns] : [...columns];
}

export function fieldsIn(row: RowWithCells): string[] {
  return [row, row.extra, row.socials, row[FILE_CELLS]?.()].flatMap((part) =>
    isObject(part) ? Object.keys(part) : [],
  );
}

/**
 * Reads a field by its name in any letter case, by a dotted path, or by any header that an export gives it. A header of
 * the user's own, spelt exactly, comes before a field that differs from it in case.
 */
export function fieldReader(field: string): (row: RowWithCells) => unknown {
  const name = field.trim().toLowerCase();
  const ownName = name.startsWith(OWN_PREFIX.toLowerCase()) ? name.slice(OWN_PREFIX.length) : name;
  const [, column = '', place] = /^(.*?)(?: (\d+))?$/s.exec(ownName) ?? [];
  const list = LIST_OF_COLUMN.get(column);
  const asExported = (row: RowWithCells): unknown => {
    if (ownName === 'mapsurl') return mapsUrlOf(row);
    if (ownName === 'credit') return creditOf(row);
    if (name.endsWith(IMPORTED_SUFFIX)) return valueAt(row[FILE_CELLS]?.(), name.slice(0, -IMPORTED_SUFFIX.length));
    const values = list && row[list];
    if (Array.isArray(values)) return place ? values[Number(place) - 1] : values;
    return valueAt(row.socials, ownName) ?? (ownName === name ? undefined : valueAt(row, ownName));
  };
  const preset = PRESET_HEADERS.get(name);
  const asInPreset = (row: Row): unknown => (typeof preset === 'string' ? row[preset] : preset?.(row));
  const isContact = CONTACT_COLUMNS.has(name);
  const headers = isContact && field === name ? () => [] : (row: RowWithCells) => [row.extra, row[FILE_CELLS]?.()];
  return (row) => {
    if (Object.hasOwn(row, field)) return row[field];
    const [extra, cells] = headers(row);
    for (const columns of [extra, cells]) if (isObject(columns) && Object.hasOwn(columns, field)) return columns[field];
    return (
      valueAt(row, name) ??
      asExported(row) ??
      (isContact ? undefined : (valueAt(extra, name) ?? valueAt(cells, name) ?? asInPreset(row)))
    );
  };
}

/** Every value that a person sees in a row. */
export function shownValues({ rowKind }: RowShape): (row: Row) => unknown {
  const hidden = new Set(rowKind === 'lead' || rowKind === 'business' ? LEAD_BOOKKEEPING : []);
  return (row) => Object.keys(row).map((name) => (hidden.has(name) ? undefined : row[name]));
}

/** Cuts a row down to `fields`, or to what a page shows by default. `*` among them stands for the whole row. */
export function fieldPicker(fields: string[] | undefined, { rowKind }: RowShape): (row: Row) => Row {
  if (!fields) {
    if (rowKind === 'business') return (row) => withoutDetails(row.address ? withoutAddressParts(row) : row);
    return rowKind === 'lead' ? withoutDetails : (row) => row;
  }
  const readers = fields.filter((field) => field !== ANY_FIELD).map((field) => [field, fieldReader(field)] as const);
  const isWhole = fields.includes(ANY_FIELD);
  return (row) => ({
    ...(isWhole && row),
    ...Object.fromEntries(
      readers.map(([field, read]) => [field, read(row)]).filter(([, value]) => value !== undefined),
    ),
  });
}

function withoutDetails({ people: _p, source: _s, latitude: _y, longitude: _x, street: _t, ...brief }: Row): Row {
  return brief;
}

function withoutAddressParts({ city: _c, region: _r, postalCode: _p, country: _n, ...brief }: Row): Row {
  return brief;
}

export function mapsUrlOf({ name, placeId }: Row): string | undefined {
  if (!name || !placeId) return undefined;
  const query = new URLSearchParams({ api: '1', query: String(name), query_place_id: String(placeId) });
  return `https://www.google.com/maps/search/?${query}`;
}

export function creditOf({ source, openId }: Row): string | undefined {
  return source === 'overture' || openId ? OVERTURE_CREDIT : undefined;
}

export function scalarsOf(value: unknown, found: Scalar[] = []): Scalar[] {
  if (value === undefined || value === null || value === '') return found;
  if (typeof value !== 'object') found.push(value as Scalar);
  else for (const item of Array.isArray(value) ? value : Object.values(value)) scalarsOf(item, found);
  return found;
}

/** `path` is in lower case. Through a list, it gives that part of each item. */
function valueAt(holder: unknown, path: string): unknown {
  if (Array.isArray(holder)) {
    const values = holder.map((item) => valueAt(item, path)).filter((value) => value !== undefined);
    return values.length ? values : undefined;
  }
  if (!isObject(holder)) return undefined;
  for (const name in holder) if (name.length === path.length && name.toLowerCase() === path) return holder[name];
  const dot = path.indexOf('.');
  return dot > 0 ? valueAt(valueAt(holder, path.slice(0, dot)), path.slice(dot + 1)) : undefined;
}
