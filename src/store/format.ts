import { OutageError } from '../base/errors.js';
import { FORMAT_VERSION, type Store } from './store.js';

export const FORMAT_KEY = 'format';

export interface StoredFormat {
  version: number;
  /** Present while a migration is under way. `version` is already the new one, so that older releases keep out. */
  stepsDone?: string[];
}

export interface VersionedStore extends Store {
  /** A new store is marked with the current format before anything else is written. */
  formatWhenOpened(): Promise<StoredFormat | undefined>;
}

/**
 * Brings one kind of record from the last format to this one. It runs while no other process of this release uses the
 * store, but may be killed after any write and is then run again from its start.
 */
export type MigrationStep = (store: Store) => Promise<void>;

export function refuseNewerFormat(found: number): void {
  if (found <= FORMAT_VERSION) return;
  throw new OutageError(
    'store_too_new',
    `The stored data has format ${found}, and this Leadline reads format ${FORMAT_VERSION}. Upgrade Leadline; nothing was changed.`,
  );
}

export function isCurrent(format: StoredFormat | undefined): boolean {
  refuseNewerFormat(format?.version ?? 0);
  return format?.version === FORMAT_VERSION && !format.stepsDone;
}

/** The same store, each of whose operations waits for `check`. */
export function guarded(store: Store, check: () => Promise<void>): Store {
  return {
    get: (key) => check().then(() => store.get(key)),
    put: (key, value) => check().then(() => store.put(key, value)),
    delete: (key) => check().then(() => store.delete(key)),
    list: (prefix, page) => check().then(() => store.list(prefix, page)),
    claim: (key, value) => check().then(() => store.claim(key, value)),
    dropClaim: (key) => check().then(() => store.dropClaim(key)),
    putFile: (key, file) => check().then(() => store.putFile(key, file)),
    maxFileBytes: store.maxFileBytes,
    filePath: (key) => check().then(() => store.filePath(key)),
    scrub: () => check().then(() => store.scrub()),
  };
}
