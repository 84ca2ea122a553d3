import { businessOf, type Lead, shownCells } from './lead.js';

const RATING_FLOORS = [0, 3, 3.5, 4, 4.5];
const MOST_STATUSES = 30;
const LONGEST_STATUS = 100;
const COUNTS = ['leads', 'trimmed', 'withWebsite', 'withEmail', 'notEnriched', 'withCoordinates'] as const;

/** `trimmed` counts the leads that are shown without a value that is on the do-not-contact list. */
export interface Totals extends Record<(typeof COUNTS)[number], number> {
  /** Under 3, from 3, from 3.5, from 4 and from 4.5. */
  ratings: number[];
  /** Absent where the column holds free text. */
  statuses?: [status: string, count: number][];
  /** Those that any lead has. */
  fields: string[];
}

function noTotals(): Totals {
  const zeros = { leads: 0, trimmed: 0, withWebsite: 0, withEmail: 0, notEnriched: 0, withCoordinates: 0 };
  return { ...zeros, ratings: RATING_FLOORS.map(() => 0), fields: [] };
}

export function totalsOf(leads: Lead[], screen: (lead: Lead) => Lead | undefined): Totals {
  const totals = noTotals();
  const statuses = new Map<string, number>();
  const fields = new Set<string>();
  for (const held of leads) {
    const lead = screen(held);
    if (!lead) continue;
    const business = businessOf(lead);
    const { website, rating } = business;
    totals.leads++;
    if (lead !== held) totals.trimmed++;
    if (website) totals.withWebsite++;
    if (business.emails?.length) totals.withEmail++;
    if (website && !business.siteStatus) totals.notEnriched++;
    if (business.latitude !== undefined && business.longitude !== undefined) totals.withCoordinates++;
    if (rating !== undefined)
      add(
        totals.ratings,
        Math.max(
          0,
          RATING_FLOORS.findLastIndex((floor) => rating >= floor),
        ),
        1,
      );
    for (const field in business) if (!fields.has(field) && hasValue(business[field])) fields.add(field);
    const { status } = shownCells(lead);
    if (status) statuses.set(status, (statuses.get(status) ?? 0) + 1);
  }
  return { ...totals, statuses: unlessFreeText(statuses), fields: [...fields] };
}

export function sumOf(parts: Totals[]): Totals {
  const sum = noTotals();
  const statuses = new Map<string, number>();
  for (const part of parts) {
    for (const count of COUNTS) sum[count] += part[count];
    for (const [band, count] of part.ratings.entries()) add(sum.ratings, band, count);
    for (const [status, count] of part.statuses ?? []) statuses.set(status, (statuses.get(status) ?? 0) + count);
  }
  return {
    ...sum,
    statuses: parts.every((part) => part.statuses) ? unlessFreeText(statuses) : undefined,
    fields: [...new Set(parts.flatMap(({ fields }) => fields))],
  };
}

function add(counts: number[], position: number, more: number): void {
  counts[position] = (counts[position] ?? 0) + more;
}

function hasValue(value: unknown): boolean {
  return typeof value === 'object' && value ? Object.keys(value).length > 0 : value !== undefined;
}

function unlessFreeText(statuses: Map<string, number>): Totals['statuses'] {
  const counts = [...statuses];
  return counts.length > MOST_STATUSES || counts.some(([{ length }]) => length > LONGEST_STATUS) ? undefined : counts;
}
