import { cpus } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startFakeApify } from '../test/fake-apify/index.js';
import { type Contender, launch, leadline, rival } from './contenders.js';
import { cpuMs, median, memoryMb, printTable } from './measure.js';

const API_DISTANCE_MS = 20;
const IDLE_MS = 5000;
/** Long enough for Leadline to settle its runs' costs, which belongs to the work of a job. */
const SETTLING_MS = 14_000;

const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '3' }, only: { type: 'string' }, alone: { type: 'boolean' } },
});
if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('The rival needs Node 22 or later; use Node 24.');

const MEASURES = {
  start: ['Process start to tool list, API 20 ms away', 'ms', 2.5],
  coldStart: ['The same, with no compile cache', 'ms', undefined],
  sessionCpu: ['CPU per new session (handshake and tool list)', 'ms', 5],
  sessionMemory: ['Memory per session, over 1,000', 'KB', 6],
  idle: ['Idle memory', 'MB', 1.4],
  definition: ['Definition per tool, as the model sees it', 'bytes', 2.4],
  delay: ['End of the run to 25 rows in hand, API 20 ms away', 'ms', 2.4],
  text: ['Text the model reads for 25 places, default fields', 'KB', 10],
  resourceCpu: ['CPU per 200 KB resource read', 'ms', 2],
  jobCpu: ['CPU per 25-row job', 'ms', 2],
} as const;

type Figures = Partial<Record<keyof typeof MEASURES, number>>;

async function repeat<T>(count: number, task: (index: number) => Promise<T>): Promise<T[]> {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await task(index));
  return results;
}

async function cpuEach(pid: number, count: number, task: (index: number) => Promise<unknown>, tailMs = 0) {
  await repeat(count / 10, (index) => task(count + index));
  await delay(tailMs);
  const before = cpuMs(pid);
  await repeat(count, task);
  await delay(tailMs);
  return (cpuMs(pid) - before) / count;
}

/** Each gets a new process and a new account. */
const TRIALS: Record<string, (server, apify, contender: Contender) => Promise<Figures>> = {
  async start(_server, apify, contender) {
    await delay(IDLE_MS / 2);
    apify.settings.latencyMs = API_DISTANCE_MS;
    const timeStarts = async (cold: boolean) => {
      const times = await repeat(5, async () => {
        const { startMs, stop } = await launch(contender, apify, { cold });
        await stop();
        return startMs;
      });
      return median(times);
    };
    return { start: await timeStarts(false), coldStart: await timeStarts(true) };
  },

  async sessions({ pid, tools, openSession }) {
    await delay(IDLE_MS);
    const idle = memoryMb(pid);
    const cpuBefore = cpuMs(pid);
    await repeat(1000, openSession);
    const sessionCpu = (cpuMs(pid) - cpuBefore) / 1000;
    const sizes = tools.map(({ name, description, inputSchema }) =>
      Buffer.byteLength(JSON.stringify({ name, description, inputSchema })),
    );
    const definition = sizes.reduce((sum, size) => sum + size) / sizes.length;
    return { idle, sessionCpu, sessionMemory: ((memoryMb(pid) - idle) * 1024) / 1000, definition };
  },

  async delay({ rpc }, apify, contender) {
    apify.settings.latencyMs = API_DISTANCE_MS;
    let text = '';
    const times = await repeat(15, async (index) => {
      apify.nextRun({ hold: true });
      const places = contender.fetchPlaces(rpc, `dentists in town ${index}`);
      const run = await apify.waitForRun(index);
      await delay(300);
      const endedAt = performance.now();
      run.release();
      text = await places;
      return performance.now() - endedAt;
    });
    return { delay: median(times), text: Buffer.byteLength(text) / 1024 };
  },

  async resources({ pid, rpc }, apify) {
    const [place] = apify.actor('compass/crawler-google-places').definition.items;
    const items = Array.from({ length: Math.round(200_000 / JSON.stringify(place).length) }, (_, rank) => ({
      ...place,
      rank,
    }));
    const dataset = apify.addDataset(items);
    const read = async () => {
      const { contents } = await rpc('resources/read', { uri: `${apify.url}/v2/datasets/${dataset.id}/items` });
      if (!(contents[0].text.length > 190_000))
        throw new Error(`Not the whole dataset: ${contents[0].text.slice(0, 200)}`);
    };
    await delay(IDLE_MS);
    return { resourceCpu: await cpuEach(pid, 500, read) };
  },

  async jobs({ pid, rpc }, _apify, contender) {
    return {
      jobCpu: await cpuEach(pid, 300, (index) => contender.fetchPlaces(rpc, `dentists in town ${index}`), SETTLING_MS),
    };
  },
};

async function runTrial(name: string, contender: Contender): Promise<Figures> {
  // With a lagging count the rival waits and asks again, which would flatter Leadline.
  const apify = await startFakeApify({ countLagMs: 0, runMs: 20, recordRequests: false, maxConcurrentRuns: 1000 });
  const server = await launch(contender, apify);
  try {
    return await TRIALS[name](server, apify, contender);
  } finally {
    await server.stop();
    await apify.close();
  }
}

const figures = new Map(
  (options.alone ? [leadline] : [leadline, rival]).map((contender) => [contender, [] as Figures[]]),
);
for (let round = 1; round <= Number(options.rounds); round++) {
  for (const name of options.only?.split(',') ?? Object.keys(TRIALS)) {
    console.error(`Round ${round}: ${name}`);
    for (const [contender, taken] of figures) taken.push(await runTrial(name, contender));
  }
}

const rounded = (value: number) => Number(value.toPrecision(3)).toLocaleString('en-US');
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; medians of ${options.rounds} rounds\n`);
printTable(
  ['Measure', 'Leadline', 'Rival', 'Times better', 'Target'],
  Object.entries(MEASURES).flatMap(([key, [label, unit, target]]) => {
    const [ours, theirs] = [leadline, rival].map((contender) =>
      median(figures.get(contender)?.flatMap((taken) => taken[key] ?? []) ?? []),
    );
    if (Number.isNaN(ours)) return [];
    const verdict = theirs / ours < target ? `${target}, missed` : (target ?? '');
    return [[label, `${rounded(ours)} ${unit}`, `${rounded(theirs)} ${unit}`, rounded(theirs / ours), verdict]];
  }),
);
process.exit(0);
