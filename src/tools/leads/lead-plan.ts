import type { Row } from '../../base/reply.js';
import type { JobPlan } from '../../jobs/kind.js';
import type { LeadSearch } from '../../pipelines/leads/vetting.js';
import { doNotContactScreen } from '../../pipelines/screen.js';
import type { Source, SourceContext } from '../../sources/source.js';
import type { Services, ToolContext } from '../tool.js';

const USUAL = { readSites: true, maxPagesPerSite: 4, includeGenericEmails: true };

/** The part of a lead search's plan that is the same for every source. */
export function leadPlan(
  search: Partial<LeadSearch>,
  services: Services,
  openSource: (context: SourceContext) => Promise<Source>,
): Pick<JobPlan, 'work' | 'screen'> {
  return {
    work: async (job) =>
      (await import('../../pipelines/leads/search.js')).findLeads({ ...USUAL, ...search }, openSource, job, services),
    screen: () => doNotContactScreen(services, 'business'),
  };
}

/** Refuses a search for a full project before it spends anything. */
export async function requireRoom({ project }: { project?: string }, services: Services): Promise<undefined> {
  if (!project) return;
  const { checkRoom } = await import('../../leads/projects.js');
  checkRoom('The project', (await (await services.projects()).open(project)).summary.leadCount, 1);
}

/** Puts a reused job's leads back into a project that has been deleted since the job added them. */
export async function refillProject(
  { project }: { project?: string },
  jobId: string,
  { services, caller }: ToolContext,
): Promise<void> {
  if (!project) return;
  const projects = await services.projects();
  if ((await projects.open(project)).hasAddition(jobId)) return;
  await services.jobs.withAllRows(jobId, { ...caller, looksOnly: true }, {}, async (rows) => {
    const leads: Row[] = [];
    for await (const batch of rows()) leads.push(...batch);
    const businesses = leads.map(({ id: _old, firstSeen: _same, ...business }) => business);
    if (leads.length) await projects.addBusinesses(project, jobId, businesses, String(leads[0]?.firstSeen));
    return { status: 'done' };
  });
}
