import type { JsonObject } from '../../base/json.js';
import type { Funnel } from '../../base/reply.js';
import type { FinishedRun, RunView } from '../../jobs/kind.js';
import { type ActorRun, readerOf } from '../../jobs/scrapes/scrape.js';
import { summarise, Tally } from '../../jobs/scrapes/tally.js';
import type { Intake, Source, SourceContext } from '../source.js';
import { actualScrape, type MapsSearch } from './searches.js';

const NEARLY_ALL = 0.8;

interface EndedSearch {
  run: FinishedRun;
  tally: Tally;
}

/** One paid run for each location, whose places are handed over while it runs. */
export async function mapsSource(search: MapsSearch, { job, heldLeads }: SourceContext): Promise<Source> {
  const { targetLeads } = search;
  const scrape = actualScrape(search, heldLeads);
  const reader = await readerOf(scrape, job.startedAt);
  const ended: EndedSearch[] = [];

  const supply = async (spec: ActorRun, index: number, intake: Intake): Promise<void> => {
    const seen: { item: JsonObject; rowCount: number }[] = [];
    const pull = async (run: RunView): Promise<void> => {
      for await (const items of job.items(run, { fields: reader.fields, offset: seen.length })) {
        const places = items.flatMap((item) => {
          const rows = reader.toRows(item);
          seen.push({ item, rowCount: rows.length });
          return rows.map((row) => ({ ...row, source: 'maps' as const }));
        });
        intake.add(places);
      }
    };
    const run = await job.run(`maps-${index}`, spec, async (going) => {
      await pull(going);
      return targetLeads && intake.hasEnough() ? 'stop' : 'continue';
    });
    await pull(run);
    // A run that serves a target is not meant to reach its limit.
    const tally = new Tally(scrape, spec, targetLeads ? 'stopped' : run.ending);
    for (const { item, rowCount } of seen) tally.add(item, rowCount);
    ended[index] = { run, tally };
  };

  return {
    isPaid: true,
    supplies: scrape.runs.map((spec, index) => (intake) => supply(spec, index, intake)),
    remarks({ delivered, funnel }) {
      if (delivered === targetLeads) return { notes: knownNotes(funnel) };
      const { notes, failure } = summarise(
        scrape,
        ended.map(({ tally }) => tally),
      );
      return {
        notes: [...knownNotes(funnel), ...notes, ...(scrape.notes ?? [])],
        failure: failure ?? (targetLeads ? ended.find(({ run }) => run.error)?.run.error : undefined),
        shortfall: shortfallOf(ended, `with ${delivered} of ${targetLeads} leads`),
      };
    },
  };
}

function shortfallOf(ended: EndedSearch[], short: string): string | undefined {
  const has = (...endings: FinishedRun['ending'][]): boolean => ended.some(({ run }) => endings.includes(run.ending));
  if (has('capped') || ended.some(({ run }) => run.error?.code === 'over_budget')) {
    return `Stopped at the budget, ${short}. Each location gets an equal part of it.`;
  }
  if (has('failed', 'refused')) return `A Maps run failed, so the job ended ${short}.`;
  if (ended.some(({ tally }) => tally.counts.some(({ found, query }) => found >= query.limit))) {
    return `Stopped at the most places allowed per query and location, ${short}. Add locations, or raise maxResults.`;
  }
  if (!has('stopped')) return undefined;
  return `Stopped at the last place that was bought, as runs were stopped once they seemed to have enough, ${short}. Add locations or queries for more.`;
}

function knownNotes({ found, duplicates, known, beyondTarget = 0 }: Funnel): string[] {
  if (!known) return [];
  return [
    `Places that the project already holds: ${known}. The Maps Actor bills for those too.`,
    ...(known >= NEARLY_ALL * (found - duplicates - beyondTarget)
      ? [
          'Nearly all were known. Other locations, such as nearby towns or single postcodes, will give more new leads for the money. Here, targetLeads goes on past the known places, and pays for them again.',
        ]
      : []),
  ];
}
