import { runLeadline, startServer } from '../../test/support/server.js';
import { exactCpuMs, memoryMb, resetPeakMemory } from '../measure.js';
import type { World } from './world.js';

const USAGE_REPORT = `--import=${new URL('./report-usage.mjs', import.meta.url)}`;

export type Kind = 'mcp' | 'http' | 'command';

export interface Usage {
  ms: number;
  mb: number;
}

/** A way to reach Leadline. Only `mcp` has `client`, only `http` has `fetch`, and only `command` has `run`. */
export interface Way {
  /** Carries a tool call to its last page, and gives the last reply with the number of rows read. */
  read?(tool: string, args: object): Promise<Record<string, unknown> & { rows: number }>;
  client?;
  fetch?(path: string, init?: RequestInit): Promise<string>;
  run?(args: string[]): Promise<string>;
  measure(task: () => Promise<unknown>): Promise<Usage>;
  close?(): Promise<void>;
}

export const WAYS: Record<string, { kind: Kind; standby?: true; open(world: World): Way | Promise<Way> }> = {
  sessions: { kind: 'mcp', open: (world) => served(world, 'sessions') },
  '2026-07-28': { kind: 'mcp', open: (world) => served(world, 'stateless') },
  stdio: { kind: 'mcp', open: (world) => served(world, 'stdio') },
  standby: { kind: 'mcp', standby: true, open: (world) => served(world, 'sessions') },
  http: { kind: 'http', open: (world) => served(world, 'sessions') },
  'standby-http': { kind: 'http', standby: true, open: (world) => served(world, 'sessions') },
  command: { kind: 'command', open: commandLine },
  'actor-run': { kind: 'command', standby: true, open: commandLine },
};

function checked(tool: string, reply) {
  if (!reply.error && !['failed', 'partial'].includes(reply.status)) return reply;
  throw new Error(`${tool} is ${reply.status}: ${reply.error?.message ?? reply.notes}`);
}

export function callsTo(client) {
  const once = async (name: string, args: object) =>
    checked(name, (await client.callTool({ name, arguments: args })).structuredContent);
  const follow = ({ next }) => once(next.slice(0, next.indexOf(' ')), JSON.parse(next.slice(next.indexOf(' '))));
  const turnPage = (reply) =>
    reply.next.includes('"offset":')
      ? follow(reply)
      : once('get_results', { jobId: reply.jobId, offset: reply.nextOffset });

  async function call(tool: string, args: object) {
    let reply = await once(tool, args);
    while (reply.status === 'running') reply = await follow(reply);
    return reply;
  }

  async function read(tool: string, args: object) {
    let rows = 0;
    for (let reply = await call(tool, args); ; reply = await turnPage(reply)) {
      rows += reply.items?.length ?? 0;
      if (reply.nextOffset === undefined || 'limit' in args) return { ...reply, rows };
    }
  }
  return { call, read };
}

async function served(world: World, transport: 'sessions' | 'stateless' | 'stdio'): Promise<Way> {
  const server = await startServer(world.options);
  const { client } = await server.connect({ transport });
  const pid = transport === 'stdio' ? client.transport.pid : server.pid;
  return {
    client,
    read: callsTo(client).read,
    async fetch(path, init) {
      const response = await server.fetch(path, init);
      const body = await response.text();
      if (!response.ok) throw new Error(`${path} answered ${response.status}: ${body}`);
      return body;
    },
    async measure(task) {
      resetPeakMemory(pid);
      const before = exactCpuMs(pid);
      await task();
      return { ms: exactCpuMs(pid) - before, mb: memoryMb(pid, 'VmHWM') };
    },
    close: server.close,
  };
}

/** `leadline call`, or on Apify the Actor's ordinary run. */
function commandLine({ options: { apify, standby, env, folder } }: World): Way {
  let usage: Usage;

  async function run(args: string[], runEnv = apify.env): Promise<string> {
    const NODE_OPTIONS = `${runEnv.NODE_OPTIONS ?? ''} ${USAGE_REPORT}`;
    const { code, stdout, stderr } = await runLeadline(args, { folder, env: { ...runEnv, ...env, NODE_OPTIONS } });
    if (code !== 0) throw new Error(`The command ended with ${code}: ${stderr}`);
    const { ms, mb } = JSON.parse(stderr.slice(stderr.lastIndexOf('\n')));
    usage = { ms: usage.ms + ms, mb: Math.max(usage.mb, mb) };
    return stdout;
  }

  return {
    run,
    async read(tool, args) {
      if (!standby) {
        const reply = checked(tool, JSON.parse(await run(['call', tool, JSON.stringify(args)])));
        return { ...reply, rows: reply.items?.length ?? 0 };
      }
      const platformRun = apify.platformRun({ origin: 'API', input: { tool, arguments: args } });
      await run([], platformRun.env);
      platformRun.run.abort();
      return { ...platformRun.run.store.json('OUTPUT'), rows: platformRun.run.items.length };
    },
    async measure(task) {
      usage = { ms: 0, mb: 0 };
      await task();
      return usage;
    },
  };
}
