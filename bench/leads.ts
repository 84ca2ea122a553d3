import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { startFakeApify } from '../test/fake-apify/index.js';
import { crmExport } from '../test/files/crm-export.js';
import buildServer from '../test/support/build.js';
import { startServer, temporaryFolder } from '../test/support/server.js';
import { serveSite } from '../test/support/sites.js';
import { cpuMs, memoryMb, printTable } from './measure.js';

const SIZES = [10_000, 100_000];
const TARGETS = { importCpuSeconds: 10, importMb: 300, exportMb: 256, growth: 12, extraStorageCalls: 20 };
const STORAGE_ROUTES = /^\w+ \/(key-value-stores|request-queues)/;

const site = await serveSite({ '/200.csv': crmExport(200, 500_000) });
const results = new Map<string, Record<string, number>[]>();
const misses: string[] = [];

/** Each step gets a new server, so that its peak memory is its own and nothing is cached. */
async function measure(label: string, options, step) {
  const server = await startServer({ ...options, env: { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' } });
  try {
    const call = async (name: string, args: object) => {
      const { structuredContent } = await server.client.callTool({ name, arguments: args }, undefined, {
        timeout: 600_000,
      });
      if (structuredContent.error) throw new Error(`${label}: ${structuredContent.error.message}`);
      return structuredContent;
    };
    options.apify?.reset();
    const before = cpuMs(server.pid);
    const afterwards = await step(call, server);
    const cpu = (cpuMs(server.pid) - before) / 1000;
    const mb = Math.round(memoryMb(server.pid, 'VmHWM'));
    const calls = options.apify?.requestsTo(STORAGE_ROUTES).length;
    results.set(label, [...(results.get(label) ?? []), { cpu, mb, calls }]);
    await afterwards?.();
  } finally {
    await server.close();
    server.platformRun?.run.abort();
  }
}

function importing(project: string, path: string, expected: number) {
  return async (call) => {
    const { added } = await call('import_leads', { project, url: `${site.url}${path}` });
    if (added !== expected) throw new Error(`${path} added ${added} leads, not ${expected}`);
  };
}

function exporting(size: number, args: { format: string; sort?: string; preset?: string }) {
  return async (call) => {
    const { total, url, urls = [url] } = await call('export_results', { project: 'crm', ...args });
    if (total !== size) throw new Error(`The export has ${total} rows, not ${size}`);
    return async () => {
      site.routes[`/export.${args.format}`] = Buffer.from(await (await fetch(urls[0])).arrayBuffer());
    };
  };
}

buildServer();
for (const size of SIZES) {
  site.routes['/crm.csv'] = crmExport(size);
  const local = { folder: temporaryFolder() };
  await measure('import CSV', local, importing('crm', '/crm.csv', size));
  await measure('export sorted XLSX', local, exporting(size, { format: 'xlsx', sort: '-name' }));
  await measure('export for HubSpot', local, exporting(size, { format: 'csv', preset: 'hubspot' }));
  for (const format of ['xlsx', 'csv', 'json']) {
    await measure(`export ${format.toUpperCase()}`, local, exporting(size, { format }));
  }
  await measure('import XLSX', local, importing('copy', '/export.xlsx', size));
  await measure('import XLSX again', local, importing('crm', '/export.xlsx', 0));
  rmSync(local.folder, { recursive: true });

  const standby = { apify: await startFakeApify(), standby: true };
  await measure('import CSV, Standby', standby, importing('crm', '/crm.csv', size));
  await measure('export CSV, Standby', standby, exporting(size, { format: 'csv' }));
  await measure('export XLSX, Standby', standby, exporting(size, { format: 'xlsx' }));
  await measure('export XLSX by REST, Standby', standby, async (_call, server) => {
    const response = await server.fetch('/api/v1/projects/crm/leads?format=xlsx');
    if (!response.ok) throw new Error(await response.text());
    await response.arrayBuffer();
  });
  await measure('add 200, Standby', standby, importing('crm', '/200.csv', 200));
  await standby.apify.close();
}
await site.close();

console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}\n`);
const rows = [];
for (const [label, [small, big]] of results) {
  const growth = big.cpu / small.cpu;
  const calls = big.calls === undefined ? '' : `${small.calls}, ${big.calls}`;
  rows.push([label, small.cpu.toFixed(2), big.cpu.toFixed(2), growth.toFixed(1), small.mb, big.mb, calls]);
  if (label.startsWith('import') && big.cpu >= TARGETS.importCpuSeconds) misses.push(`${label}: CPU time`);
  if (label.startsWith('import') && big.mb > TARGETS.importMb) misses.push(`${label}: memory`);
  if (label.startsWith('export') && big.mb > TARGETS.exportMb) misses.push(`${label}: memory`);
  if (label.startsWith('add') && big.calls > small.calls + TARGETS.extraStorageCalls) misses.push(`${label}: calls`);
  if (growth > TARGETS.growth) misses.push(`${label}: growth`);
}
printTable(
  ['Step', 'CPU s, 10,000', 'CPU s, 100,000', 'Growth', 'Peak MB, 10,000', 'Peak MB, 100,000', 'Storage calls'],
  rows,
);
console.log(misses.length ? `\nMissed: ${misses.join('; ')}` : '\nEvery target is met.');
process.exitCode = misses.length ? 1 : 0;
