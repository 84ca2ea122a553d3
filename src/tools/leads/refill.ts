import type { Row } from '../../base/reply.js';
import type { ToolContext } from '../tool.js';

/** Puts a reused job's leads back into a project that has been deleted since the job added them. */
export async function refillProject(
  { project }: { project?: string },
  jobId: string,
  { services, caller }: ToolContext,
): Promise<void> {
  if (!project) return;
  const projects = await services.projects();
  if ((await projects.open(project)).hasAddition(jobId)) return;
  const { rows } = await services.jobs.allRows(jobId, { ...caller, looksOnly: true });
  const leads: Row[] = [];
  for await (const batch of rows?.() ?? []) leads.push(...batch);
  const businesses = leads.map(({ firstSeen: _same, ...business }) => business);
  if (leads.length) await projects.addFound(project, jobId, businesses, String(leads[0]?.firstSeen));
}
