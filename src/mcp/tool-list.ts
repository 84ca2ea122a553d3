import type { JsonObject } from '../base/json.js';
import { STATUSES } from '../base/reply.js';
import { toolMeta } from '../resources/widgets.js';
import { isOffered } from '../tools/call.js';
import { TOOLS } from '../tools/catalogue.js';
import { inputSchemaOf } from '../tools/input-schema.js';
import type { Tool } from '../tools/tool.js';

/** Repeated for every tool, so it names only what a program needs in order to page. Other fields are allowed. */
const OUTPUT_SCHEMA = {
  type: 'object',
  properties: {
    status: { type: 'string', enum: STATUSES },
    jobId: { type: 'string' },
    total: { type: 'number' },
    items: { type: 'array', items: { type: 'object' } },
    nextOffset: { type: 'number' },
    next: { type: 'string' },
  },
  required: ['status'],
};

const ANNOTATIONS: Record<Tool['effect'], JsonObject> = {
  reads: { readOnlyHint: true },
  writes: { readOnlyHint: false, destructiveHint: false },
  deletes: { readOnlyHint: false, destructiveHint: true },
  spends: { readOnlyHint: false, destructiveHint: false },
};

/** The others start or carry on a job, or fetch something. MCP's default for a tool is an open world too. */
const STORE_ONLY = [
  'list_jobs',
  'export_results',
  'get_project',
  'list_leads',
  'update_leads',
  'delete_leads',
  'save_search',
];

interface ToolListing extends JsonObject {
  name: string;
}

let listings: ToolListing[] | undefined;

export function listTools(chosen?: string[]): ToolListing[] {
  listings ??= TOOLS.map((tool) => ({
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    outputSchema: OUTPUT_SCHEMA,
    annotations: { ...ANNOTATIONS[tool.effect], openWorldHint: !STORE_ONLY.includes(tool.name) },
    _meta: toolMeta(tool.name),
  }));
  return chosen ? listings.filter(({ name }) => isOffered(name, chosen)) : listings;
}
