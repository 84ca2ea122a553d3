import { mapInTurns } from '../../base/in-turns.js';
import { readOwnCells } from '../export/own-columns.js';
import { unguarded } from '../export/write-csv.js';
import { CONTINUED } from '../export/xlsx-text.js';
import type { NewLead, Sheet } from '../lead.js';
import { chooseTab } from './choose-tab.js';
import { fieldOfRole, fieldReader } from './fields.js';
import type { Role } from './headers.js';
import type { Mapping } from './mapping.js';
import { readFile } from './read-file.js';
import { rowRanges } from './row-ranges.js';
import type { Skipped } from './table.js';

/** Their cells are only part of a field, or may lose to another column, so they are shown under `extra` as well. */
const ALSO_EXTRA: Role[] = ['firstName', 'lastName', 'city', 'region', 'postcode', 'country'];
const ONE_COLUMN_EACH = ['name', 'category', 'website', 'rating', 'reviewCount'];

export interface ReadRow {
  number: number;
  lead: NewLead;
  otherSites: string[];
}

export interface Reading {
  skipped: Skipped[];
  /** From each header that was recognised to its field. */
  mapping: Record<string, string>;
  sheet?: string;
  otherSheets?: string[];
  notes: string[];
}

/** Reads a CSV, TSV or XLSX file, or pasted text, as leads. Throws `invalid_file` or `too_large`. */
export async function readLeads(content: Buffer | string, sheetName?: string): Promise<Reading & { rows: ReadRow[] }> {
  const { tabs, notes } = await readFile(content);
  const { tab, table, mapping } = await chooseTab(tabs, sheetName);
  const toLead = leadReader(mapping, tab.name === undefined);
  const unreadable: number[] = [];
  const overlong: number[] = [];
  const rows = await mapInTurns(table.rows, ({ number, cells }): ReadRow => {
    const { hasUnreadable, ...row } = toLead(cells);
    if (hasUnreadable) unreadable.push(number);
    if (table.headers && cells.length > table.headers.length) overlong.push(number);
    return { number, ...row };
  });

  const otherSheets = tabs.flatMap(({ name, hidden }) => (name && name !== tab.name && !hidden ? name : []));
  if (otherSheets.length && sheetName === undefined) {
    notes.push('Only one sheet was read. To import one of otherSheets, give its name as "sheet".');
  }
  if (!table.headers) notes.push('The file has no header row, so its columns were named for what they hold.');
  if (overlong.length) {
    notes.push(
      `Rows with more cells than headers, perhaps from an unquoted separator: ${rowRanges(overlong)}. Every cell is kept.`,
    );
  }
  if (unreadable.length) {
    notes.push(
      `Rows with an email, site or phone that cannot be read as one: ${rowRanges(unreadable)}. The cells are kept.`,
    );
  }
  if (mapping.own.some(Boolean)) {
    notes.push(
      'This is a Leadline export. Edits to the columns that Leadline filled do not change leads already held.',
    );
  }
  return {
    rows,
    skipped: table.skipped,
    mapping: describe(mapping),
    ...(otherSheets.length > 0 && { sheet: tab.name, otherSheets }),
    notes,
  };
}

function leadReader(
  { headers, columns, own }: Mapping,
  isText: boolean,
): (cells: string[]) => Omit<ReadRow, 'number'> & { hasUnreadable: boolean } {
  const isExport = own.some(Boolean);
  const restore = (cells: string[]): string[] => (isExport && isText ? cells.map(unguarded) : cells);
  const continues = headers.map((header) => isExport && !isText && header.endsWith(CONTINUED));
  const users = headers.flatMap((_, position) => (own[position] || continues[position] ? [] : position));
  const shown = new Set(shownAsFields(columns));
  const titles = restore(headers);
  const sheet: Sheet = {
    headers: users.map((position) => titles[position] ?? ''),
    extra: users.flatMap((position, index) => (shown.has(position) ? [] : index)),
  };
  const readFields = fieldReader(columns);
  return (given) => {
    const all = restore(given);
    const { fields, ...rest } = readFields(all);
    if (!isExport) return { lead: { imported: { sheet, cells: all, fields } }, ...rest };
    for (let at = all.length - 1; at > 0; at--) if (continues[at]) all[at - 1] += all[at] ?? '';
    const cells = users.map((position) => all[position] ?? '');
    const imported = cells.some(Boolean) && { imported: { sheet, cells, fields } };
    return { lead: { ...imported, ...readOwnCells(own, all) }, ...rest };
  };
}

function shownAsFields(columns: Mapping['columns']): number[] {
  const hasCompany = columns.some(({ role }) => role === 'company');
  return columns.flatMap((column) => {
    const { role, position } = column;
    const isRunnerUp =
      (role === 'name' && hasCompany) ||
      (ONE_COLUMN_EACH.includes(fieldOfRole(role)) && columns.find((other) => other.role === role) !== column);
    return isRunnerUp || ALSO_EXTRA.includes(role) ? [] : position;
  });
}

function describe({ headers, columns }: Mapping): Record<string, string> {
  const inFileOrder = columns.toSorted((a, b) => a.position - b.position);
  return Object.fromEntries(
    inFileOrder.map(({ role, position }) => [
      headers[position]?.trim().slice(0, 80) || `Column ${position + 1}`,
      fieldOfRole(role),
    ]),
  );
}
