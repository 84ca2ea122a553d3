import { setImmediate } from 'node:timers/promises';
import { LeadlineError } from '../../base/errors.js';
import type { Lead, Sheet } from '../lead.js';
import type { Manifest, SegmentRef } from './manifest.js';
import { withPending } from './pending.js';
import type { Records } from './records.js';

export const SEGMENT_BYTES = 512 << 10;
// A segment that edits make longer is split only at this size, so that no sliver of a record comes of it.
const SPLIT_BYTES = SEGMENT_BYTES * 1.5;
const MAX_LEAD_BYTES = 4 << 20;

/** A stored lead has no tag, and names its sheet by ID. */
export async function readSegment(
  records: Records,
  { tag, sheets }: Manifest,
  { key, pending }: SegmentRef,
): Promise<Lead[]> {
  const byId = new Map<unknown, Sheet>(sheets.map((sheet) => [sheet.id, sheet]));
  const { leads } = await records.read<{ leads: Lead[] }>(key);
  for (const lead of leads) {
    lead.tag = tag;
    if (lead.imported) lead.imported.sheet = byId.get(lead.imported.sheet) as Sheet;
  }
  return pending ? withPending(leads, pending) : leads;
}

export interface SegmentParts {
  sheetId(sheet: Sheet): string;
  write(value: unknown): Promise<string>;
  count(leads: Lead[]): SegmentRef['counted'];
}

/** Writes the leads in as few records as their size allows, holding about one record's worth at a time. */
export async function writeSegments(
  batches: AsyncIterable<Lead[]> | Iterable<Lead[]>,
  { sheetId, write, count }: SegmentParts,
): Promise<SegmentRef[]> {
  const refs: SegmentRef[] = [];
  const pending: { lead: Lead; stored: object; size: number }[] = [];
  let pendingBytes = 0;
  const flush = async (mostBytes: number): Promise<void> => {
    let bytes = 0;
    let length = 0;
    while (length < pending.length && bytes < mostBytes) bytes += pending[length++]?.size ?? 0;
    const taken = pending.splice(0, length);
    pendingBytes -= bytes;
    const leads = taken.map(({ lead }) => lead);
    const key = await write({ leads: taken.map(({ stored }) => stored) });
    refs.push({ key, count: length, bytes, lastSerial: leads.at(-1)?.serial ?? 0, counted: count(leads) });
    // SQLite answers without a turn of the event loop.
    await setImmediate();
  };
  for await (const batch of batches) {
    for (const lead of batch) {
      const imported = lead.imported && { ...lead.imported, sheet: sheetId(lead.imported.sheet) };
      const stored = { ...lead, tag: undefined, imported };
      const size = Buffer.byteLength(JSON.stringify(stored));
      if (size > MAX_LEAD_BYTES) {
        throw new LeadlineError('too_large', 'One row is larger than the limit of 4 MB per lead. Nothing was changed.');
      }
      pending.push({ lead, stored, size });
      pendingBytes += size;
      while (pendingBytes >= SPLIT_BYTES) await flush(SEGMENT_BYTES);
    }
  }
  if (pending.length) await flush(SPLIT_BYTES);
  return refs;
}
