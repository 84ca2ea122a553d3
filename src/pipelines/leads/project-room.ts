import type { PipelineServices } from '../services.js';

/** Refuses a search for a full project before it spends anything. */
export async function requireRoom({ project }: { project?: string }, services: PipelineServices): Promise<undefined> {
  if (!project) return;
  const { checkRoom } = await import('../../leads/projects.js');
  checkRoom('The project', (await (await services.projects()).open(project)).summary.leadCount, 1);
}
