import type { ErrorInfo } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { FinishedRun } from '../kind.js';
import { errorOf } from './error-items.js';
import { type ActorRun, listed, type Query, quoted, type Scrape } from './scrape.js';

interface Count {
  query: Query;
  found: number;
  error?: string;
}

type Reading = Pick<Scrape, 'queryKey' | 'counts' | 'filter' | 'whyShort'>;

function normalised(key: unknown): string {
  return String(key).trim().toLowerCase();
}

/** Counts one run's items by the query that they answer. */
export class Tally {
  readonly counts: Count[];
  readonly unplacedErrors = new Set<string>();
  readonly failures = new Set<string>();
  unplaced = 0;
  withoutRow = 0;
  private readonly byKey: Map<string, Count>;

  constructor(
    private readonly reading: Reading,
    run: ActorRun,
    readonly ending: FinishedRun['ending'],
  ) {
    this.counts = run.queries.map((query) => ({ query, found: 0 }));
    this.byKey = new Map(this.counts.map((count) => [normalised(count.query.key ?? count.query.label), count]));
  }

  add(item: JsonObject, rowCount: number): void {
    const count = this.countFor(item);
    const error = errorOf(item);
    if (error) {
      if (count) count.error = error.reason;
      else this.unplacedErrors.add(error.reason);
      if (error.isFailure) this.failures.add(error.reason);
      return;
    }
    const found = (this.reading.counts?.(item, rowCount) ?? true) ? 1 : 0;
    if (found && !rowCount) this.withoutRow++;
    if (count) count.found += found;
    else this.unplaced += found;
  }

  private countFor(item: JsonObject): Count | undefined {
    if (this.counts.length === 1) return this.counts[0];
    for (const key of [this.reading.queryKey?.read(item)].flat()) {
      const count = key === undefined ? undefined : this.byKey.get(normalised(key));
      if (count) return count;
    }
    return undefined;
  }
}

/** Says which queries gave nothing or less than was asked, and why. */
export function summarise(reading: Reading, tallies: Tally[]): { notes: string[]; failure?: ErrorInfo } {
  const notes = [...errorNotes(tallies), ...shortfallNotes(tallies, reading.whyShort)];
  const withoutRow = tallies.reduce((sum, tally) => sum + tally.withoutRow, 0);
  if (withoutRow) {
    notes.push(
      reading.filter
        ? `Left out ${withoutRow} fetched rows that do not match ${reading.filter.argument}. The Actor cannot filter by it, so they count towards the limit and the cost.`
        : `${withoutRow} items had none of the expected fields. The dataset holds them as the Actor gave them.`,
    );
  }
  const failures = [...new Set(tallies.flatMap((tally) => [...tally.failures]))];
  if (!failures.length) return { notes };
  const message = `Some of what was asked for is missing: ${listed(failures)}. Call again for those queries.`;
  return { notes, failure: { code: 'scrape_failed', message } };
}

function errorNotes(tallies: Tally[]): string[] {
  const labelsByReason = new Map<string, string[]>();
  for (const { error, query } of tallies.flatMap((tally) => tally.counts)) {
    if (!error) continue;
    const labels = labelsByReason.get(error) ?? [];
    labels.push(quoted(query.label));
    labelsByReason.set(error, labels);
  }
  const unplaced = [...new Set(tallies.flatMap((tally) => [...tally.unplacedErrors]))];
  return [
    ...[...labelsByReason].map(([reason, labels]) => `For ${listed(labels)}: ${reason}.`),
    ...(unplaced.length ? [`For at least one query: ${listed(unplaced)}.`] : []),
  ];
}

function shortfallNotes(tallies: Tally[], whyShort: string | undefined): string[] {
  const empty: string[] = [];
  const short: string[] = [];
  const unreached: string[] = [];
  for (const { counts, unplaced, ending } of tallies) {
    const found = counts.reduce((sum, count) => sum + count.found, unplaced);
    const unexplained = counts.filter((count) => !count.error);
    const none = unexplained.filter((count) => !count.found).map(({ query }) => quoted(query.label));
    if (ending !== 'succeeded') {
      if (found && !unplaced) unreached.push(...none);
    } else if (unplaced) {
      // Items that name no query could belong to any, so only the sum is known.
      const asked = unexplained.reduce((sum, count) => sum + count.query.limit, 0);
      const labels = listed(unexplained.map(({ query }) => quoted(query.label)));
      if (found < asked) short.push(`${labels} (${found} of ${asked} in all)`);
    } else {
      empty.push(...none);
      for (const { found, query } of unexplained) {
        if (found && found < query.limit) short.push(`${quoted(query.label)} (${found} of ${query.limit})`);
      }
    }
  }
  return [
    empty.length > 0 && `No results for ${listed(empty)}.`,
    short.length > 0 && `Fewer than asked, as the Actor found no more: ${listed(short)}.`,
    empty.length + short.length > 0 && whyShort,
    unreached.length > 0 && `The run ended with no rows yet for ${listed(unreached)}.`,
  ].filter((note) => typeof note === 'string');
}
