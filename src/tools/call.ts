import { LeadlineError } from '../base/errors.js';
import { explain } from '../base/log.js';
import { nearest } from '../base/nearest.js';
import { redact } from '../base/redact.js';
import type { Reply } from '../base/reply.js';
import { readArguments } from './arguments.js';
import { findTool, TOOLS } from './catalogue.js';
import type { Caller, Services } from './tool.js';

export interface ToolAnswer {
  reply: Reply;
  /** The reply as JSON, for the text block. */
  text: string;
  /** Call it once the reply has been written whole. This is what earns a job's fee. It never rejects. */
  delivered(): Promise<void>;
}

export type CallOptions = Omit<Caller, 'afterReply'>;

/** The one way to a tool, for MCP, REST, the command line and the agent. A failure is a reply with `error`. */
export async function callTool(
  services: Services,
  name: string,
  rawArguments: unknown,
  options: CallOptions,
): Promise<ToolAnswer> {
  const tasks: (() => Promise<void>)[] = [];
  const caller: Caller = { ...options, afterReply: (task) => tasks.push(task) };
  let reply: Reply;
  try {
    const tool = findTool(name);
    if (!tool) {
      const suggestion = nearest(
        name,
        TOOLS.map((known) => known.name),
      );
      throw new LeadlineError('unknown_tool', `There is no tool "${name.slice(0, 80)}". Did you mean ${suggestion}?`);
    }
    const args = readArguments(tool, rawArguments);
    services.jobs.sweepIfDue(caller.token);
    reply = await tool.call(args, { services, caller, findTool });
  } catch (error) {
    tasks.length = 0;
    reply = { status: 'failed', error: explain(error, caller.token) };
  }
  const unmasked = JSON.stringify(reply);
  const text = redact(unmasked, caller.token);
  return {
    reply: text === unmasked ? reply : JSON.parse(text),
    text,
    async delivered() {
      await Promise.all(tasks.splice(0).map((task) => task().catch((error) => explain(error, caller.token))));
    },
  };
}
