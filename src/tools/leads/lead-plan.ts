import type { JobPlan } from '../../jobs/kind.js';
import type { LeadSearch } from '../../pipelines/leads/vetting.js';
import { doNotContactScreen } from '../../pipelines/screen.js';
import type { Source, SourceContext } from '../../sources/source.js';
import type { Services } from '../tool.js';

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
  const { checkRoom } = await import('../../leads/adding.js');
  checkRoom('The project', (await (await services.projects()).open(project)).summary.leadCount, 1);
}
