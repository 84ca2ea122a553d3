import type { JsonObject } from '../../../base/json.js';
import type { Reply } from '../../../base/reply.js';
import { type DomChild, h } from '../dom.js';
import { host } from '../page/server.js';
import { bars, type Counts, chart } from '../view/charts.js';
import { ask } from '../view/host.js';
import { AVERAGES, histogram } from '../view/ratings.js';
import { capitalised } from '../words.js';

const STATUSES_CHARTED = 4;

export interface SavedSearch {
  name: string;
  tool: string;
  arguments?: JsonObject;
  savedAt?: string;
}

export interface ProjectTotals {
  name: string;
  leads: number;
  withWebsite: number;
  withEmail: number;
  notEnriched: number;
  columns?: string[];
  statuses?: Record<string, number>;
  ratings?: number[];
}

interface Overview extends Pick<Reply, 'status' | 'notes'> {
  project: ProjectTotals;
  searches: SavedSearch[];
}

export async function readOverview(project: string): Promise<Overview> {
  return (await ask(host, 'get_project', { project })) as unknown as Overview;
}

export function totalsCharts({ leads, withWebsite, withEmail, statuses, ratings = [] }: ProjectTotals): DomChild {
  const contacts: Counts = [
    ['Leads', leads],
    ['With website', withWebsite],
    ['With email', withEmail],
  ];
  return [
    chart('Contacts', bars('across', contacts)),
    statuses && chart('Status', bars('across', statusCounts(statuses, leads), leads)),
    ratings.some(Boolean) && chart('Ratings', h('div', { class: 'histogram' }, histogram(AVERAGES, ratings))),
  ];
}

function statusCounts(statuses: Record<string, number>, leads: number): Counts {
  const sum = (counts: Counts): number => counts.reduce((total, [, count]) => total + count, 0);
  const given = Object.entries(statuses).sort(([, a], [, b]) => b - a);
  const counts: Counts = [
    ['No status', leads - sum(given)],
    ...given.slice(0, STATUSES_CHARTED).map(([status, count]): Counts[number] => [capitalised(status), count]),
    ['Other', sum(given.slice(STATUSES_CHARTED))],
  ];
  return counts.filter(([, count]) => count > 0);
}
