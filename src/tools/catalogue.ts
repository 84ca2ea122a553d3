import { anyActorTools } from './any-actor/index.js';
import { fileTools } from './files/index.js';
import { jobTools } from './jobs/index.js';
import { pipelineTools } from './leads/index.js';
import { pageTools } from './pages/index.js';
import { projectTools } from './projects/index.js';
import { scraperTools } from './scrapers/index.js';
import { siteTools } from './sites/index.js';
import type { Tool } from './tool.js';

export const TOOL_GROUPS: Record<string, Tool[]> = {
  Pipelines: pipelineTools,
  'Store Actors': scraperTools,
  'Built in': [...siteTools, ...pageTools],
  'Any Actor': anyActorTools,
  Jobs: jobTools,
  Projects: projectTools,
  Files: fileTools,
};

export const TOOLS: Tool[] = Object.values(TOOL_GROUPS).flat();

/** Without these a job could be started but never read, so a choice of tools always keeps them. */
export const ALWAYS_OFFERED = ['get_results', 'list_jobs', 'cancel_job', 'export_results'];

const byName = new Map(TOOLS.map((tool) => [tool.name, tool]));

export function findTool(name: string): Tool | undefined {
  return byName.get(name);
}
