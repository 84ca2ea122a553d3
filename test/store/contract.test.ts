import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import Database from 'libsql';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ApifyApi } from '../../src/apify/api.js';
import { openApifyStore } from '../../src/store/apify.js';
import { inCurrentFormat } from '../../src/store/migration.js';
import { Sequence } from '../../src/store/sequence.js';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { listAll } from '../../src/store/store.js';
import { startFakeApify } from '../fake-apify/index.js';
import { KeyValueStore } from '../fake-apify/key-value-stores.js';
import { RequestQueue } from '../fake-apify/request-queues.js';
import { temporaryFolder } from '../support/server.js';

let apify;
let folder;
beforeEach(async () => {
  apify = await startFakeApify();
  folder = temporaryFolder();
});
afterEach(async () => {
  vi.useRealTimers();
  await apify.close();
});

const onSqlite = () => openSqliteStore(folder);
const onApify = () =>
  openApifyStore(new ApifyApi({ baseUrl: apify.url, publicBaseUrl: apify.url }, apify.platformRun().token));
const numbers = { initial: () => [], apply: (state, entry) => [...state, entry] };

function putText(store, text) {
  return store.putFile('export.a.csv', { open: () => Readable.from([text]), contentType: 'text/csv' });
}

describe.each([
  ['SQLite', onSqlite],
  ['Apify storage', onApify],
])('the store on %s', (_name, open) => {
  it('shows one process what another wrote, exactly', async () => {
    const [a, b] = [open(), open()];
    const value = { text: 'é\u0000\ud83d"'.repeat(5000), list: [0, false, null] };
    expect(await a.get('key')).toBeUndefined();
    await a.put('key', 'first');
    await a.put('key', value);
    expect(await b.get('key')).toEqual(value);
    await b.delete('key');
    await b.delete('key');
    expect(await a.get('key')).toBeUndefined();
  });

  it('lists keys by prefix, in order, a page at a time', async () => {
    const store = open();
    for (const key of ['a.2', 'a.10', 'a.B', 'a.b', 'a_1', 'b.1']) await store.put(key, 1);
    expect(await store.list('a.', { limit: 3 })).toEqual(['a.10', 'a.2', 'a.B']);
    expect(await store.list('a.', { after: 'a.B', limit: 3 })).toEqual(['a.b']);
  });

  it('gives every claimant the one winning value, until the claim is dropped', async () => {
    const stores = [open(), open(), open()];
    const winners = await Promise.all([0, 1, 2, 3, 4, 5].map((nonce) => stores[nonce % 3].claim('key', { nonce })));
    expect(new Set(winners.map((winner) => winner.nonce)).size).toBe(1);
    expect(await stores[0].get('key')).toBeUndefined();
    await stores[1].dropClaim('key');
    expect(await stores[2].claim('key', 'later')).toBe('later');
  });

  it('stores, lists and deletes a file', async () => {
    const store = open();
    const location = await putText(store, 'a,b');
    expect(
      location.kind === 'local' ? readFileSync(location.path, 'utf8') : await (await fetch(location.url)).text(),
    ).toBe('a,b');
    expect(await store.list('export.', { limit: 9 })).toEqual(['export.a.csv']);
    await store.delete('export.a.csv');
    expect(await store.list('export.', { limit: 9 })).toEqual([]);
    expect(await store.filePath('export.a.csv')).toBeUndefined();
  });

  it('orders concurrent appends without loss, and sweeps the old ones', async () => {
    const sequences = [open(), open()].map((store) => new Sequence(store, 'log', numbers));
    await Promise.all(Array.from({ length: 70 }, (_, index) => sequences[index % 2].append((state) => state.length)));
    const whole = Array.from({ length: 70 }, (_, index) => index);
    expect(await sequences[0].read()).toEqual(whole);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 86_400_000 });
    await sequences[0].sweep();
    const left = [];
    for await (const key of listAll(open(), 'log.e')) left.push(key);
    expect(left).toHaveLength(70 - 32);
    expect(await new Sequence(open(), 'log', numbers).append(() => 70)).toEqual([...whole, 70]);
    expect(await sequences[1].append(() => 71)).toEqual([...whole, 70, 71]);
  });
});

it('recognises its own claim when the reply to it was lost', async () => {
  apify.inject('POST /request-queues/:id/requests', { drop: 'after' });
  expect(await onApify().claim('key', 'ours')).toBe('ours');
});

it('follows a redirected record without sending the token on', async () => {
  apify.settings.redirectRecords = true;
  await onApify().put('key', { a: 1 });
  expect(await onApify().get('key')).toEqual({ a: 1 });
});

it('gives the Console address of a file whose link cannot be signed', async () => {
  apify.settings.showSigningKeys = false;
  expect(await putText(onApify(), 'a')).toEqual({
    kind: 'console',
    url: expect.stringMatching(/^https:\/\/console\.apify\.com\//),
  });
});

it('leaves data of a newer format alone', async () => {
  await onApify().put('format', { version: 3 });
  await expect(inCurrentFormat(onApify(), {}).get('key')).rejects.toMatchObject({
    code: 'store_too_new',
  });
  new Database(join(folder, 'leadline.db')).exec('PRAGMA user_version = 3');
  await expect(onSqlite().get('key')).rejects.toMatchObject({ code: 'store_too_new' });
});

describe('where the name leadline is taken', () => {
  it.each([
    ["another Actor's store", () => new KeyValueStore(apify, { name: 'leadline', openToLimited: false })],
    ["another Actor's queue", () => new RequestQueue(apify, { name: 'leadline', openToLimited: false })],
    [
      "the user's own records",
      () => Object.assign(apify.addStore('leadline'), { records: new Map([['mine', { body: 'a' }]]) }),
    ],
  ])('by %s, keeps its data apart, also once the name is free', async (_, take) => {
    const taken = take();
    await onApify().put('key', 1);
    expect(taken.records?.has('key')).toBeFalsy();
    taken.expire();
    expect(await onApify().get('key')).toBe(1);
  });
});

it('leaves no copy of a deleted value that had moved between pages', async () => {
  const store = onSqlite();
  const live = new Map();
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  for (let write = 0; write < 600; write++) {
    const key = `key.${random(80)}`;
    live.delete(key);
    if (random(3)) live.set(key, write);
    await (live.has(key) ? store.put(key, `<${write}>`.repeat(2 + random(3 ** random(8)))) : store.delete(key));
  }
  await store.scrub();
  const file = readFileSync(join(folder, 'leadline.db'), 'latin1');
  expect(new Set([...file.matchAll(/<(\d+)><\1>/g)].map(([, write]) => Number(write)))).toEqual(new Set(live.values()));
});

it('leaves nothing of what was deleted or overwritten in the data directory, and shrinks', async () => {
  const [store, other] = [onSqlite(), onSqlite()];
  const onDisk = () =>
    readdirSync(folder)
      .filter((name) => name.startsWith('leadline.db'))
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join('');
  await other.put('kept', 'bo@elm.example');
  const keys = Array.from({ length: 60 }, (_, index) => `lead.${(index * 37) % 60}`);
  for (const [index, key] of keys.entries()) await store.put(key, 'ana@oak.example '.repeat(1 + 3 * index ** 2));
  await store.claim('claim', 'ana@oak.example');
  await store.dropClaim('claim');
  for (const [index, key] of keys.entries()) await (index % 2 ? store.delete(key) : store.put(key, 1));
  await store.scrub();
  expect([/ana@oak/.test(onDisk()), /bo@elm/.test(onDisk()), onDisk().length < 250_000]).toEqual([false, true, true]);
});
