import { type ErrorInfo, LeadlineError } from '../../base/errors.js';
import { type Funnel, nextCall } from '../../base/reply.js';
import type { JobContext, JobResult } from '../../jobs/kind.js';
import { type Business, dayOf, leadRow } from '../../leads/lead.js';
import type { PipelineServices } from '../services.js';
import { siteNotes } from './contact-finder.js';
import type { Candidate, LeadSearch } from './vetting.js';

export interface Findings {
  /** Without duplicates, and the same in every replay. */
  candidates: Candidate[];
  duplicates: number;
  /** Found, but not needed for the target. */
  beyondTarget?: number;
}

export interface Delivery extends JobResult {
  funnel: Funnel;
  notes: string[];
  delivered: number;
}

/** The last step of a search: a lead becomes known in the same replayable step that makes it one of the job's rows. */
export async function deliver(
  { candidates, duplicates, beyondTarget = 0 }: Findings,
  { project }: LeadSearch,
  job: JobContext,
  services: PipelineServices,
): Promise<Delivery> {
  const dropped = (stage: Candidate['dropped']): Business[] =>
    candidates.filter((candidate) => candidate.dropped === stage).map(({ business }) => business);
  const { parts, summary } = await job.makeRows('leads', async () => {
    const firstSeen = dayOf(job.startedAt);
    const offered = dropped(undefined);
    const { leads, failure } = project ? await addNew(offered, project, job, services) : { leads: offered };
    const filteredOut = dropped('filteredOut');
    const unheld = [...leads, ...filteredOut];
    const funnel: Funnel = {
      found: candidates.length + duplicates + beyondTarget,
      duplicates,
      known: dropped('known').length + offered.length - leads.length,
      suppressed: dropped('suppressed').length,
      withWebsite: unheld.filter(({ website }) => website).length,
      withEmail: unheld.filter(({ emails }) => emails).length,
      ...(filteredOut.length > 0 && { filteredOut: filteredOut.length }),
      ...(beyondTarget > 0 && { beyondTarget }),
    };
    const notes = siteNotes(unheld, failure || filteredOut.length ? undefined : project);
    if (project && !failure) {
      notes.push(
        `Leads added to the project "${project}": ${leads.length}. The same call made again soon returns these rows; fresh: true searches anew.`,
      );
    }
    return {
      rows: leads.map((found) => leadRow({ found, firstSeen })),
      summary: { funnel, notes, failure, delivered: leads.length },
    };
  });
  return { parts, ...summary, next: summary.delivered ? nextCall('export_results', { jobId: job.id }) : undefined };
}

async function addNew(
  offered: Business[],
  project: string,
  job: JobContext,
  services: PipelineServices,
): Promise<{ leads: Business[]; failure?: ErrorInfo }> {
  try {
    const added = await (await services.projects()).addFound(project, job.id, offered, dayOf(job.startedAt));
    return { leads: offered.filter((_, position) => added[position]) };
  } catch (error) {
    // They have been paid for, so they are delivered all the same.
    if (error instanceof LeadlineError && error.code === 'project_full') return { leads: offered, failure: error.info };
    throw error;
  }
}
