import { messageOf, RequestError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { callTool, offeredTool } from '../tools/call.js';
import type { Exchange } from './connection.js';
import { withKeepalive } from './keepalive.js';

interface ToolCall {
  name: string;
  arguments?: unknown;
  _meta?: { progressToken?: string | number; 'leadline/wait'?: number };
}

export async function answerToolCall(
  { name, arguments: args, _meta }: ToolCall,
  exchange: Exchange,
): Promise<JsonObject> {
  const { services, terms, signal } = exchange;
  try {
    offeredTool(name, terms.tools);
  } catch (error) {
    throw new RequestError('invalid_params', messageOf(error));
  }
  // The widget asks for a shorter wait, in seconds, so as to show progress as it happens.
  const waitMs = Math.min(terms.waitMs, (_meta?.['leadline/wait'] ?? Number.POSITIVE_INFINITY) * 1000);
  const { reply, text, delivered } = await withKeepalive(exchange, _meta?.progressToken, (onProgress) =>
    callTool(services, name, args, { ...terms, waitMs, signal, onProgress }),
  );
  exchange.afterWritten(async () => {
    if (!signal.aborted) await delivered();
  });
  return { content: [{ type: 'text', text }], structuredContent: reply, ...(reply.error && { isError: true }) };
}
