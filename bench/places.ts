// find_leads over HTTP, beside DuckDB on the same files. DuckDB's HTTP extension is a separate download, so it reads
// them from disk, which spares it that work, and its bytes are those that the kernel saw its query read.
import { execFileSync } from 'node:child_process';
import { startFakeOverture } from '../test/places/fake-overture/index.js';
import { startServer } from '../test/support/server.js';
import { cpuMs, installInScratch, median, memoryMb, printTable } from './measure.js';
import { benchFiles, FOLDER } from './places-files.js';

const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const CITY = { searchQueries: ['dentists'], locations: ['Austin, TX'], targetLeads: 200, readSites: false };

const overture = await startFakeOverture();
overture.publishFiles(benchFiles());

/** CPU time and peak memory are those of the whole process since it started, unless it has worked before. */
async function measured(pid: number, work: () => Promise<number>, earlierCpuMs = 0) {
  overture.requests.length = 0;
  const startedAt = performance.now();
  const rows = await work();
  return {
    rows,
    megabytes: overture.bytesSent() / 1e6,
    requests: overture.requests.length,
    cpu: (cpuMs(pid) - earlierCpuMs) / 1000,
    seconds: (performance.now() - startedAt) / 1000,
    peak: memoryMb(pid, 'VmHWM'),
  };
}

async function leadline(args: object, earlierArgs?: object) {
  const server = await startServer({ env: overture.env, query: { wait: 240 } });
  const search = async (given: object) => {
    const reply = await server.call('find_leads', given);
    if (reply.error || reply.status === 'running') throw new Error(JSON.stringify(reply));
    return reply.total;
  };
  try {
    if (earlierArgs) await search(earlierArgs);
    return await measured(server.pid, () => search(args), earlierArgs && cpuMs(server.pid));
  } finally {
    await server.close();
  }
}

/** The query in Overture's guide to DuckDB, with the columns that a lead needs. */
async function duckdb() {
  const query = `SELECT id, names.primary, taxonomy.primary, confidence, operating_status, websites, emails, phones,
      socials, addresses, bbox.xmin, bbox.ymin
    FROM read_parquet('${FOLDER}/*.parquet')
    WHERE list_contains(taxonomy.hierarchy, 'dental_clinic') AND confidence >= 0.4
      AND bbox.xmin BETWEEN -98.0 AND -97.5 AND bbox.ymin BETWEEN 30.0 AND 30.55`;
  const program = `
    import { readFileSync } from 'node:fs';
    import { DuckDBInstance } from '@duckdb/node-api';
    const bytesRead = () => Number(/rchar: (\\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);
    const settings = { threads: '1', autoinstall_known_extensions: 'false' };
    const connection = await (await DuckDBInstance.create(':memory:', settings)).connect();
    const [before, startedAt] = [bytesRead(), performance.now()];
    const rows = (await connection.runAndReadAll(process.argv[1])).currentRowCount;
    const { userCPUTime, systemCPUTime } = process.resourceUsage();
    console.log(JSON.stringify({
      rows,
      megabytes: (bytesRead() - before) / 1e6,
      requests: 0,
      cpu: (userCPUTime + systemCPUTime) / 1e6,
      seconds: (performance.now() - startedAt) / 1000,
      peak: /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] / 1024,
    }));`;
  const cwd = installInScratch('duckdb', ['@duckdb/node-api@1.5.6-r.1']);
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', program, query], { cwd, encoding: 'utf8' }),
  );
}

async function slowly(run: () => Promise<object>) {
  overture.latencyMs = 100;
  return run().finally(() => Object.assign(overture, { latencyMs: 0 }));
}

const STATE = { ...CITY, locations: ['Texas'] };
const CASES = {
  'DuckDB, dentists in the city': duckdb,
  'Leadline, 200 of them': () => leadline(CITY),
  'Leadline, 100 ms to each request': () => slowly(() => leadline(CITY)),
  'Leadline, then 200 restaurants': () => leadline({ ...CITY, searchQueries: ['restaurants'] }, CITY),
  'Leadline, by name in the city': () => leadline({ ...CITY, searchQueries: ['zzyzx'] }),
  'Leadline, 200 in the state': () => leadline(STATE),
  'Leadline, every dentist in the state': () => leadline({ ...STATE, targetLeads: 20_000 }),
};

const only = new RegExp(process.argv[2] ?? '');
const table = [];
for (const [name, run] of Object.entries(CASES).filter(([name]) => only.test(name))) {
  const results = [];
  while (results.length < RUNS) results.push(await run());
  const middle = (figure: string, decimals = 0) => median(results.map((result) => result[figure])).toFixed(decimals);
  table.push([
    name,
    middle('rows'),
    middle('megabytes', 1),
    middle('requests'),
    middle('cpu', 2),
    middle('seconds', 2),
    middle('peak'),
  ]);
}
console.log(`Node ${process.versions.node}, the median of ${RUNS}`);
printTable(['Case', 'Rows', 'MB fetched', 'Requests', 'CPU s', 'Wall s', 'Peak MB'], table);
await overture.close();
