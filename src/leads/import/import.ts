import { randomBytes } from 'node:crypto';
import { nextCall } from '../../base/reply.js';
import { rowKey } from '../identity.js';
import { businessOf } from '../lead.js';
import type { Projects } from '../projects.js';
import { type Reading, type ReadRow, readLeads } from './read-leads.js';
import { rowRanges } from './row-ranges.js';
import type { Skipped } from './table.js';

export interface ImportOptions {
  /** The name of a workbook's sheet. */
  sheet?: string;
}

/** Every row that is not blank or the header is in exactly one of `added`, `unchanged` and `skipped`. */
export interface ImportReport extends Reading {
  added: number;
  unchanged: number;
}

type Outcome = 'added' | 'unchanged' | { reason: string };

/** Adds a file's rows to a project: all of them, or none if it throws. */
export async function importFile(
  projects: Projects,
  project: string,
  content: Buffer | string,
  { sheet }: ImportOptions = {},
): Promise<ImportReport> {
  const { rows, ...reading } = await readLeads(content, sheet);
  const leads = rows.map(({ lead }) => lead);
  const added = await projects.importLeads(project, leads);
  const firstWith = new Map<string, number>();
  const mayRepeat = added.includes(true) && added.includes(false);
  return report(rows, reading, ({ lead, number }, index) => {
    if (added[index] && mayRepeat) firstWith.set(rowKey(lead), number);
    if (added[index]) return 'added';
    const original = mayRepeat ? firstWith.get(rowKey(lead)) : undefined;
    return original ? { reason: `identical to row ${original}` } : 'unchanged';
  });
}

/** Adds a file's emails, sites and phones to the do-not-contact list. */
export async function suppressFile(
  projects: Projects,
  content: Buffer | string,
  { sheet }: ImportOptions = {},
): Promise<ImportReport> {
  const { rows, ...reading } = await readLeads(content, sheet);
  const entries = rows.map(({ lead, otherSites }) => [businessOf(lead), ...otherSites.map((website) => ({ website }))]);
  const importId = randomBytes(5).toString('hex');
  const outcomes = await projects.suppress(entries.flat(), importId);
  if (outcomes.includes('added')) {
    const undo = nextCall('delete_leads', { suppress: true, where: [`importId=${importId}`] });
    reading.notes.unshift(`If this was a mistake, this takes it back: ${undo}`);
  }
  let next = 0;
  return report(rows, reading, (_, index) => {
    const start = next;
    next += entries[index]?.length ?? 0;
    const ofRow = outcomes.slice(start, next);
    if (ofRow.includes('added')) return 'added';
    return ofRow.includes('unchanged') ? 'unchanged' : { reason: 'no email, phone or site that identifies anybody' };
  });
}

function report(rows: ReadRow[], reading: Reading, outcomeOf: (row: ReadRow, index: number) => Outcome): ImportReport {
  let added = 0;
  const held: number[] = [];
  const skipped: Skipped[] = [...reading.skipped];
  for (const [index, row] of rows.entries()) {
    const outcome = outcomeOf(row, index);
    if (outcome === 'added') added++;
    else if (outcome === 'unchanged') held.push(row.number);
    else skipped.push({ row: row.number, ...outcome });
  }
  return {
    added,
    unchanged: held.length,
    ...reading,
    skipped: skipped.sort((a, b) => a.row - b.row),
    notes: held.length ? [`Rows already held, and so left out: ${rowRanges(held)}.`, ...reading.notes] : reading.notes,
  };
}
