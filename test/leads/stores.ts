import { Projects } from '../../src/leads/projects.js';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { temporaryFolder } from '../support/process.js';

/** One store, and a way to start what stands for a process on it. `before` sees each call, and may throw or wait. */
export function sharedStore() {
  const store = openSqliteStore(temporaryFolder());
  function start(before = (_method: string, _key: string): unknown => undefined) {
    const watched = Object.entries(store).map(([method, call]) => [
      method,
      async (key, ...rest) => {
        await before(method, key);
        return call(key, ...rest);
      },
    ]);
    return new Projects(Object.fromEntries(watched));
  }
  const keys = (prefix = '') => store.list(prefix, { limit: 1000 });
  const contents = async () => JSON.stringify(await Promise.all((await keys()).map((key) => store.get(key))));
  return { store, start, keys, contents };
}

export async function leadsIn(projects: Projects, name: string) {
  const leads = [];
  for await (const batch of (await projects.open(name)).leads()) leads.push(...batch);
  return leads;
}

export function importedRows(rows: object[]) {
  const headers = [...new Set(rows.flatMap(Object.keys))];
  const sheet = { headers, extra: [] };
  return rows.map((fields) => ({
    imported: { sheet, fields, cells: headers.map((header) => String(fields[header] ?? '')) },
  }));
}

export const importInto = (projects: Projects, name: string, leads) =>
  projects.importLeads(name, { leads: () => [leads] });

export const deleteFrom = (projects: Projects, name: string, isChosen) =>
  projects.change(name, (draft) => draft.rewriteAll((lead) => (isChosen(lead) ? undefined : lead)));
