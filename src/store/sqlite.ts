import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LeadlineError, messageOf, OutageError } from '../base/errors.js';
import { once } from '../base/once.js';
import { FORMAT_KEY, type VersionedStore } from './format.js';
import { FILE_MARK, SqliteFile } from './sqlite-file.js';

/** Records and claims are in `leadline.db`. A file is in `files/`, with a record that marks it. */
export function openSqliteStore(dataDir: string): VersionedStore {
  const pathOf = (key: string): string => join(dataDir, 'files', key);
  const connection = once(async () => {
    await mkdir(pathOf(''), { recursive: true, mode: 0o700 });
    return SqliteFile.open(join(dataDir, 'leadline.db'));
  });

  async function using<T>(task: (database: SqliteFile) => T | Promise<T>): Promise<T> {
    try {
      return await task(await connection());
    } catch (error) {
      if (error instanceof LeadlineError) throw error;
      throw new OutageError(
        'store_unavailable',
        `Leadline cannot use its data directory ${dataDir}: ${messageOf(error)}. Check the disk and LEADLINE_DATA_DIR.`,
      );
    }
  }

  async function remove(database: SqliteFile, key: string): Promise<void> {
    // The file goes first, or a kill could leave one that no listing shows.
    if (database.query('isFile', key).length) await rm(pathOf(key), { force: true });
    database.delete(key);
  }

  const get = <T>(key: string): Promise<T | undefined> =>
    using((database) => JSON.parse(database.query('get', key)[0] ?? 'null') ?? undefined);

  return {
    get,
    formatWhenOpened: () => get(FORMAT_KEY),
    put: (key, value) => using((database) => database.put(key, JSON.stringify(value))),
    delete: (key) => using((database) => remove(database, key)),
    list: (prefix, { after = '', limit }) =>
      using((database) => database.query('list', prefix, after, `${prefix}~`, limit)),
    claim: (key, value) => using((database) => JSON.parse(database.query('claim', key, JSON.stringify(value)).join())),
    dropClaim: (key) => using((database) => void database.query('dropClaim', key)),
    putFile: (key, file) =>
      using(async (database) => {
        database.put(key, FILE_MARK);
        await pipeline(file.open(), createWriteStream(pathOf(key))).catch(async (error) => {
          await remove(database, key);
          throw error;
        });
        return { kind: 'local', path: pathOf(key) };
      }),
    filePath: (key) => using((database) => (database.query('isFile', key).length ? pathOf(key) : undefined)),
    scrub: () => using((database) => database.scrub()),
  };
}
