import pLimit from 'p-limit';
import { type Funnel, nextCall } from '../../base/reply.js';
import type { FinishedRun, JobContext, JobResult } from '../../jobs/kind.js';
import { readerOf } from '../../jobs/scrapes/scrape.js';
import { summarise, Tally } from '../../jobs/scrapes/tally.js';
import { actualScrape, type MapsSearch } from '../../sources/maps/searches.js';
import type { PipelineServices } from '../services.js';
import { deliver } from './delivery.js';
import { PlaceFeed } from './place-feed.js';
import { OPEN_STEPS } from './steps.js';
import { firstSights, gather, hasEnough } from './target.js';
import { type LeadSearch, Vetting } from './vetting.js';

const NEARLY_ALL = 0.8;

export async function findMapsLeads(
  search: MapsSearch & LeadSearch,
  job: JobContext,
  services: PipelineServices,
): Promise<JobResult> {
  const { project, targetLeads } = search;
  const countHeld = async (name: string): Promise<number> =>
    (await (await services.projects()).open(name)).summary.leadCount;
  const scrape = actualScrape(search, project && targetLeads ? await job.step('held', () => countHeld(project)) : 0);
  const parts = {
    job,
    reader: await readerOf(scrape, job.startedAt),
    vetting: await Vetting.start(search, job, services),
    openSteps: pLimit(OPEN_STEPS),
    mostLeads: targetLeads ?? Number.POSITIVE_INFINITY,
    isFirstSight: firstSights(),
  };
  const searches = scrape.runs.map((spec, index) => ({
    spec,
    key: `maps-${index}`,
    feed: new PlaceFeed(`maps-${index}`, parts),
  }));
  const feeds = searches.map(({ feed }) => feed);

  const ended = await Promise.all(
    searches.map(async ({ spec, key, feed }) => {
      const run = await job.run(key, spec, async (going) => {
        await feed.pull(going, 'running');
        reportProgress(job, feeds, targetLeads);
        return targetLeads && hasEnough(feed, feeds, targetLeads) ? 'stop' : 'continue';
      });
      await feed.pull(run, 'ended');
      reportProgress(job, feeds, targetLeads);
      // A run that serves a target is not meant to reach its limit.
      const tally = new Tally(scrape, spec, targetLeads ? 'stopped' : run.ending);
      for (const { item, rowCount } of feed.items) tally.add(item, rowCount);
      return { run, tally, isAtLimit: tally.counts.some(({ found, query }) => found >= query.limit) };
    }),
  );

  const { delivered, ...result } = await deliver(await gather(feeds, targetLeads), search, job, services);
  const tallied = summarise(
    scrape,
    ended.map(({ tally }) => tally),
  );
  const runFailure = targetLeads ? ended.find(({ run }) => run.error)?.run.error : undefined;
  const isMet = delivered === targetLeads;
  return {
    ...result,
    failure: result.failure ?? (isMet ? undefined : (tallied.failure ?? runFailure)),
    notes: [
      ...(targetLeads ? [targetNote(delivered, targetLeads, ended)] : []),
      ...funnelNotes(result.funnel, job.id),
      ...result.notes,
      ...(isMet ? [] : [...tallied.notes, ...(scrape.notes ?? [])]),
    ],
  };
}

function reportProgress(job: JobContext, feeds: PlaceFeed[], target: number | undefined): void {
  const places = feeds.reduce((sum, feed) => sum + feed.places.length, 0);
  const leads = feeds.reduce((sum, feed) => sum + feed.leadCount, 0);
  job.report({
    message: `Places found: ${places}. Leads so far: ${leads}`,
    done: Math.min(leads, target ?? leads),
    total: target,
  });
}

function targetNote(delivered: number, target: number, ended: { run: FinishedRun; isAtLimit: boolean }[]): string {
  if (delivered === target) return `Stopped at the target of ${target} leads.`;
  const short = `with ${delivered} of ${target} leads`;
  const has = (...endings: FinishedRun['ending'][]): boolean => ended.some(({ run }) => endings.includes(run.ending));
  if (has('cancelled')) return `Cancelled ${short}.`;
  if (has('capped') || ended.some(({ run }) => run.error?.code === 'over_budget')) {
    return `Stopped at the budget, ${short}. Each location gets an equal part of it.`;
  }
  if (has('failed', 'refused')) return `A Maps run failed, so the job ended ${short}.`;
  if (ended.some(({ isAtLimit }) => isAtLimit)) {
    return `Stopped at the most places allowed per query and location, ${short}. Add locations, or raise maxResults.`;
  }
  const where = has('stopped') ? ' that was bought, as runs were stopped once they seemed to have enough' : '';
  return `Stopped at the last place${where}, ${short}. Add locations or queries for more.`;
}

function funnelNotes({ found, duplicates, known, filteredOut = 0, beyondTarget = 0 }: Funnel, jobId: string): string[] {
  const unused = filteredOut + beyondTarget;
  return [
    known > 0 && `Places that the project already holds: ${known}. The Maps Actor bills for those too.`,
    known > 0 &&
      known >= NEARLY_ALL * (found - duplicates - beyondTarget) &&
      'Nearly all were known. Other locations, such as nearby towns or single postcodes, will give more new leads for the money. Here, targetLeads goes on past the known places, and pays for them again.',
    unused > 0 &&
      `Places that a filter dropped or the target did not need: ${unused}. They did not become known, and stay readable: ${nextCall('get_results', { jobId, raw: true })}`,
  ].filter((note) => note !== false);
}
