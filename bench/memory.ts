// The heaviest calls at once, on a Standby run that the kernel caps. `--only TEXT` picks the mixes by their names.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { startFakeApify } from '../test/fake-apify/index.js';
import { crmExport } from '../test/files/crm-export.js';
import { workbook } from '../test/files/workbook.js';
import { madeUpPlaces, startFakeOverture } from '../test/places/fake-overture/index.js';
import { serveDns } from '../test/support/dns.js';
import { startServer } from '../test/support/server.js';
import { siteFarm, typed } from '../test/support/sites.js';
import { cpuMs, memoryMb, printTable, resetPeakMemory } from './measure.js';

const CAP_MB = 512;
const TARGET_MB = 450;
const IMPORT_ROWS = 100_000;
const SEARCH_LEADS = 20_000;

const SITES = 1000;

const { values } = parseArgs({ options: { only: { type: 'string', default: '' } } });
const projects = ['list-0', 'list-1', 'list-2'];

/** As many rows as an import may have, padded to just under its 20 MB. One curly quote doubles the text's memory. */
function largestFile(index: number): string {
  const csv = crmExport(IMPORT_ROWS, index * IMPORT_ROWS).replace('Called', 'Didn’t call');
  const padding = 'x'.repeat(Math.floor((20 * 2 ** 20 - Buffer.byteLength(csv)) / (IMPORT_ROWS + 1)) - 1);
  return csv.replaceAll('\r\n', `,${padding}\r\n`);
}

/** As many rows, and nearly the 60 million characters that a sheet may have, most of them two bytes wide. */
function largestWorkbook(): Buffer {
  const [header, ...rows] = crmExport(IMPORT_ROWS)
    .trim()
    .split('\r\n')
    .map((line) => line.split(',', 10));
  const calls = [1, 2, 3, 4];
  const remark = (id: string, call: number): string =>
    `${id}/${call} ${'Didn’t pick up, try again. '.repeat(3)}Left a message.`;
  return workbook({
    Leads: [
      [...header, ...calls.map((call) => `Call ${call}`)],
      ...rows.map((cells) => [...cells, ...calls.map((call) => remark(cells[0], call))]),
    ],
  });
}

const sites = siteFarm();
const page = `<a href="/contact">Contact</a>${`<p>${'Some words about our work. '.repeat(20)}</p>`.repeat(200)}`;
const websites = await Promise.all(Array.from({ length: SITES }, async () => (await sites.serve({ '*': page })).url));
const apify = await startFakeApify({ recordRequests: false });
const overture = await startFakeOverture(
  madeUpPlaces(SEARCH_LEADS * 1.5, (index) => (index < SITES ? { websites: [websites[index]], emails: [] } : {})),
);
const dns = await serveDns();
const env = { ...overture.env, LEADLINE_DNS_SERVER: dns.address, LEADLINE_ALLOW_PRIVATE_HOSTS: '1' };
const server = await startServer({ apify, standby: true, env, query: { wait: 30 } });
// The limit also counts what V8 has reserved for code and stacks and never touched, so that is added to it.
const reservedMb = memoryMb(server.pid, 'VmData') - memoryMb(server.pid);
execFileSync('prlimit', [`--pid=${server.pid}`, `--data=${Math.round((CAP_MB + reservedMb) * 2 ** 20)}`]);

function expectCount(what: string, reply, count: number, expected: number): void {
  if (count !== expected) throw new Error(`${what}: ${JSON.stringify(reply).slice(0, 500)}`);
}

async function upload(project: string, file: string | Buffer): Promise<void> {
  const reply = await (await server.fetch(`/api/v1/projects/${project}/leads`, { method: 'POST', body: file })).json();
  expectCount('Import', reply, reply.added, IMPORT_ROWS);
}

const patiently = async (name: string, args: object) =>
  (await server.client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 })).structuredContent;

async function importFrom(project: string, url: string): Promise<void> {
  const reply = await patiently('import_leads', { project, url });
  expectCount('Import by URL', reply, reply.added, IMPORT_ROWS);
}

async function search(project: string, readSites = false): Promise<void> {
  const wanted = { searchQueries: ['dentists'], locations: ['Texas'], targetLeads: SEARCH_LEADS, readSites };
  let reply = await patiently('find_leads', { ...wanted, project });
  while (reply.status === 'running') reply = await patiently('get_results', { jobId: reply.jobId });
  expectCount('Search', reply, reply.total, SEARCH_LEADS);
}

async function download(project: string): Promise<void> {
  const response = await server.fetch(`/api/v1/projects/${project}/leads?format=xlsx&sort=name`);
  expectCount('Export', {}, response.status, 200);
  await response.arrayBuffer();
}

async function sort(project: string): Promise<void> {
  const reply = await patiently('list_leads', { project, sort: '-name' });
  expectCount('Sort', reply, reply.total, IMPORT_ROWS);
}

const MIXES = {
  'CSV: three imports of 20 MB and a search for 20,000': async () => [
    ...projects.map((project, index) => upload(project, largestFile(index))),
    search('found'),
  ],
  'CSV: an export and a sort of each, and another search': async () => [
    ...projects.map(download),
    ...projects.map(sort),
    search('more'),
  ],
  'XLSX: an upload, an import by URL, a search that reads sites, an export and a sort': async () => {
    const file = largestWorkbook();
    const { url } = await sites.serve({ '/leads.xlsx': typed('application/octet-stream', file) });
    return [
      upload('book', file).then(() => Promise.all([download('book'), sort('book')])),
      importFrom('fetched', `${url}/leads.xlsx`),
      search('read', true),
    ];
  },
};
const mixes = Object.entries(MIXES).filter(([name]) => name.includes(values.only));

const rows = [];
try {
  for (const [name, start] of mixes) {
    resetPeakMemory(server.pid);
    const before = cpuMs(server.pid);
    await Promise.all(await start());
    rows.push([name, Math.round(memoryMb(server.pid, 'VmHWM')), (cpuMs(server.pid) - before) / 1000]);
  }
} catch (error) {
  console.error(error, server.output().slice(-2000));
}
printTable(['At once', `Peak MB (target ${TARGET_MB})`, 'CPU seconds'], rows);
await server.close();
process.exit(rows.length === mixes.length && rows.every(([, peak]) => peak < TARGET_MB) ? 0 : 1);
