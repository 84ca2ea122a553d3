import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { RequestError } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { HOUR_MS } from '../../base/time.js';
import { type Connection, type HttpPost, LOG_LEVELS, whenAbandoned } from '../connection.js';
import { HANDLERS } from '../handlers.js';
import { CAPABILITIES, INSTRUCTIONS, SERVER_INFO } from '../identity.js';
import { KEEPALIVE_MS } from '../keepalive.js';

const ERROR_CODES = { invalid_params: ProtocolErrorCode.InvalidParams, internal: ProtocolErrorCode.InternalError };

/** These change only with a release. They stay private, since a URL's options choose the tools. */
const FOR_AN_HOUR = { ttlMs: HOUR_MS, cacheScope: 'private' } as const;
const STATIC_LISTS = ['tools/list', 'prompts/list', 'resources/list', 'resources/templates/list'];

function createStatelessServer({ body, res }: HttpPost, connection: Connection): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: CAPABILITIES,
    instructions: INSTRUCTIONS,
    cacheHints: { 'server/discover': FOR_AN_HOUR },
  });
  const handle = isObject(body) && HANDLERS.get(String(body.method));
  // With no handler at all, the SDK gives the 404 that this revision asks for.
  if (!handle) return server;
  server.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
    const askedLevel = (mcpReq.envelope as JsonObject | undefined)?.[LOG_LEVEL_META_KEY];
    try {
      const result = await handle(params, {
        ...connection,
        signal: whenAbandoned(res),
        logLevel: () => LOG_LEVELS.find((level) => level === askedLevel),
        notify: mcpReq.notify,
      });
      return STATIC_LISTS.includes(method) ? { ...result, ...FOR_AN_HOUR } : result;
    } catch (error) {
      throw error instanceof RequestError
        ? new ProtocolError(ERROR_CODES[error.kind], error.message, error.data)
        : error;
    }
  };
  return server;
}

/** Serves one POST of the 2026-07-28 revision, in which a client cancels by closing the response. */
export async function serveStatelessPost(post: HttpPost, connection: Connection): Promise<void> {
  const { req, res, body, json } = post;
  // The SDK refuses a client that does not name both.
  req.headers.accept = 'application/json, text/event-stream';
  const handler = createMcpHandler(() => createStatelessServer(post, connection), {
    legacy: 'reject',
    responseMode: json ? 'json' : 'sse',
    keepAliveMs: KEEPALIVE_MS,
    // Nothing here ever changes, and a standing stream would keep a Standby run awake.
    maxSubscriptions: 0,
    logger: {},
  });
  await toNodeHandler(handler)(req, res, body);
}
