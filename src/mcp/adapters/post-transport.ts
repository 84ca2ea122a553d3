import { isJsonContentType } from '@modelcontextprotocol/sdk/shared/mediaType.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { HttpPost } from '../connection.js';
import { KEEPALIVE_MS } from '../keepalive.js';

const MAX_BATCH = 100;
const SERVER_ERROR = -32000;
/** An answer that is ready sooner goes out in one piece with its headers. */
const HEADERS_AFTER_MS = 100;
const STREAM_HEADERS = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

/** A socket encodes a long string several times more slowly. */
const bytesOf = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
export const knowsRevision = ({ headers: { 'mcp-protocol-version': revision } }: HttpPost['req']): boolean =>
  revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(revision));
const isRequest = (message: JSONRPCMessage): boolean => 'method' in message && 'id' in message;

/**
 * Streamable HTTP for one POST, written straight to Node's response. The SDK's own transport converts both ways
 * to web streams, which took a quarter of a large reply's CPU.
 */
export class PostTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private unanswered = 0;
  private readonly answers: JSONRPCMessage[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly post: HttpPost) {}

  async start(): Promise<void> {
    const { res, json } = this.post;
    const messages = this.readMessages();
    if (!messages) return;
    this.unanswered = messages.filter(isRequest).length;
    if (!this.unanswered) res.writeHead(202).end();
    else if (!json) this.openStream();
    for (const message of messages) this.onmessage?.(message);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { res, json, body } = this.post;
    const isAnswer = !('method' in message);
    if (res.writableEnded) return;
    if (isAnswer) this.unanswered--;
    if (!json) {
      // Node sends these together, and joining them first would copy the whole reply.
      res.write('event: message\ndata: ');
      res.write(bytesOf(message));
      if (this.unanswered) res.write('\n\n');
      else res.end('\n\n');
    } else if (isAnswer) {
      this.answers.push(message);
      if (!this.unanswered) this.sendJson(200, Array.isArray(body) ? this.answers : message);
    }
  }

  /** Ends the response without the answers that it still lacks. */
  async close(): Promise<void> {
    const { res, json } = this.post;
    if (json && !res.headersSent) res.writeHead(202);
    res.end();
    this.onclose?.();
  }

  private readMessages(): JSONRPCMessage[] | undefined {
    const { req, body } = this.post;
    if (!isJsonContentType(req.headers['content-type'])) {
      return this.refuse(415, SERVER_ERROR, 'The Content-Type must be application/json.');
    }
    const given = [body].flat();
    if (given.length > MAX_BATCH) {
      return this.refuse(400, ErrorCode.InvalidRequest, `A batch holds at most ${MAX_BATCH} messages.`);
    }
    const messages = given.flatMap((message) => JSONRPCMessageSchema.safeParse(message).data ?? []);
    if (messages.length < given.length) {
      return this.refuse(400, ErrorCode.ParseError, 'Parse error: the body is not a JSON-RPC message.');
    }
    if (messages.some((message) => 'method' in message && message.method === 'initialize')) {
      return messages.length > 1 ? this.refuse(400, ErrorCode.InvalidRequest, 'Send initialize by itself.') : messages;
    }
    if (knowsRevision(req)) return messages;
    return this.refuse(
      400,
      SERVER_ERROR,
      `Unsupported protocol version. Use ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`,
    );
  }

  private openStream(): void {
    const { res } = this.post;
    for (const [name, value] of Object.entries(STREAM_HEADERS)) res.setHeader(name, value);
    this.timer = setTimeout(() => {
      if (!res.headersSent) res.flushHeaders();
      this.timer = setInterval(() => res.writableEnded || res.write(': keepalive\n\n'), KEEPALIVE_MS);
    }, HEADERS_AFTER_MS);
    res.once('close', () => clearTimeout(this.timer));
  }

  private refuse(status: number, code: number, message: string): undefined {
    this.sendJson(status, { jsonrpc: '2.0', error: { code, message }, id: null });
  }

  private sendJson(status: number, body: unknown): void {
    const { res } = this.post;
    res.statusCode = status;
    res.setHeader('Content-Type', 'application/json').end(bytesOf(body));
  }
}
