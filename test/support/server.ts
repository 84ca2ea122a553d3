import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FakeApify, PlatformRun, PlatformRunOptions } from '../fake-apify/index.js';
import { ENTRY, type Env, isolatedEnv, launch, temporaryFolder } from './process.js';

export { temporaryFolder };

export interface ProcessOptions {
  /** The fake Apify. Without it the API hangs up, and there is no token. */
  apify?: FakeApify;
  /** Added last. An undefined value unsets a variable, such as APIFY_TOKEN. */
  env?: Env;
  /** The working directory, with the data directory in it. Give two processes the same one to share a store. */
  folder?: string;
}

export interface ConnectOptions {
  /** URL options, such as `{ wait: 0, replyKb: 4 }`. */
  query?: Record<string, string | number>;
  headers?: Record<string, string>;
  /** `stdio` starts a process of its own on the same store. */
  transport?: 'sessions' | 'stateless' | 'stdio';
}

export interface ServerOptions extends ProcessOptions, Omit<ConnectOptions, 'transport'> {
  /** Starts the process as a Standby run of `apify`. */
  standby?: boolean | PlatformRunOptions;
}

/** Starts the command line. For the Actor's ordinary run, pass `env: apify.platformRun({ origin: 'WEB', input }).env`. */
export function startLeadline(args: string[], { apify, env, folder = temporaryFolder() }: ProcessOptions = {}) {
  return launch(args, folder, { ...apify?.env, ...env });
}

/** Runs it to its end, and gives `{ code, stdout, stderr }`. */
export function runLeadline(args: string[], options?: ProcessOptions) {
  return startLeadline(args, options).ended;
}

function withShorthands(client) {
  const call = async (name: string, args: unknown = {}) =>
    (await client.callTool({ name, arguments: args })).structuredContent;

  /** Follows `next` through `running` and every page. Gives the last reply with all the rows, and `replies`. */
  async function callAll(name: string, args: unknown = {}) {
    const replies = [await call(name, args)];
    while (replies.at(-1).status === 'running' || replies.at(-1).nextOffset !== undefined) {
      const { next, jobId, nextOffset: offset } = replies.at(-1);
      const [, tool, json] = /^(\w+) (\{.*\})$/s.exec(next);
      // The first page of a lead job suggests its export.
      const pagesOn = offset === undefined || JSON.parse(json).offset === offset;
      replies.push(await (pagesOn ? call(tool, JSON.parse(json)) : call('get_results', { jobId, offset })));
    }
    return { ...replies.at(-1), items: replies.flatMap((reply) => reply.items ?? []), replies };
  }
  return { client, call, callAll };
}

async function connectClient(url: URL, headers: Record<string, string>, stateless: boolean) {
  const info = { name: 'test', version: '1.0.0' };
  const sdk = stateless ? await import('@modelcontextprotocol/client') : { Client, StreamableHTTPClientTransport };
  const client = new sdk.Client(info, stateless ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {});
  await client.connect(new sdk.StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  return client;
}

/** Starts the built server on a free port, with a real client connected. `close()` it when done. */
export async function startServer(options: ServerOptions = {}) {
  const folder = options.folder ?? temporaryFolder();
  const clients = [];
  let env: Env;
  let running: ReturnType<typeof launch>;

  async function start(port: string, changes?: Env) {
    const { apify, standby } = options;
    const platformRun = standby ? apify.platformRun(standby === true ? {} : standby) : undefined;
    env = { ...(platformRun ?? apify)?.env, ACTOR_WEB_SERVER_PORT: port, ...options.env, ...changes };
    running = launch([], folder, env);
    running.ended.then(() => platformRun?.run.abort());
    server.platformRun = platformRun;
    server.url = await new Promise((resolve, reject) => {
      running.child.stdout.on('data', () => {
        const listening = /:(\d+)\/mcp\n/.exec(running.printed.stdout);
        if (listening) resolve(`http://127.0.0.1:${listening[1]}`);
      });
      running.ended.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
    });
    server.pid = running.child.pid;
    server.headers = { ...platformRun?.headers, ...options.headers };
    Object.assign(server, await server.connect());
  }

  const server = {
    ...withShorthands(undefined),
    /** Without a trailing slash. */
    url: '',
    pid: 0,
    platformRun: undefined as PlatformRun | undefined,
    folder,
    dataDir: join(folder, 'data'),
    /** What makes a request the owner's. */
    headers: {},
    fetch: (path: string, init: RequestInit = {}) =>
      fetch(`${server.url}${path}`, { ...init, headers: { ...server.headers, ...init.headers } }),
    output: () => running.printed.stdout + running.printed.stderr,
    ended: () => running.ended,

    /** Another client: `{ client, call, callAll }`. */
    async connect({ query = options.query, headers, transport }: ConnectOptions = {}) {
      let client: Client;
      if (transport === 'stdio') {
        client = new Client({ name: 'test', version: '1.0.0' });
        const command = { command: process.execPath, args: [ENTRY, 'stdio'], cwd: folder };
        await client.connect(new StdioClientTransport({ ...command, env: isolatedEnv(folder, env) }));
      } else {
        const url = new URL(`${server.url}/mcp?${new URLSearchParams(query)}`);
        client = await connectClient(url, { ...server.headers, ...headers }, transport === 'stateless');
      }
      clients.push(client);
      return withShorthands(client);
    },

    /** Gives `{ code, stdout, stderr }` once the process has gone. */
    kill(signal: NodeJS.Signals = 'SIGKILL') {
      running.child.kill(signal);
      return running.ended;
    },

    /** A new process (on Standby, a new run) on the same store and port. Read `server.call` and the like afresh. */
    async restart({ signal, env: changes }: { signal?: NodeJS.Signals; env?: Env } = {}) {
      await server.kill(signal);
      await start(new URL(server.url).port, changes);
    },

    async close() {
      await Promise.all(clients.splice(0).map((client) => client.close()));
      await server.kill();
      if (!options.folder) rmSync(folder, { recursive: true, force: true });
    },
  };
  await start('0').catch(async (error) => {
    await server.close();
    throw error;
  });
  return server;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;
