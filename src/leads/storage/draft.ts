import { hash } from 'node:crypto';
import { withHistory } from '../history.js';
import { businessOf, columnNames, dayOf, type Lead, type NewLead, type Sheet } from '../lead.js';
import { IndexWriter, KeyIndex } from './key-index.js';
import { entryOf, type Filing } from './key-table.js';
import { leadCount, type Manifest, type SegmentRef, type UserColumn } from './manifest.js';
import type { Records } from './records.js';
import { readSegment, SEGMENT_BYTES, writeSegments } from './segments.js';

/** What differs between a project and the do-not-contact list. */
export interface ListRules {
  filingOf(lead: NewLead): Filing;
  count(leads: Lead[]): SegmentRef['counted'];
}

export interface Addition {
  lead: NewLead;
  filing: Filing;
  /** The next one, unless given. */
  serial?: number;
}

/** Returns the same lead to leave it, another to replace it, or undefined to delete it. */
export type Revision = (lead: Lead) => Lead | undefined;

/** The next version of a list. It writes new records and changes none, so nobody sees it until it is committed. */
export class Draft {
  readonly written: string[] = [];
  /** Set by `deleteList`. */
  deletesList = false;
  private readonly sheetIds = new Map<Sheet, string>();
  private readonly base: Manifest;

  constructor(
    private readonly records: Records,
    private readonly listId: string,
    public manifest: Manifest,
    readonly exists: boolean,
    readonly rules: ListRules,
  ) {
    this.base = manifest;
  }

  get leadCount(): number {
    return leadCount(this.manifest);
  }

  set(fields: Partial<Manifest>): void {
    this.note({ ...fields, revision: this.base.revision + 1, updatedAt: new Date().toISOString() });
  }

  /** For bookkeeping, which a user would not call a change. */
  note(fields: Partial<Manifest>): void {
    this.manifest = { ...this.manifest, ...fields };
  }

  addColumns(columns: UserColumn[]): void {
    const held = new Set(this.manifest.columns.map(({ name }) => name));
    const added = columns.filter(({ name }) => !held.has(name));
    if (added.length) this.set({ columns: [...this.manifest.columns, ...added] });
  }

  deleteList(): void {
    this.deletesList = true;
  }

  index(): Promise<KeyIndex> {
    return KeyIndex.load(this.records, this.manifest.index);
  }

  /** Gives the leads the serials after `manifest.lastSerial`, in order. */
  async append(batches: AsyncIterable<Addition[]> | Iterable<Addition[]>): Promise<void> {
    const { tag, exports } = this.manifest;
    const segments = [...this.manifest.segments];
    const index = this.indexWriter();
    const today = dayOf(Date.now());
    const exportsAtChange = exports.count || undefined;
    const ownColumns = new Set<string>();
    let { lastSerial } = this.manifest;
    // A small last segment is written again with the new leads, so that small additions leave no small records.
    let open = segments.slice(-1).find(({ bytes }) => bytes < SEGMENT_BYTES / 2);
    const reopen = (segment: SegmentRef): Promise<Lead[]> => this.read(segment);
    async function* numbered(): AsyncIterable<Lead[]> {
      for await (const batch of batches) {
        if (open && batch.length) {
          segments.pop();
          yield await reopen(open);
          open = undefined;
        }
        yield batch.map(({ lead, filing, serial = lastSerial + 1 }) => {
          lastSerial = serial;
          for (const name in lead.edits?.cells) ownColumns.add(name);
          index.add(entryOf(serial, filing));
          return { ...lead, tag, serial, firstSeen: lead.firstSeen ?? today, exportsAtChange };
        });
        await index.spill();
      }
    }
    const added = await this.writeLeads(numbered());
    if (!added.length) return;
    this.addColumns([...ownColumns].map((name) => ({ name, header: name, isImported: false })));
    await index.tidy();
    this.set({ segments: [...segments, ...added], lastSerial, index: await index.finish() });
  }

  /** Revises the leads with these serials, reading only their segments. A lead keeps the keys that it had. */
  async revise(serials: Iterable<number>, revision: Revision): Promise<void> {
    const wanted = new Set(serials);
    const sorted = Float64Array.from(wanted).sort();
    let next = 0;
    const touched = this.manifest.segments.filter(({ lastSerial }) => {
      const first = next;
      while ((sorted[next] ?? Number.POSITIVE_INFINITY) <= lastSerial) next++;
      return next > first;
    });
    const ofWanted: Revision = (lead) => (wanted.has(lead.serial) ? revision(lead) : lead);
    await this.reviseIn(touched, ofWanted, (before, after, index) => this.changed(before, after, index));
  }

