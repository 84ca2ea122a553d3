import type { JsonObject } from '../base/json.js';

export const WIDGET_MIME_TYPE = 'text/html;profile=mcp-app';

/** An MCP Apps view: one self-contained page that a client shows beside a tool's result. */
export interface Widget {
  uri: `ui://${string}`;
  name: string;
  description: string;
  /** The resource's own `_meta`. */
  meta?: JsonObject;
  shows(toolName: string): boolean;
  html(): Promise<string>;
}

/** Their answers are for the model, or fit in a sentence. Every other tool gives rows that a person would look at. */
const WITHOUT_TABLE = new Set([
  'search_actors',
  'describe_actor',
  'list_jobs',
  'cancel_job',
  'export_results',
  'get_project',
  'import_leads',
  'save_search',
  'delete_leads',
  'update_leads',
]);

const results: Widget = {
  uri: 'ui://leadline/results',
  name: 'Results',
  description: "A job's rows or a project's leads as a table, with search, charts, progress and a download.",
  meta: { ui: { prefersBorder: true } },
  shows: (toolName) => !WITHOUT_TABLE.has(toolName),
  async html() {
    const { script, style } = await import('browser:widget');
    return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>Leadline results</title><style>${style}</style><body><script>${script}</script></html>`;
  },
};

export const WIDGETS: Widget[] = [results];

/** The `_meta` of a tool in `tools/list`, if it has any. */
export function toolMeta(toolName: string): JsonObject | undefined {
  const widget = WIDGETS.find((candidate) => candidate.shows(toolName));
  return widget && { ui: { resourceUri: widget.uri } };
}
