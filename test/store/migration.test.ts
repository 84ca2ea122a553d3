import { join } from 'node:path';
import Database from 'libsql';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { guarded } from '../../src/store/format.js';
import { inCurrentFormat } from '../../src/store/migration.js';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { loadFormat1 } from '../fixtures/format-1/load.js';

vi.mock('../../src/base/log.js', () => ({ log: { info() {} } }));

const NEVER = new Promise(() => {});

/** A format 1 store in memory, so that time can be moved. */
function oldStore() {
  const records = new Map<string, unknown>(Object.entries({ format: { version: 1 }, 'old.a': 1, 'old.b': 2 }));
  const claims = new Map();
  const store = {
    get: async (key) => structuredClone(records.get(key)),
    put: async (key, value) => void records.set(key, structuredClone(value)),
    delete: async (key) => void records.delete(key),
    list: async (prefix) => [...records.keys()].filter((key) => key.startsWith(prefix)),
    claim: async (key, value) => claims.get(key) ?? claims.set(key, value).get(key),
    scrub: async () => {},
  };
  /** One process, each of whose operations first waits for `check`. */
  const open = (check = async () => {}, steps = STEPS) =>
    inCurrentFormat({ ...guarded(store, check), formatWhenOpened: () => store.get('format') }, steps);
  const data = () => Object.fromEntries([...records].filter(([key]) => !key.startsWith('migration.')));
  return { open, data };
}

const moving = (from, to) => async (store) => {
  for (const key of await store.list(from)) {
    await store.put(key.replace(from, to), (await store.get(key)) * 10);
    await store.delete(key);
  }
};
const STEPS = { first: moving('old.', 'middle.'), second: moving('middle.', 'new.') };
const MIGRATED = { format: { version: 2 }, 'new.a': 100, 'new.b': 200 };

describe('a migration', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  it('runs its steps once, however many processes open the store', async () => {
    const { open, data } = oldStore();
    const first = vi.fn(STEPS.first);
    const reads = [1, 2, 3].map(() => open(undefined, { ...STEPS, first }).get('new.b'));
    await vi.advanceTimersByTimeAsync(1000);
    expect([await Promise.all(reads), data(), first.mock.calls.length]).toEqual([[200, 200, 200], MIGRATED, 1]);
  });

  it('is finished by the next process, wherever the first one died', async () => {
    for (let lifetime = 0, survived = false; !survived; lifetime++) {
      const { open, data } = oldStore();
      let left = lifetime;
      const dying = open(async () => void (left-- <= 0 && (await NEVER)));
      dying.get('new.a').then(() => (survived = true));
      await vi.advanceTimersByTimeAsync(100);
      const read = open().get('new.a');
      await vi.advanceTimersByTimeAsync(20_000);
      expect([await read, data()]).toEqual([100, MIGRATED]);
      vi.clearAllTimers();
    }
  });

  it('lets a process that only slept write nothing more', async () => {
    const { open, data } = oldStore();
    let asleep = Promise.resolve();
    let wake;
    const first = async (store) => {
      asleep = new Promise((resolve) => (wake = resolve));
      await asleep;
      await store.put('new.a', 'stale');
    };
    const sleeper = open(() => asleep, { first }).get('new.a');
    await vi.advanceTimersByTimeAsync(100);
    const edit = open().put('new.a', 'edited');
    await vi.advanceTimersByTimeAsync(20_000);
    await edit;
    wake();
    expect([await sleeper, data()]).toEqual(['edited', { ...MIGRATED, 'new.a': 'edited' }]);
  });

  it('goes on at the next call after an outage', async () => {
    const { open, data } = oldStore();
    const second = vi.fn(STEPS.second).mockRejectedValueOnce(new Error('down'));
    const store = open(undefined, { ...STEPS, second });
    await expect(store.get('new.a')).rejects.toThrow('down');
    expect([await store.get('new.a'), data()]).toEqual([100, MIGRATED]);
  });
});

it('stops a format 1 process that still has the file open from changing it', async () => {
  const { apify, options } = await loadFormat1('sqlite');
  await apify.close();
  const dataDir = join(options.folder, 'data');
  const put = new Database(join(dataDir, 'leadline.db')).prepare('INSERT OR REPLACE INTO records VALUES (?, ?)');
  put.run(['before', '1']);
  expect(await openSqliteStore(dataDir).get('before')).toBe(1);
  expect(() => put.run(['after', '1'])).toThrow(/no such table/);
});
