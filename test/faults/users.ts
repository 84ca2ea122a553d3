import type { FakeRun, Json } from '../fake-apify/index.js';
import type { Cluster, Member } from './cluster.js';
import type { Journal } from './journal.js';
import type { Ask, Call, Schedule, Visit } from './schedule.js';
import { belongsTo, type Workload } from './workload.js';

/** Long enough for a cost to settle and a late fee or start to show. */
export const QUIET_MS = 14_000;
const CHARGE_TRIES_MS = 70_000;

export interface Scene {
  schedule: Schedule;
  cluster: Cluster;
  workload: Workload;
  journal: Journal;
  /** The scraper runs started since the schedule began. */
  runs(): FakeRun[];
}

export type Manner = Partial<Pick<Ask, 'waitSecs' | 'json' | 'giveUp'>>;

/** Sends one request and records its reply. Undefined if there was none. */
export async function send(scene: Scene, slot: number, call: Call, name: string, args: Json, manner: Manner = {}) {
  const { schedule, cluster, journal } = scene;
  const { waitSecs = 20, json, giveUp } = manner;
  const member = cluster.member(slot % schedule.processes);
  const hangUp = new AbortController();
  let isOver = false;
  try {
    const { client } = await member.ready;
    journal.note(`${member.name} is asked ${name} ${JSON.stringify(args)}`);
    if (args.fresh) journal.freshCalls.push({ call, at: cluster.apify.clock.now() });
    const sending = { query: { ...schedule.limits, wait: waitSecs }, json, signal: hangUp.signal };
    const { result, cancel } = client.request('tools/call', { name, arguments: args }, sending);
    if (giveUp) {
      cluster.apify.clock.sleep(giveUp.afterMs).then(() => {
        if (isOver) return;
        journal.note(`${member.name} is left by ${giveUp.by}`);
        if (giveUp.by === 'cancelling') return cancel().catch(() => {});
        noteHangUp(scene, member, call);
        hangUp.abort();
      });
    }
    const reply = (await result)?.structuredContent;
    if (reply) journal.answered(member, call, reply);
    else if (!giveUp && !member.isStopped)
      journal.lostReplies.push(`${member.name} ended its response to ${name} without a reply`);
    return reply;
  } catch (error) {
    journal.note(`${member.name} gave no reply: ${error}`);
    return undefined;
  } finally {
    isOver = true;
  }
}

/** Until one of a call's runs has ended there are no rows to write, so a hang-up before that delivers nothing. */
function noteHangUp({ journal, runs }: Scene, member: Member, call: Call): void {
  const hasRows = call.kind === 'crawl' || runs().some((run) => belongsTo(call, run) && run.isFinished);
  if (hasRows) journal.answered(member, call);
}

export function listJobs(scene: Scene, slot: number, call: Call) {
  const since = new Date(scene.journal.beganAt - 3_600_000).toISOString();
  return send(scene, slot, call, 'list_jobs', { since, text: call.word });
}

async function cancelJob(scene: Scene, ask: Ask, call: Call): Promise<void> {
  if (ask.cancelJobAfterMs === undefined) return;
  await scene.cluster.apify.clock.sleep(ask.cancelJobAfterMs);
  const jobId = (await listJobs(scene, ask.process + 1, call))?.items?.[0]?.jobId;
  if (jobId) await send(scene, ask.process + 1, call, 'cancel_job', { jobId });
}

async function callAndFollow(scene: Scene, ask: Ask, call: Call): Promise<void> {
  const { name, args } = scene.workload.toolCall(call, ask.variation);
  let reply = await send(scene, ask.process, call, name, { ...args, fresh: ask.fresh }, ask);
  for (let retry = 1; retry <= ask.retries && reply?.status !== 'done'; retry++) {
    const next: [string, Json] = reply?.status === 'running' ? ['get_results', { jobId: reply.jobId }] : [name, args];
    reply = await send(scene, ask.process + retry, call, ...next, { waitSecs: ask.waitSecs, json: ask.json });
  }
}

export async function actOut(scene: Scene, ask: Ask): Promise<void> {
  const call = scene.schedule.calls[ask.call] as Call;
  await scene.cluster.apify.clock.sleep(ask.at);
  await Promise.all([callAndFollow(scene, ask, call), cancelJob(scene, ask, call)]);
}

/** Asks once more, and perhaps shuts the laptop while the job runs. */
export async function visit(scene: Scene, { after, ask, quit }: Visit): Promise<void> {
  const { cluster, schedule, journal, workload } = scene;
  journal.note(`after ${after}`);
  if (after === '20 minutes') await cluster.stopFor(20 * 60_000);
  if (after === 'two days' || after === 'a week') {
    // A laptop can sleep in the middle of anything, but a Standby run cannot sleep between two tries of a charge.
    if (cluster.mode === 'standby') await cluster.apify.clock.sleep(CHARGE_TRIES_MS);
    await cluster.twoDaysOn();
  }
  if (after === 'a week') {
    await lookIn(scene);
    await cluster.stopFor(6 * 86_400_000);
  }
  if (!quit) return actOut(scene, ask);
  const call = schedule.calls[ask.call] as Call;
  const { name, args } = workload.toolCall(call, ask.variation);
  await send(scene, ask.process, call, name, { ...args, fresh: ask.fresh }, { waitSecs: 0 });
  await cluster.apify.clock.sleep(quit.afterMs);
  journal.note(`every process gets ${quit.signal}`);
  await cluster.stopFor(60_000, quit.signal);
}

/** Calls that name no job, until Leadline has been silent for a while. They must be enough to save what was bought. */
async function lookIn(scene: Scene): Promise<void> {
  await send(scene, 0, scene.schedule.calls[0] as Call, 'get_project', {});
  await untilQuiet(scene);
}

/** The pings show that a silent process is idle, and not just waiting for a core. */
export async function untilQuiet({ cluster, journal, runs }: Scene): Promise<void> {
  for (let seen = -1; seen !== journal.length || !runs().every((run) => run.isFinished); ) {
    seen = journal.length;
    await cluster.pingAll();
    await cluster.apify.clock.sleep(QUIET_MS);
    await cluster.pingAll();
  }
}
