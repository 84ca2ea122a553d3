import type { FakeRun, Json } from '../fake-apify/index.js';
import type { Call } from './schedule.js';
import { listJobs, QUIET_MS, type Scene, send, untilQuiet } from './users.js';

/** In real time, since on a busy machine a process can take minutes of the fast clock just to start. */
const PATIENCE_MS = 120_000;

/** A job's last reply, with the rows of all its pages. */
export type Reading = Json & { items: Json[] };

interface ListedJob {
  id: string;
  call: Call;
  tool: string;
  args: Json;
}

export interface AuditedJob extends ListedJob {
  /** One from each process. */
  readings: Reading[];
  /** The Actor's own rows. */
  raw: Json[];
  /** The runs whose datasets its reply names. */
  runs: FakeRun[];
}

export interface Audit {
  /** Oldest first. */
  jobs: AuditedJob[];
  leads: Json[];
}

/** Asks as a patient user would, until there is an answer that is neither `running` nor an outage. */
async function insist(scene: Scene, ask: () => Promise<Json>): Promise<Json> {
  const { clock } = scene.cluster.apify;
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const reply = await ask();
    const isOutage = /_unavailable$/.test(reply?.error?.code) && (reply.next || !reply.jobId);
    if (reply && reply.status !== 'running' && !isOutage) return reply;
    if (Date.now() > deadline) throw new Error(`no final answer without faults: ${JSON.stringify(reply)}`);
    await clock.sleep(1000);
  }
}

async function readAll(scene: Scene, slot: number, call: Call, tool: string, args: Json): Promise<Reading> {
  const items: Json[] = [];
  for (let offset = 0; ; ) {
    const reply = await insist(scene, () => send(scene, slot, call, tool, { ...args, offset }));
    items.push(...(reply.items ?? []));
    if (reply.nextOffset === undefined) return { ...reply, items };
    offset = reply.nextOffset;
  }
}

async function auditJob(scene: Scene, listed: ListedJob): Promise<AuditedJob | undefined> {
  const { call, id: jobId } = listed;
  const slots = Array.from({ length: scene.schedule.processes }, (_, slot) => slot);
  const readings = await Promise.all(slots.map((slot) => readAll(scene, slot, call, 'get_results', { jobId })));
  // A job that lost the race for its call is withdrawn before it starts anything.
  if (readings.every((reading) => reading.error?.code === 'job_not_found')) return undefined;
  const datasetUrls: string[] = readings[0].datasetUrls ?? [];
  const runs = scene.runs().filter((run) => datasetUrls.some((url) => url.includes(run.dataset.id)));
  const rawArgs = { jobId, raw: true, fields: ['placeId', 'url'] };
  const raw = call.kind === 'crawl' ? [] : (await readAll(scene, 0, call, 'get_results', rawArgs)).items;
  return { ...listed, readings, raw, runs };
}

async function listAll(scene: Scene): Promise<ListedJob[]> {
  const lists = scene.schedule.calls.map(async (call) => {
    const { items } = await insist(scene, () => listJobs(scene, 0, call));
    return items.reverse().map(({ jobId, tool, arguments: text }: Json) => ({
      call,
      id: jobId,
      tool,
      args: text.endsWith('…') ? {} : JSON.parse(text),
    }));
  });
  return (await Promise.all(lists)).flat();
}

/** Finds every job through `list_jobs`, takes it to its end, and then reads it whole from every process. */
export async function audit(scene: Scene): Promise<Audit> {
  const { clock } = scene.cluster.apify;
  const finished = new Set<string>();
  for (let round = 0; ; round++) {
    const listed = await listAll(scene);
    const unfinished = listed.filter(({ id }) => !finished.has(id));
    if (round > 0 && !unfinished.length) return readOut(scene, listed);
    await Promise.all(
      unfinished.map(async ({ call, id }, slot) => {
        // An offset past the end carries the job on without delivering a row, and so must earn no fee.
        await insist(scene, () => send(scene, slot, call, 'get_results', { jobId: id, offset: 10_000 }));
        finished.add(id);
      }),
    );
    await clock.sleep(QUIET_MS);
  }
}

async function readOut(scene: Scene, listed: ListedJob[]): Promise<Audit> {
  const jobs = await Promise.all(listed.map((job) => auditJob(scene, job)));
  const pipeline = listed.find(({ args }) => args.project)?.call;
  const project = pipeline && (await readAll(scene, 1, pipeline, 'list_leads', { project: scene.workload.project }));
  // A fee follows its reply.
  await untilQuiet(scene);
  return { jobs: jobs.filter((job) => job !== undefined), leads: project?.items ?? [] };
}
