// Three largest imports and a large search at once, and then exports and sorts, on a Standby run that the kernel caps.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { startFakeApify } from '../test/fake-apify/index.js';
import { crmExport } from '../test/files/crm-export.js';
import { madeUpPlaces, startFakeOverture } from '../test/places/fake-overture/index.js';
import { startServer } from '../test/support/server.js';
import { cpuMs, memoryMb, printTable, resetPeakMemory } from './measure.js';

const CAP_MB = 512;
const TARGET_MB = 450;
const IMPORT_ROWS = 100_000;
const SEARCH_LEADS = 20_000;

const { values } = parseArgs({ options: { imports: { type: 'string', default: '3' } } });
const projects = Array.from({ length: Number(values.imports) }, (_, index) => `list-${index}`);

/** As many rows as an import may have, padded to just under its 20 MB. One curly quote doubles the text's memory. */
function largestFile(index: number): string {
  const csv = crmExport(IMPORT_ROWS, index * IMPORT_ROWS).replace('Called', 'Didn’t call');
  const padding = 'x'.repeat(Math.floor((20 * 2 ** 20 - Buffer.byteLength(csv)) / (IMPORT_ROWS + 1)) - 1);
  return csv.replaceAll('\r\n', `,${padding}\r\n`);
}

const apify = await startFakeApify({ recordRequests: false });
const overture = await startFakeOverture(madeUpPlaces(SEARCH_LEADS * 1.5));
const files = projects.map((_, index) => largestFile(index));
const server = await startServer({ apify, standby: true, env: overture.env, query: { wait: 30 } });
// The limit also counts what V8 has reserved for code and stacks and never touched, so that is added to it.
const reservedMb = memoryMb(server.pid, 'VmData') - memoryMb(server.pid);
execFileSync('prlimit', [`--pid=${server.pid}`, `--data=${Math.round((CAP_MB + reservedMb) * 2 ** 20)}`]);

function expectCount(what: string, reply, count: number, expected: number): void {
  if (count !== expected) throw new Error(`${what}: ${JSON.stringify(reply).slice(0, 500)}`);
}

async function upload(project: string, index: number): Promise<void> {
  const reply = await (
    await server.fetch(`/api/v1/projects/${project}/leads`, { method: 'POST', body: files[index] })
  ).json();
  expectCount('Import', reply, reply.added, IMPORT_ROWS);
}

async function search(project: string): Promise<void> {
  const wanted = { searchQueries: ['dentists'], locations: ['Texas'], targetLeads: SEARCH_LEADS, readSites: false };
  let reply = await server.call('find_leads', { ...wanted, project });
  while (reply.status === 'running') reply = await server.call('get_results', { jobId: reply.jobId });
  expectCount('Search', reply, reply.total, SEARCH_LEADS);
}

async function download(project: string): Promise<void> {
  const response = await server.fetch(`/api/v1/projects/${project}/leads?format=xlsx&sort=name`);
  expectCount('Export', {}, response.status, 200);
  await response.arrayBuffer();
}

async function sort(project: string): Promise<void> {
  const reply = (
    await server.client.callTool({ name: 'list_leads', arguments: { project, sort: '-name' } }, undefined, {
      timeout: 300_000,
    })
  ).structuredContent;
  expectCount('Sort', reply, reply.total, IMPORT_ROWS);
}

const MIXES = {
  [`${projects.length} imports of 20 MB and a search for 20,000`]: () => [...projects.map(upload), search('found')],
  'An export and a sort of each, and another search': () => [
    ...projects.map(download),
    ...projects.map(sort),
    search('more'),
  ],
};

const rows = [];
try {
  for (const [name, start] of Object.entries(MIXES)) {
    resetPeakMemory(server.pid);
    const before = cpuMs(server.pid);
    await Promise.all(start());
    rows.push([name, Math.round(memoryMb(server.pid, 'VmHWM')), (cpuMs(server.pid) - before) / 1000]);
  }
} catch (error) {
  console.error(error, server.output().slice(-2000));
}
printTable(['At once', `Peak MB (target ${TARGET_MB})`, 'CPU seconds'], rows);
await server.close();
process.exit(rows.length === Object.keys(MIXES).length && rows.every(([, peak]) => peak < TARGET_MB) ? 0 : 1);
