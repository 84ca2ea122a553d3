import { hashKey, type KeyScope, KeyTable, withoutOwners } from './key-table.js';
import type { IndexPart, StoredIndex } from './manifest.js';
import type { Records } from './records.js';

// Counted in numbers of 8 bytes. The latest entries lie in the manifest, so most changes write no index record.
const MOST_RECENT = 4000;
const FULL_PART = 400_000;
const MOST_SMALL_PARTS = 2;

/** Finds a list's leads by their keys, without reading any lead. */
export class KeyIndex {
  private constructor(
    private readonly tables: KeyTable[],
    private readonly removed: Set<number>,
  ) {}

  static async load(records: Records, { parts, recent, removed }: StoredIndex): Promise<KeyIndex> {
    const tables = await Promise.all(parts.map((part) => readPart(records, part)));
    return new KeyIndex(recent ? [...tables, new KeyTable(decoded(recent))] : tables, new Set(removed));
  }

  /** The serial of a lead that has this key. */
  find(hash: number, scope?: KeyScope): number | undefined {
    for (const table of this.tables) {
      const serial = table.find(hash, scope, this.removed);
      if (serial !== undefined) return serial;
    }
    return undefined;
  }

  has(key: string): boolean {
    return this.find(hashKey(key)) !== undefined;
  }
}

/** The next version of an index. */
export class IndexWriter {
  private readonly parts: IndexPart[];
  private readonly removed: Set<number>;
  private pending: number[] = [];
  private recent: Float64Array;

  constructor(
    private readonly records: Records,
    private readonly write: (value: unknown) => Promise<string>,
    index: StoredIndex,
  ) {
    this.parts = [...index.parts];
    this.removed = new Set(index.removed);
    this.recent = decoded(index.recent);
  }

  add(entry: number[]): void {
    for (const number of entry) this.pending.push(number);
  }

  /** Hides these leads' entries, at no cost. `tidy` takes them out. */
  remove(serials: number[]): void {
    if (!serials.length) return;
    this.recent = withoutOwners(this.gathered(), new Set(serials));
    if (this.parts.length) for (const serial of serials) this.removed.add(serial);
  }

  /** Keeps a long addition from piling up in memory. */
  async spill(): Promise<void> {
    if (this.pending.length >= FULL_PART) await this.writeRecent();
  }

  /** Drops the hidden entries and joins the small records. It reads the whole index. */
  async tidy(): Promise<void> {
    const isSmall = ({ count }: IndexPart): boolean => count < FULL_PART;
    const joinsSmall = this.parts.filter(isSmall).length > MOST_SMALL_PARTS;
    if (!joinsSmall && !this.removed.size) return;
    let open: Float64Array = new Float64Array(0);
    for (const part of this.parts.splice(0)) {
      const entries = withoutOwners((await readPart(this.records, part)).entries, this.removed);
      if (entries.length === part.count && !(joinsSmall && isSmall(part))) this.parts.push(part);
      else open = concatenated(open, entries);
      while (open.length >= FULL_PART) open = await this.writePart(open);
    }
    if (open.length) await this.writePart(open);
    this.removed.clear();
  }

  async finish(): Promise<StoredIndex> {
    if (this.gathered().length > MOST_RECENT) await this.writeRecent();
    return { parts: this.parts, recent: encoded(this.recent), removed: [...this.removed] };
  }

  private gathered(): Float64Array {
    if (this.pending.length) this.recent = concatenated(this.recent, this.pending);
    this.pending = [];
    return this.recent;
  }

  private async writeRecent(): Promise<void> {
    while (this.gathered().length) this.recent = await this.writePart(this.recent);
  }

  /** Writes as many whole entries as fill a record, and returns the rest. */
  private async writePart(entries: Float64Array): Promise<Float64Array> {
    let count = Math.min(entries.length, FULL_PART);
    while ((entries[count] ?? -1) >= 0) count++;
    this.parts.push({ key: await this.write({ entries: encoded(entries.subarray(0, count)) }), count });
    return entries.subarray(count);
  }
}

function readPart(records: Records, { key }: IndexPart): Promise<KeyTable> {
  const load = async (): Promise<KeyTable> =>
    new KeyTable(decoded((await records.read<{ entries: string }>(key)).entries));
  return records.cached(key, load, (table) => table.bytes);
}

function concatenated(first: Float64Array, second: ArrayLike<number>): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function encoded({ buffer, byteOffset, byteLength }: Float64Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString('base64');
}

function decoded(text: string): Float64Array {
  const numbers = new Float64Array(Buffer.byteLength(text, 'base64') / 8);
  Buffer.from(numbers.buffer).write(text, 'base64');
  return numbers;
}
