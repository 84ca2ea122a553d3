import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { OutageError } from '../../base/errors.js';
import type { Store } from '../../store/store.js';

export const RECORD_PREFIX = 'leads.';
const CACHED_BYTES = 32 << 20;

/** A later version of the list has replaced the record, so its reader must start again from that version. */
export class ReplacedRecord extends OutageError {
  constructor() {
    super('project_unreadable', "A part of the project could not be read from Leadline's storage. Try again shortly.");
  }
}

/** The records that lists are made of. Each is written once under a new key, so a cached one is never stale. */
export class Records {
  private readonly cache = new LRUCache<string, object>({ maxSize: CACHED_BYTES });

  constructor(private readonly store: Store) {}

  async write(listId: string, value: unknown): Promise<string> {
    const key = `${RECORD_PREFIX}${listId}.${Date.now()}.${randomUUID()}`;
    await this.store.put(key, value);
    return key;
  }

  async read<T>(key: string): Promise<T> {
    const value = await this.store.get<T>(key);
    if (value === undefined) throw new ReplacedRecord();
    return value;
  }

  async cached<T extends object>(key: string, load: () => Promise<T>, bytesOf: (value: T) => number): Promise<T> {
    const held = this.cache.get(key) as T | undefined;
    if (held) return held;
    const value = await load();
    this.cache.set(key, value, { size: Math.max(1, bytesOf(value)) });
    return value;
  }

  async delete(key: string): Promise<void> {
    this.cache.delete(key);
    await this.store.delete(key);
  }
}

export function parseRecordKey(key: string): { listId: string; writtenAt: number } {
  const [, listId = '', writtenAt] = key.split('.');
  return { listId, writtenAt: Number(writtenAt) };
}
