import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { JsonObject } from '../../src/base/json.js';
import type { Reply } from '../../src/base/reply.js';
import { VERSION } from '../../src/base/version.js';

// The highest minimum cap among the Actors, with room for the fee.
export const MOST_PER_CALL_USD = 0.6;
const CALL_TIMEOUT_MS = 300_000;

/** A deployment's tools, through a real client. */
export class Connection {
  private readonly client = new Client({ name: 'leadline-smoke', version: VERSION });

  async open(mcpUrl: URL, headers: Record<string, string>): Promise<void> {
    const url = new URL(mcpUrl);
    url.searchParams.set('replyKb', '100');
    await this.client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  }

  close(): Promise<void> {
    return this.client.close();
  }

  async call(name: string, args: JsonObject, waitSecs?: number): Promise<Reply> {
    const request = { name, arguments: args, _meta: { 'leadline/wait': waitSecs } };
    return (await this.client.callTool(request, undefined, { timeout: CALL_TIMEOUT_MS })).structuredContent as Reply;
  }

  start(name: string, args: JsonObject, waitSecs?: number): Promise<Reply> {
    return this.call(name, { ...args, maxCostUsd: MOST_PER_CALL_USD }, waitSecs);
  }

  async finish(name: string, args: JsonObject): Promise<Reply> {
    let reply = await this.start(name, args);
    while (reply.status === 'running') reply = await this.call('get_results', { jobId: reply.jobId });
    return reply;
  }
}
