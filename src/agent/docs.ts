import { within } from '../base/time.js';
import type { AgentTool } from './tools.js';

const PREFLIGHT_MS = 5_000;
const MAX_TOOLS = 20;

/** A documentation server, for the length of one turn. */
export interface DocsServer {
  /** Connects, and lists the tools that the server marks read-only. */
  readOnlyTools(): Promise<AgentTool[]>;
  /** Ends whatever is in flight. It never rejects. */
  close(): Promise<void>;
}

/** Undefined when the server fails or is late, so that the turn goes on without it. */
export async function preflightDocs(server: DocsServer, turn: AbortSignal): Promise<AgentTool[] | undefined> {
  const tools = await within(server.readOnlyTools(), PREFLIGHT_MS, turn).catch(() => undefined);
  if (!tools) void server.close();
  // The prefix keeps them from standing in for our own tools. Models take names of at most 64 such characters.
  return tools
    ?.slice(0, MAX_TOOLS)
    .map((tool) => ({ ...tool, name: `docs_${tool.name.replace(/[^\w-]/g, '_')}`.slice(0, 64) }));
}
