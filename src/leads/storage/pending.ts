import { withHistory } from '../history.js';
import { columnAmong, type Lead, trackedAs, userCells } from '../lead.js';
import { withStatus } from '../totals.js';
import type { Manifest, PendingEdit, SegmentRef } from './manifest.js';

/*
 * Rewriting a segment takes three requests and a megabyte. So when leads that lie far apart get a status, a note or
 * another cell that no field depends on, the manifest keeps the edits, and no segment is read.
 */
const MOST_PENDING_BYTES = 200_000;

export type CellEdit = Omit<PendingEdit, 'exports'>;

/**
 * The segments with these edits pending, and the serials that this version of the do-not-contact list is known to
 * withhold. Undefined if a lead is unknown, or if it is better to rewrite the segments.
 */
export function addPending(
  manifest: Manifest,
  edits: CellEdit[],
  listVersion: string,
): { segments: SegmentRef[]; withheld: Set<number> } | undefined {
  const segments = [...manifest.segments];
  if (JSON.stringify([edits, segments.map(({ pending }) => pending)]).length > MOST_PENDING_BYTES) return undefined;
  const withheld = new Set<number>();
  const touched = new Set<number>();
  for (const { serial, cells } of edits) {
    const position = segments.findIndex(({ lastSerial }) => serial <= lastSerial);
    const segment = segments[position];
    if (!segment?.counted) return undefined;
    const { counted, lastSerial, pending = [] } = segment;
    const status = Object.entries(cells).findLast(([column]) => trackedAs(column) === 'status')?.[1];
    const edited = withStatus(counted.totals, lastSerial - serial, status);
    if (!edited) return undefined;
    if (edited.isWithheld && counted.under === listVersion) withheld.add(serial);
    touched.add(position);
    segments[position] = {
      ...segment,
      counted: { ...counted, totals: edited.totals },
      pending: [...pending, { serial, cells, exports: manifest.exports.count }],
    };
  }
  return touched.size > 1 ? { segments, withheld } : undefined;
}

export function withPending(leads: Lead[], pending: PendingEdit[]): Lead[] {
  const bySerial = new Map(leads.map((lead) => [lead.serial, lead]));
  for (const { serial, cells, exports } of pending) {
    const lead = bySerial.get(serial);
    if (!lead) continue;
    const own = userCells(lead);
    const changed = Object.entries(cells)
      .map(([column, cell]) => [columnAmong(Object.keys(own), column) ?? column, cell] as const)
      .filter(([column, cell]) => cell !== (own[column] ?? ''));
    const edits = { ...lead.edits, cells: { ...lead.edits?.cells, ...Object.fromEntries(changed) } };
    if (changed.length) bySerial.set(serial, withHistory(lead, { ...lead, edits }, exports));
  }
  return [...bySerial.values()];
}
