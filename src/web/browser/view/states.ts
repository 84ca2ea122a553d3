import type { Reply, Status } from '../../../base/reply.js';
import { type DomChild, h, list, notice } from '../dom.js';
import { plainError, plainNotes } from '../plain-words.js';
import { counted } from '../words.js';
import { bar } from './charts.js';
import type { Host } from './host.js';
import type { RowView } from './kinds.js';
import { countRows, type Rows } from './rows.js';

type Look = [badge: string, tone: string, heading: string];

/** Each state's badge, its tone, and the heading when there are no rows to count. */
export const STATES: Record<Status, Look> = {
  running: ['Running', 'live', 'Working on it'],
  done: ['Done', 'good', 'Results'],
  empty: ['Empty', '', 'Nothing found'],
  partial: ['Partial', 'warn', 'Results'],
  failed: ['Failed', 'bad', 'That did not work'],
  cancelled: ['Cancelled', '', 'Stopped before any rows'],
  estimate: ['Estimate', '', 'Nothing spent yet'],
};

const SHORT_OF_TARGET = /with [\d,]+ of [\d,]+ leads/;
const NO_TOKEN =
  'This needs an Apify token, and the server has none. Searching open data and reading websites work without one.';
const REUSED = 'The same search was made a short while ago. These are its results, and nothing was paid again.';
const AFTER_FAILURE = 'Try again, or ask for less at a time.';

export function lookOf({ status, cancelling, funnel }: Reply): Look {
  if (status === 'running' && cancelling) return ['Cancelling', 'warn', 'Stopping'];
  return status === 'empty' && funnel?.known ? ['Empty', '', 'Nothing new'] : STATES[status];
}

export function progressOf({ progress, jobId, cancelling }: Reply): DomChild {
  const unreported = jobId ? 'Gathering rows. They appear here when the job ends.' : 'Starting…';
  const { message = unreported, done = 0, total } = progress ?? {};
  const pending = 'The cancel is pending. The job may spend until its run has stopped, and the rows bought are kept.';
  return [
    h('p', {}, cancelling ? pending : message),
    total && done ? bar(done / total) : h('span', { class: 'bar endless' }, h('span')),
  ];
}

/** What a reply has to say besides its rows: what must be seen, and the notes that can be folded away. */
export function remarksOf(reply: Reply): [open: DomChild, folded?: DomChild] {
  const { status, error, total, jobId, funnel, cancelling, reused } = reply;
  const said = [reply.actorMessages ?? []].flat().map((message) => `The scraper said: “${message}”`);
  const notes = [...plainNotes(reply.notes), ...said];
  const folded =
    notes.length > 0 && h('details', { class: 'folded' }, h('summary', {}, counted(notes.length, 'note')), list(notes));
  if (error) {
    const cause = error.code === 'no_token' ? NO_TOKEN : plainError(error.message);
    return [notice('bad', h('p', {}, cause), list(notes), jobId && reply.cost && h('p', {}, AFTER_FAILURE))];
  }
  if (status === 'partial') {
    const missing = h('b', {}, 'Some rows are missing. These are all that the job gathered.');
    return [notice('warn', missing, list(notes), h('p', {}, AFTER_FAILURE))];
  }
  if (status === 'empty' && jobId) {
    // The funnel says where the places went. Without any, the notes say how the words were understood.
    if (!funnel?.found) return [notice('plain', h('b', {}, 'Try broader words or a wider area.'), list(notes))];
    const advice = funnel.filteredOut ? 'fewer filters' : 'other kinds of business';
    return [notice('plain', h('b', {}, `Try a wider area, or ${advice}.`)), folded];
  }
  if (!notes.length || cancelling) return [undefined];
  if (status !== 'done' || !total) return [notice('plain', list(notes))];
  const caveat = reused ? REUSED : notes.find((note) => SHORT_OF_TARGET.test(note));
  return [caveat && notice('plain', caveat), folded];
}

/** What the rows are, and how many: "4 plans, 2 pages not read". It asks the server only if it must. */
export async function headingOf(host: Host, rows: Rows, { nouns, others = [] }: RowView): Promise<string> {
  const [one, many = `${one}s`] = nouns;
  if (rows.filter.where) {
    return others.length
      ? counted(rows.total, 'matching row')
      : counted(rows.total, `matching ${one}`, `matching ${many}`);
  }
  try {
    const counts = await Promise.all(
      others.map(({ where, holds }) =>
        rows.isEverything ? rows.loaded.filter(holds).length : countRows(host, rows.owner, where),
      ),
    );
    const own = counts.reduce((left, count) => left - count, rows.total);
    const apart = others.flatMap((other, index) => (counts[index] ? counted(counts[index], ...other.nouns) : []));
    return [...(own || !apart.length ? [counted(own, one, many)] : []), ...apart].join(', ');
  } catch {
    return counted(rows.total, 'row');
  }
}
