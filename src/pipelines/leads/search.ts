import { setMaxListeners } from 'node:events';
import { type Funnel, nextCall } from '../../base/reply.js';
import type { JobContext, JobResult } from '../../jobs/kind.js';
import type { Source, SourceContext } from '../../sources/source.js';
import { BatchReader } from '../batches.js';
import type { PipelineServices } from '../services.js';
import { SITES_AT_ONCE } from './contact-finder.js';
import { deliver, type Findings, storeLeftOut } from './delivery.js';
import { Feed } from './feed.js';
import { Selection } from './selection.js';
import { LeadTarget } from './target.js';
import { type LeadSearch, Vetting } from './vetting.js';

/** Beyond those that the project holds. It bounds the time and memory of a search whose filters pass next to nothing. */
const MOST_FOUND = 100_000;

/** The one way from businesses to leads: find, merge, drop the closed, known and suppressed, read sites, filter, deliver. */
export async function findLeads(
  search: LeadSearch,
  openSource: (context: SourceContext) => Promise<Source>,
  job: JobContext,
  services: PipelineServices,
): Promise<JobResult> {
  const { project, targetLeads } = search;
  const countHeld = async (name: string): Promise<number> =>
    (await (await services.projects()).open(name)).summary.leadCount;
  const heldLeads = project ? await job.step('held', () => countHeld(project)) : 0;
  const satisfied = new AbortController();
  const unneeded = AbortSignal.any([job.cancelled, satisfied.signal]);
  setMaxListeners(0, unneeded);
  const vetting = await Vetting.start(search, services, unneeded);
  const source = await openSource({ job, heldLeads, isRuledOut: (business) => !!vetting.screen(business).ruledOut });

  const failed = new AbortController();
  const target = new LeadTarget(search, job);
  const reader = new BatchReader(job, SITES_AT_ONCE);
  const parts = {
    job,
    isPaid: source.isPaid,
    target,
    vetting,
    reader,
    satisfied: satisfied.signal,
    failed: failed.signal,
  };
  const feeds = source.supplies.map((_, index) => new Feed(`found-${index}`, parts));
  target.locations.push(...feeds);
  const selection = new Selection(feeds, search, job);
  const select = async (): Promise<boolean> => {
    const isWhole = await selection.make(heldLeads + MOST_FOUND);
    satisfied.abort();
    target.changed();
    return isWhole;
  };
  const filled = source.supplies.map((supply, index) => feeds[index]?.fillFrom(supply));
  const [isWhole] = await Promise.all([select(), ...filled]).catch((error) => {
    failed.abort(error);
    target.changed();
    throw error;
  });

  const unjudged = feeds.map(({ arrived }, index) => arrived.slice(selection.verdicts[index]?.length));
  const findings: Findings = {
    verdicts: selection.verdicts.flat(),
    surplus: source.isPaid ? unjudged.flat().filter((business) => business !== undefined) : [],
  };
  const { delivered, overtaken = [], ...result } = await deliver(findings, search, job, services);
  const remarks = source.remarks({ delivered, funnel: result.funnel });
  const short = `with ${delivered} of ${targetLeads} leads`;
  const targetNote = (): string => {
    if (delivered === targetLeads) return `Stopped at the target of ${targetLeads} leads.`;
    if (job.cancelled.aborted) return `Cancelled ${short}.`;
    if (!isWhole)
      return `Stopped after ${MOST_FOUND.toLocaleString('en')} places, ${short}. Loosen the filters, or search smaller areas.`;
    if (overtaken.length) return `Ended ${short}, as another job added some of them to the project first.`;
    return remarks.shortfall ?? `Stopped at the last place, ${short}. Add locations or queries for more.`;
  };
  return {
    ...result,
    leftOut: await storeLeftOut(findings, overtaken, job),
    failure: result.failure ?? remarks.failure,
    notes: [
      ...(targetLeads ? [targetNote()] : []),
      ...remarks.notes,
      ...result.notes,
      ...unusedNotes(result.funnel, job.id),
    ],
    next: delivered ? nextCall('export_results', { jobId: job.id }) : undefined,
  };
}

function unusedNotes({ closed = 0, filteredOut = 0, unread = 0, beyondTarget = 0 }: Funnel, jobId: string): string[] {
  const unused = closed + filteredOut + unread + beyondTarget;
  const exportAll = nextCall('export_results', { jobId, all: true });
  return unused
    ? [
        `Places that were closed, filtered out, unread or not needed: ${unused}. For them too, each with the reason: ${exportAll}`,
      ]
    : [];
}
