import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';

const MEMORY_BYTES = 24 * 2 ** 20;
const DISK_BYTES = 512 * 2 ** 20;
const KEEP_IN_MEMORY_MS = 30 * 60_000;
const CHECKSUM_BYTES = 4;

interface Shelf {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

/** Keeps parts of a release, which never change and are public. Losing one costs only a download. */
export class ReleaseCache {
  private readonly loading = new Map<string, Promise<Uint8Array>>();
  private readonly shelf: Shelf;

  /** Without a folder, as on Apify, it is kept in memory. */
  constructor(folder?: string, diskBytes = DISK_BYTES) {
    this.shelf = folder ? new DiskShelf(folder, diskBytes) : memoryShelf();
  }

  bytes(key: string, load: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const loading = this.loading.get(key) ?? this.keptOrLoaded(key, load).finally(() => this.loading.delete(key));
    this.loading.set(key, loading);
    return loading;
  }

  async json<T>(key: string, load: () => Promise<T>): Promise<T> {
    const bytes = await this.bytes(key, async () => Buffer.from(JSON.stringify(await load())));
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  private async keptOrLoaded(key: string, load: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const kept = await this.shelf.get(key).catch(() => undefined);
    if (kept) return kept;
    const bytes = await load();
    await this.shelf.put(key, bytes).catch(() => undefined);
    return bytes;
  }
}

function memoryShelf(): Shelf {
  const kept = new LRUCache<string, Uint8Array>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (bytes) => bytes.length + 1,
    ttl: KEEP_IN_MEMORY_MS,
    ttlAutopurge: true,
  });
  return { get: async (key) => kept.get(key), put: async (key, bytes) => void kept.set(key, bytes) };
}

/** Several processes may share it: a file appears whole by renaming, and one that is damaged counts as missing. */
class DiskShelf implements Shelf {
  /** A process looks at the folder's size with its first write, and then after each tenth of the limit. */
  private bytesUntilPruning = 0;

  constructor(
    private readonly folder: string,
    private readonly maxBytes: number,
  ) {}

  async get(key: string): Promise<Uint8Array | undefined> {
    const path = this.pathOf(key);
    const file = await readFile(path);
    const bytes = file.subarray(0, -CHECKSUM_BYTES);
    if (file.readUInt32LE(bytes.length) !== crc32(bytes)) return undefined;
    await utimes(path, new Date(), new Date());
    return bytes;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(bytes));
    const draft = join(this.folder, randomUUID());
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(draft, [bytes, checksum]);
    await rename(draft, this.pathOf(key));
    this.bytesUntilPruning -= bytes.length;
    if (this.bytesUntilPruning >= 0) return;
    this.bytesUntilPruning = this.maxBytes / 10;
    await this.prune();
  }

  private pathOf(key: string): string {
    return join(this.folder, createHash('sha256').update(key).digest('hex').slice(0, 32));
  }

  /** Keeps the most recently used, and leaves room for the writes until the next pruning. */
  private async prune(): Promise<void> {
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const seen = await Promise.allSettled(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    const files = seen.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    let room = this.maxBytes * 0.9;
    for (const { path, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      room -= size;
      if (room < 0) await rm(path, { force: true });
    }
  }
}
