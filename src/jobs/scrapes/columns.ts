import { compact, isObject, type JsonObject } from '../../base/json.js';
import type { Row } from '../../base/reply.js';

const E164 = /^\+[1-9]\d{6,14}$/;
const AMOUNT = /^(-?\d[\d,]*(?:\.\d+)?)\s*([km])?[%+]?$/i;
const MULTIPLIERS: Record<string, number> = { k: 1e3, m: 1e6 };

/** One field of our rows, and the dotted paths in the Actor's item that it comes from. */
export interface ItemField {
  paths: string[];
  read(item: JsonObject): unknown;
}

export type Columns = Record<string, ItemField>;

export function valueAt(item: unknown, steps: string[]): unknown {
  let value = item;
  for (const step of steps) value = isObject(value) ? value[step] : undefined;
  return value;
}

/** A column computed from the values at all of `paths`, in their order. */
export function derived(paths: string[], combine: (...values: unknown[]) => unknown): ItemField {
  const routes = paths.map((path) => path.split('.'));
  return { paths, read: (item) => combine(...routes.map((steps) => valueAt(item, steps))) };
}

/** Makes columns that take the first of their paths whose value `convert` can read. */
export function columnType(convert: (value: unknown) => unknown): (...paths: string[]) => ItemField {
  return (...paths) => derived(paths, (...values) => values.map(convert).find((value) => value !== undefined));
}

export function asText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return (typeof value === 'string' && value.trim()) || undefined;
}

/** Actors also give numbers as text: "132.50", "1,204", "2.3K", "99.4%". */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const [, digits, suffix] = AMOUNT.exec(asText(value) ?? '') ?? [];
  if (!digits) return undefined;
  // A comma that does not start a group of three is a decimal mark, as on European marketplaces.
  const amount = Number(digits.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.'));
  if (Number.isNaN(amount)) return undefined;
  return suffix ? Math.round(amount * (MULTIPLIERS[suffix.toLowerCase()] ?? 1)) : amount;
}

/** The texts of a list whose entries are texts or objects with a `name`. */
export function asTexts(value: unknown): string[] {
  return [value].flat().flatMap((entry) => asText(isObject(entry) ? entry.name : entry) ?? []);
}

export function joined(separator: string, ...values: unknown[]): string {
  return values.flatMap((value) => asText(value) ?? []).join(separator);
}

export const text = columnType(asText);
export const number = columnType(asNumber);
export const texts = columnType(asTexts);
export const boolean = columnType((value) => (typeof value === 'boolean' ? value : undefined));
/** Present only when true. */
export const flag = columnType((value) => value === true || undefined);
export const day = columnType((value) => /^\d{4}-\d\d-\d\d/.exec(asText(value) ?? '')?.[0]);

/** Reads a phone as E.164, or as written when it is no possible number. The metadata loads here, not at start-up. */
export async function loadPhoneReader(): Promise<(phone: unknown, country: unknown) => string | undefined> {
  const { toE164 } = await import('../../base/phone.js');
  return (phone, country) => {
    const written = asText(phone);
    return !written || E164.test(written) ? written : (toE164(written, asText(country)) ?? written);
  };
}

export function fieldsOf(columns: Columns): string[] {
  return [...new Set(Object.values(columns).flatMap(({ paths }) => paths.map((path) => path.replace(/\..*/, ''))))];
}

export function toRow(columns: Columns, item: JsonObject): Row {
  const row: Row = {};
  for (const name in columns) row[name] = columns[name]?.read(item);
  return compact(row);
}