  /** Revises any lead, without remembering what it was. The caller files the changed ones again. */
  rewriteAll(revision: Revision): Promise<void> {
    return this.reviseIn(this.manifest.segments, revision, (_before, after) => after);
  }

  /** Files these leads under their present keys alone, and takes the keys of deleted leads out of the store. */
  async refile(filings: Map<number, Filing>): Promise<void> {
    if (!filings.size && !this.manifest.index.removed.length) return;
    const index = this.indexWriter();
    index.remove([...filings.keys()]);
    await index.tidy();
    for (const [serial, filing] of filings) index.add(entryOf(serial, filing));
    this.note({ index: await index.finish() });
  }

  /** Counts again the segments that were counted under another do-not-contact list. */
  async recount(under: string): Promise<void> {
    for (const [position, segment] of this.manifest.segments.entries()) {
      if (segment.counted?.under === under) continue;
      const counted = this.rules.count(await this.read(segment));
      this.note({ segments: this.manifest.segments.with(position, { ...segment, counted }) });
    }
  }

  readonly write = async (value: unknown): Promise<string> => {
    const key = await this.records.write(this.listId, value);
    this.written.push(key);
    return key;
  };

  private async reviseIn(
    segments: SegmentRef[],
    revision: Revision,
    record: (before: Lead, after: Lead, index: IndexWriter) => Lead,
  ): Promise<void> {
    const index = this.indexWriter();
    const replacements = new Map<SegmentRef, SegmentRef[]>();
    const deleted: number[] = [];
    for (const segment of segments) {
      const before = await this.read(segment);
      const after = before.flatMap((lead) => {
        const revised = revision(lead);
        if (!revised) deleted.push(lead.serial);
        else if (revised !== lead) return record(lead, revised, index);
        return revised ?? [];
      });
      // A record with pending edits still holds the values that they replaced, which an erasure must not leave.
      if (!segment.pending && before.every((lead, position) => lead === after[position])) continue;
      replacements.set(segment, await this.writeLeads([after]));
      await index.spill();
    }
    if (!replacements.size) return;
    index.remove(deleted);
    const kept = this.manifest.segments.flatMap((segment) => replacements.get(segment) ?? segment);
    this.set({ segments: kept, index: await index.finish() });
    if (!kept.length) this.set({ sheets: [], columns: [], exportHeaders: undefined });
  }

  private changed(before: Lead, after: Lead, index: IndexWriter): Lead {
    if (after.found !== before.found || after.edits?.fields !== before.edits?.fields) {
      const held = this.rules.filingOf(before);
      const filing = this.rules.filingOf(after);
      const isMoved = filing.spot !== held.spot || filing.idKinds !== held.idKinds;
      const hashes = filing.hashes.filter((key) => isMoved || !held.hashes.includes(key));
      if (hashes.length) index.add(entryOf(after.serial, { ...filing, hashes }));
    }
    const isUsersChange = after.edits?.fields !== before.edits?.fields || after.imported !== before.imported;
    if (isUsersChange && businessOf(after).website !== businessOf(before).website) {
      this.note({ siteChanges: (this.base.siteChanges ?? 0) + 1 });
    }
    return withHistory(before, after, this.manifest.exports.count);
  }

  private indexWriter(): IndexWriter {
    return new IndexWriter(this.records, this.write, this.manifest.index);
  }

  private read(segment: SegmentRef): Promise<Lead[]> {
    return readSegment(this.records, this.manifest, segment);
  }

  private writeLeads(batches: AsyncIterable<Lead[]> | Iterable<Lead[]>): Promise<SegmentRef[]> {
    return writeSegments(batches, {
      sheetId: (sheet) => this.sheetId(sheet),
      write: this.write,
      count: this.rules.count,
    });
  }

  private sheetId(sheet: Sheet): string {
    const known = this.sheetIds.get(sheet);
    if (known) return known;
    const id = hash('sha1', JSON.stringify({ ...sheet, id: undefined }), 'base64url').slice(0, 10);
    this.sheetIds.set(sheet, id);
    const { sheets } = this.manifest;
    if (!sheets.some((held) => held.id === id)) this.set({ sheets: [...sheets, { ...sheet, id }] });
    this.addColumns(
      columnNames(sheet).map((name, at) => ({ name, header: sheet.headers[at] ?? '', isImported: true })),
    );
    return id;
  }
}
