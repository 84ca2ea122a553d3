import { randomInt } from 'node:crypto';
import type { JsonObject } from '../../base/json.js';
import type { Business, Sheet } from '../lead.js';
import type { SegmentTotals } from '../totals.js';

// Without vowels, a tag spells no word and no month.
const TAG_LETTERS = 'bcdfghjkmnpqrstvwxz';
const TAG_LENGTH = 6;

export interface SavedSearch {
  name: string;
  tool: string;
  arguments: JsonObject;
  savedAt: string;
}

/** A column of the user's: from an imported file, or made by an edit. */
export interface UserColumn {
  name: string;
  /** As the file had it. */
  header: string;
  isImported: boolean;
}

/** New cells for a lead whose segment was not read. */
export interface PendingEdit {
  serial: number;
  cells: Record<string, string>;
  /** The project's count of exports when it was made. */
  exports: number;
}

/** A record that holds consecutive leads. */
export interface SegmentRef {
  key: string;
  count: number;
  bytes: number;
  lastSerial: number;
  /** Of the leads that were shown under this version of the do-not-contact list. */
  counted?: { under: string; totals: SegmentTotals };
  /** Oldest first. Readers apply them, until the record is next written. */
  pending?: PendingEdit[];
}

export interface IndexPart {
  key: string;
  count: number;
}

export interface StoredIndex {
  parts: IndexPart[];
  /** The entries that are in no part yet, in Base64. */
  recent: string;
  /** The serials of deleted leads whose entries the parts still hold. */
  removed: number[];
}

/** What an addition answered, so that its replay answers the same. */
export interface Receipt {
  id: string;
  at: number;
  /** One bit per business, set for those that were added; in Base64. */
  added: string;
  /** Absent in a receipt from format 1. */
  firstSerial?: number;
}

/** One version of a list of leads. Neither it nor a record that it names is ever changed. */
export interface Manifest {
  name: string;
  /** Begins the ID of each of its leads. */
  tag: string;
  createdAt: string;
  updatedAt: string;
  /** Counts the changes. */
  revision: number;
  /** Counts the changes that gave a lead another website. */
  siteChanges?: number;
  lastSerial: number;
  segments: SegmentRef[];
  index: StoredIndex;
  /** In the order in which they were first imported. */
  sheets: (Sheet & { id: string })[];
  columns: UserColumn[];
  /** The exports that saw something new, and the revision that the last one saw. */
  exports: { count: number; revision: number };
  exportHeaders?: string[];
  searches: SavedSearch[];
  receipts: Receipt[];
}

export function emptyManifest(name: string): Manifest {
  const now = new Date().toISOString();
  return {
    name,
    tag: Array.from({ length: TAG_LENGTH }, () => TAG_LETTERS[randomInt(TAG_LETTERS.length)]).join(''),
    createdAt: now,
    updatedAt: now,
    revision: 0,
    lastSerial: 0,
    segments: [],
    index: { parts: [], recent: '', removed: [] },
    sheets: [],
    columns: [],
    exports: { count: 0, revision: -1 },
    searches: [],
    receipts: [],
  };
}

export function recordKeys({ segments, index }: Manifest): string[] {
  return [...segments, ...index.parts].map(({ key }) => key);
}

export function leadCount({ segments }: Manifest): number {
  return segments.reduce((sum, { count }) => sum + count, 0);
}

/** Differs for any two states of any two lists. */
export function versionOf(manifest: Manifest | undefined): string {
  return manifest?.segments.length ? `${manifest.tag}${manifest.revision}` : '';
}

/** The serial in an ID that this list has given out, whether or not it still holds that lead. */
export function serialOf({ tag, lastSerial }: Manifest, id: string): number | undefined {
  const [, itsTag, digits] = /^([a-z]+)-([1-9]\d*)$/.exec(id.trim().toLowerCase()) ?? [];
  return itsTag === tag && Number(digits) <= lastSerial ? Number(digits) : undefined;
}

export interface Format1Manifest extends Pick<Manifest, 'name' | 'createdAt' | 'updatedAt' | 'searches' | 'receipts'> {
  lastId: number;
  segments: { key: string }[];
  index: { key: string }[];
  sheets: { id: string; headers: string[]; extra: number[] }[];
}

export interface Format1Lead {
  id: number;
  firstSeen: string;
  imported?: { sheet: string; cells: string[]; fields: Business };
  found?: Business;
}

export function isFormat1(manifest: Manifest | Format1Manifest): manifest is Format1Manifest {
  return 'lastId' in manifest;
}
