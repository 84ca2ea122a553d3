// `npm run bench:lists [LEADS] [EDITS]`: what a full project costs to read and edit, on the fake Apify and on SQLite.
import { startFakeApify } from '../test/fake-apify/index.js';
import { crmExport } from '../test/files/crm-export.js';
import buildServer from '../test/support/build.js';
import { startServer } from '../test/support/server.js';
import { serveSite } from '../test/support/sites.js';
import { exactCpuMs, memoryMb, printTable } from './measure.js';

const LEADS = Number(process.argv[2] ?? 200_000);
const EDITS = Number(process.argv[3] ?? 10_000);
const FILE_ROWS = 50_000;
const TARGET = { requests: 20, mb: 5 };
/** It cannot meet the target: deleted leads must leave the store at once, so each one's segment is rewritten. */
const SCATTERED_DELETION = 'delete ten, far apart';
const STORAGE_ROUTES = /^\w+ \/(key-value-stores|request-queues)/;
const env = { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' };
const project = 'crm';

buildServer();
const site = await serveSite({});
const misses: string[] = [];

async function call(server, name: string, args: object) {
  const { structuredContent } = await server.client.callTool({ name, arguments: args }, undefined, {
    timeout: 600_000,
  });
  if (structuredContent.error) throw new Error(`${name}: ${structuredContent.error.message}`);
  return structuredContent;
}

/** Returns the ID of the lead at a position. */
async function fill(server, name: string, leads: number) {
  for (let from = 0; from < leads; from += FILE_ROWS) {
    site.routes['/crm.csv'] = crmExport(Math.min(FILE_ROWS, leads - from), from);
    await call(server, 'import_leads', { project: name, url: `${site.url}/crm.csv` });
  }
  const [{ id }] = (await call(server, 'list_leads', { project: name, limit: 1 })).items;
  return (position: number) => id.replace(/\d+$/, String((position % leads) + 1));
}

async function cpuOf(server, work: () => Promise<unknown>) {
  const before = exactCpuMs(server.pid);
  await work();
  return Math.round(exactCpuMs(server.pid) - before);
}

async function coldCalls() {
  const apify = await startFakeApify();
  const server = await startServer({ apify, standby: true, env });
  await call(server, 'import_leads', { suppress: true, text: crmExport(100, 1000) });
  const idAt = await fill(server, project, LEADS);
  const scattered = (from: number) => Array.from({ length: 10 }, (_, tenth) => idAt(from + (tenth * LEADS) / 10));
  const steps: [string, string, object][] = [
    ['get_project', 'get_project', {}],
    ['set a status by ID', 'update_leads', { ids: [idAt(LEADS / 2)], set: { status: 'contacted' } }],
    ['correct an email by ID', 'update_leads', { rows: [{ id: idAt(7), email: 'jo@corrected.example' }] }],
    ['set the status of ten, far apart', 'update_leads', { ids: scattered(3), set: { status: 'contacted' } }],
    ['delete by ID', 'delete_leads', { ids: [idAt(LEADS / 4)] }],
    [SCATTERED_DELETION, 'delete_leads', { ids: scattered(5) }],
    ['get_project, afterwards', 'get_project', {}],
  ];
  const rows = [];
  for (const [label, tool, args] of steps) {
    await server.restart();
    const sizes = new Map([...[...apify.stores.values()].flatMap(({ records }) => [...records])]);
    apify.reset();
    const cpu = await cpuOf(server, () => call(server, tool, { project, ...args }));
    const requests = apify.requestsTo(STORAGE_ROUTES);
    for (const { records } of apify.stores.values()) for (const [key, record] of records) sizes.set(key, record);
    const moved = requests
      .filter(({ method }) => method !== 'DELETE')
      .map(({ path }) => sizes.get(path.split('/').at(-1))?.body.length ?? 0);
    const mb = moved.reduce((sum, bytes) => sum + bytes, 0) / 1e6;
    if (requests.length > TARGET.requests || mb > TARGET.mb) misses.push(label);
    rows.push([label, requests.length, mb.toFixed(2), cpu, Math.round(memoryMb(server.pid, 'VmHWM'))]);
  }
  printTable([`From a new Standby run, ${LEADS} leads`, 'Storage requests', 'MB', 'CPU ms', 'Peak MB'], rows);
  await server.close();
  await apify.close();
}

async function warmCalls() {
  const server = await startServer({ env });
  const pageThrough = (name: string) => cpuOf(server, () => server.callAll('list_leads', { project: name }));
  await fill(server, 'small', 1000);
  const idAt = await fill(server, project, 10_000);
  const scan = async () => {
    await server.restart();
    return cpuOf(server, () => call(server, 'list_leads', { project, where: ['name=nobody'] }));
  };
  await pageThrough(project);
  const rows = [
    ['page through 1,000 leads', await pageThrough('small')],
    ['page through 10,000 leads', await pageThrough(project)],
    ['filter 10,000 leads, cold', await scan()],
  ];
  await call(server, 'export_results', { project, format: 'csv' });
  const editing = await cpuOf(server, async () => {
    for (let edit = 0; edit < EDITS; edit++) {
      await call(server, 'update_leads', { project, ids: [idAt(edit * 7919)], set: { status: `step ${edit % 5}` } });
    }
  });
  rows.push(
    [`one of ${EDITS} single edits`, (editing / EDITS).toFixed(1)],
    ['filter 10,000 leads, cold, after them', await scan()],
  );
  printTable(['On SQLite', 'CPU ms'], rows);
  await server.close();
}

if (LEADS) await coldCalls();
if (EDITS) await warmCalls();
await site.close();
console.log(misses.length ? `\nMissed: ${misses.join('; ')}` : '\nEvery target is met.');
process.exitCode = misses.some((label) => label !== SCATTERED_DELETION) ? 1 : 0;
