import type { Readable } from 'node:stream';

export const FORMAT_VERSION = 2;
const PAGE_KEYS = 1000;

/**
 * One owner's durable state, shared by all of the deployment's processes. Keys are at most 200 characters of
 * `a-zA-Z0-9-_.`; records and claims are separate name spaces. A failure is an `OutageError`, thrown after retries.
 */
export interface Store {
  get<T>(key: string): Promise<T | undefined>;
  /** Stores JSON of at most 8 MB. The last write wins. */
  put(key: string, value: unknown): Promise<void>;
  /** Removes a record or a file, if there is one. */
  delete(key: string): Promise<void>;
  /** Keys of records and files, ascending. Fewer than `limit` (at most 1,000) means that there are no more. */
  list(prefix: string, page: { after?: string; limit: number }): Promise<string[]>;

  /** The one atomic operation: writes `value` (small JSON) unless the key is taken, and returns the winning value. */
  claim<T>(key: string, value: T): Promise<T>;
  /** Only for claims so old that no process can still contend for them. */
  dropClaim(key: string): Promise<void>;

  /** Throws `too_large` for a file that passes `maxFileBytes` even when gzipped. */
  putFile(key: string, file: { open(): Readable; contentType: string }): Promise<FileLocation>;
  readonly maxFileBytes?: number;
  /** Where a stored file is on this machine. On Apify, never. */
  filePath(key: string): Promise<string | undefined>;

  /** Leaves no trace on the disk of the values that have been deleted or overwritten. */
  scrub(): Promise<void>;
}

export type FileLocation =
  { kind: 'local'; path: string } | { kind: 'signed'; url: string } | { kind: 'console'; url: string };

export async function* listAll(store: Store, prefix: string): AsyncIterable<string> {
  let keys: string[] = [];
  do {
    keys = await store.list(prefix, { after: keys.at(-1), limit: PAGE_KEYS });
    yield* keys;
  } while (keys.length === PAGE_KEYS);
}
