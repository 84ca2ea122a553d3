import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from 'libsql';
import pRetry from 'p-retry';
import { LeadlineError, messageOf, OutageError } from '../base/errors.js';
import { once } from '../base/once.js';
import { FORMAT_KEY, refuseNewerFormat } from './format.js';
import { FORMAT_VERSION, type Store } from './store.js';

const FILE_MARK = 'null';

const SQL = {
  get: 'SELECT value FROM record WHERE key = ?',
  put: 'INSERT OR REPLACE INTO record VALUES (?, ?)',
  delete: 'DELETE FROM record WHERE key = ? RETURNING value',
  list: 'SELECT key AS value FROM record WHERE key >= ? AND key > ? AND key < ? ORDER BY key LIMIT ?',
  claim: 'INSERT INTO claim VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value RETURNING value',
  dropClaim: 'DELETE FROM claim WHERE key = ?',
};

/** By the file's version. A process of format 1 that is still running loses its tables, and so can change nothing. */
const SET_UP = [
  `CREATE TABLE IF NOT EXISTS record (key TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE IF NOT EXISTS claim (key TEXT PRIMARY KEY, value TEXT NOT NULL);`,
  `ALTER TABLE records RENAME TO record;
   ALTER TABLE claims RENAME TO claim;
   INSERT INTO record VALUES ('${FORMAT_KEY}', '{"version":1}');`,
];

type Query = (name: keyof typeof SQL, ...parameters: (string | number)[]) => string[];

async function connect(dataDir: string): Promise<{ query: Query; database: Database }> {
  await mkdir(join(dataDir, 'files'), { recursive: true, mode: 0o700 });
  const database = new (await import('libsql')).default(join(dataDir, 'leadline.db'));
  database.exec('PRAGMA busy_timeout = 5000; PRAGMA secure_delete = ON; PRAGMA temp_store = FILE');
  // SQLite does not wait for the lock that changing the journal mode needs.
  await pRetry(() => database.exec('PRAGMA journal_mode = WAL'), { retries: 6, minTimeout: 20, randomize: true });
  const version = (): number =>
    (database.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
  refuseNewerFormat(version());
  if (version() < FORMAT_VERSION) {
    const setUp = (): unknown => database.exec(`${SET_UP[version()] ?? ''} PRAGMA user_version = ${FORMAT_VERSION}`);
    database.transaction(setUp).immediate();
  }
  const statements = new Map(Object.entries(SQL).map(([name, sql]) => [name, database.prepare(sql)]));
  const query: Query = (name, ...parameters) =>
    ((statements.get(name)?.all(parameters) ?? []) as { value: string }[]).map((row) => row.value);
  return { query, database };
}

export function openSqliteStore(dataDir: string): Store {
  const connection = once(() => connect(dataDir));
  const pathOf = (key: string): string => join(dataDir, 'files', key);

  async function using<T>(task: (query: Query, database: Database) => T | Promise<T>): Promise<T> {
    try {
      const { query, database } = await connection();
      return await task(query, database);
    } catch (error) {
      if (error instanceof LeadlineError) throw error;
      throw new OutageError(
        'store_unavailable',
        `Leadline cannot use its data directory ${dataDir}: ${messageOf(error)}. Check the disk and LEADLINE_DATA_DIR.`,
      );
    }
  }

  return {
    get: (key) => using((query) => JSON.parse(query('get', key)[0] ?? 'null') ?? undefined),
    put: (key, value) => using((query) => void query('put', key, JSON.stringify(value))),
    delete: (key) =>
      using(async (query) => {
        if (query('delete', key)[0] === FILE_MARK) await rm(pathOf(key), { force: true });
      }),
    list: (prefix, { after = '', limit }) => using((query) => query('list', prefix, after, `${prefix}~`, limit)),
    claim: (key, value) => using((query) => JSON.parse(query('claim', key, JSON.stringify(value)).join())),
    dropClaim: (key) => using((query) => void query('dropClaim', key)),
    putFile: (key, { path }) =>
      using(async (query) => {
        query('put', key, FILE_MARK);
        await copyFile(path, pathOf(key));
        return { kind: 'local', path: pathOf(key) };
      }),
    filePath: (key) => using((query) => (query('get', key)[0] === FILE_MARK ? pathOf(key) : undefined)),
    scrub: () => using((_, database) => void database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)')),
  };
}
