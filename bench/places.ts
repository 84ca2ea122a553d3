// find_leads beside DuckDB, on the same files over HTTP. Needs `duckdb` with its httpfs extension on the path.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { startFakeOverture } from '../test/places/fake-overture/index.js';
import { startServer } from '../test/support/server.js';
import { cpuMs, median, memoryMb, printTable } from './measure.js';
import { benchFiles } from './places-files.js';

const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const CITY = { searchQueries: ['dentists'], locations: ['Austin, TX'], targetLeads: 200, readSites: false };

const files = benchFiles();
const overture = await startFakeOverture();
const release = overture.publishFiles(files);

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
    if (reply.status !== 'done') throw new Error(JSON.stringify(reply));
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
  const urls = files.map(
    (_, at) => `${overture.origins.aws}/release/${release}/theme=places/type=place/part-${at}.parquet`,
  );
  const query = `LOAD httpfs; SET threads = 1;
    SELECT id, names.primary, taxonomy.primary, confidence, operating_status, websites, emails, phones, socials,
      addresses, bbox.xmin, bbox.ymin
    FROM read_parquet(${JSON.stringify(urls).replaceAll('"', "'")})
    WHERE list_contains(taxonomy.hierarchy, 'dental_clinic') AND confidence >= 0.4
      AND bbox.xmin BETWEEN -98.0 AND -97.5 AND bbox.ymin BETWEEN 30.0 AND 30.55;
    SELECT 'end';\n`;
  const child = spawn('duckdb', ['-csv', '-noheader', '-bail'], { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  const result = await measured(child.pid, async () => {
    child.stdin.write(query);
    let rows = 0;
    for await (const line of createInterface({ input: child.stdout })) {
      if (line === 'end') return rows;
      rows++;
    }
    throw new Error('DuckDB ended early.');
  });
  child.stdin.end();
  return result;
}

async function slowly(run: () => Promise<object>) {
  overture.latencyMs = 100;
  return run().finally(() => Object.assign(overture, { latencyMs: 0 }));
}

const STATE = { ...CITY, locations: ['Texas'] };
const CASES = {
  'DuckDB, dentists in the city': duckdb,
  'Leadline, 200 of them': () => leadline(CITY),
  'DuckDB, 100 ms to each request': () => slowly(duckdb),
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
