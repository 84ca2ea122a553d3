import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Account } from './account.js';
import { actorRoutes } from './actors.js';
import { datasetRoutes } from './datasets.js';
import { answerWithFault, type Fault } from './faults.js';
import { type FakeRequest, type Handler, lineOf, Refusal, type Reply, readRequest, routePattern } from './http.js';
import { keyValueStoreRoutes } from './key-value-stores.js';
import { requestQueueRoutes } from './request-queues.js';
import { runRoutes } from './runs.js';
import { userRoutes } from './users.js';

export type Interceptor = (request: FakeRequest) => Fault | undefined;

const BUILT_IN = [keyValueStoreRoutes, requestQueueRoutes, runRoutes, datasetRoutes, actorRoutes, userRoutes];

/** Two loopback origins: the API, and the one that records redirect to. */
export class FakeServer {
  readonly requests: FakeRequest[] = [];
  readonly interceptors = new Set<Interceptor>();
  readonly routes: { pattern: RegExp; handler: Handler }[];
  openRequests = 0;
  private readonly api = this.create();
  private readonly bucket = this.create();
  private readonly events = new WebSocketServer({ server: this.api });

  constructor(
    private readonly account: Account,
    onEventsSocket: (runId: string, socket: WebSocket) => void,
  ) {
    this.routes = BUILT_IN.flatMap((routesOf) => Object.entries(routesOf(account))).map(([route, handler]) => ({
      pattern: routePattern(route),
      handler,
    }));
    this.events.on('connection', (socket, { url = '' }) => onEventsSocket(url.replace('/events/', ''), socket));
  }

  async listen(): Promise<void> {
    this.account.url = await listen(this.api);
    this.account.recordsUrl = await listen(this.bucket);
  }

  async close(): Promise<void> {
    for (const socket of this.events.clients) socket.terminate();
    await Promise.all(
      [this.api, this.bucket].map((server) => new Promise((done) => server.close(done).closeAllConnections())),
    );
  }

  private create(): Server {
    // Idle connections stay open, so that no client meets one that is just closing.
    return createServer({ keepAliveTimeout: 0 }, (message, response) => {
      this.openRequests++;
      response.once('close', () => this.openRequests--);
      this.serve(message, response).catch((error) => {
        if (message.complete) console.error('The fake Apify failed:', error);
        response.destroy();
      });
    });
  }

  private async serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { clock, settings } = this.account;
    const request = await readRequest(message, response, clock.now());
    if (settings.recordRequests) this.requests.push(request);
    let fault: Fault | undefined;
    for (const intercept of this.interceptors) fault ??= intercept(request);
    if (settings.latencyMs) await delay(settings.latencyMs / 2);
    await answerWithFault({ request, response, clock, dateHeader: settings.dateHeader }, fault ?? {}, async () => {
      const reply = await this.act(request, response);
      if (settings.latencyMs) await delay(settings.latencyMs / 2);
      return reply;
    });
  }

  private async act(request: FakeRequest, response: ServerResponse): Promise<Reply | undefined> {
    const line = this.withoutRunAlias(lineOf(request));
    try {
      for (const { pattern, handler } of this.routes) {
        const match = pattern.exec(line);
        if (!match) continue;
        request.params = { ...match.groups };
        return await handler(request, response);
      }
      throw new Refusal(404, 'page-not-found', 'There is no API endpoint at this URL.');
    } catch (error) {
      if (error instanceof Refusal) return error.reply;
      throw error;
    }
  }

  /** A run's default storages are also reachable under the run. */
  private withoutRunAlias(line: string): string {
    return line.replace(/ \/actor-runs\/(\w+)\/(dataset|key-value-store)\b/, (alias, runId, kind) => {
      const run = this.account.runsById.get(runId);
      return run ? ` /${kind}s/${(kind === 'dataset' ? run.dataset : run.store).id}` : alias;
    });
  }
}

async function listen(server: Server): Promise<string> {
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
