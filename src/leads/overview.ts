import { nextCall, type Reply, type Row } from '../base/reply.js';
import { queryRows } from '../rows/query.js';
import { columnNames, trackedAs } from './lead.js';
import type { Project } from './project.js';
import type { Projects } from './projects.js';
import { sumOf } from './totals.js';

export async function listProjects(projects: Projects, offset: number | undefined, replyBytes: number): Promise<Reply> {
  const rows = (await projects.list()).map(({ name, leadCount, searches, updatedAt }) => ({
    name,
    leads: leadCount,
    searches: searches.length,
    updatedAt,
  }));
  async function* read(from: number): AsyncIterable<Row[]> {
    yield rows.slice(from);
  }
  const frame: Reply = rows.length
    ? { status: 'done' }
    : { status: 'empty', notes: ['There is no project yet. Name one to create it.'] };
  const nextFor = (next: number): string => nextCall('get_project', { offset: next });
  return queryRows({ read, total: rows.length }, { offset }, { frame, replyBytes, nextFor });
}

export async function describeProject(projects: Projects, asked: string, replyBytes: number): Promise<Reply> {
  const project = await projects.openCounted(asked);
  const { name, searches, createdAt, updatedAt } = project.summary;
  const { trimmed: _, fields, statuses, ...counts } = project.totals ?? sumOf([]);
  const details = {
    statuses: statuses && Object.fromEntries(statuses),
    columns: counts.leads ? columnsOf(project, fields) : [],
  };
  const replyWith = (shown: object[], shownDetails: object, ...notes: string[]): Reply => ({
    status: project.exists ? 'done' : 'empty',
    total: counts.leads,
    project: { name, ...counts, ...shownDetails, ...(project.exists && { createdAt, updatedAt }) },
    searches: shown,
    ...(project.notes.length + notes.length > 0 && { notes: [...project.notes, ...notes] }),
    ...(counts.leads > 0 && { next: nextCall('list_leads', { project: name }) }),
  });
  const fits = (reply: Reply): boolean => Buffer.byteLength(JSON.stringify(reply)) <= replyBytes;
  let reply = replyWith(searches, details);
  if (!fits(reply)) reply = replyWith(searches, {}, 'To fit the reply, columns and statuses are left out.');
  const brief = searches.map((search) => ({ name: search.name, tool: search.tool }));
  for (let shown = brief.length; shown >= 0 && !fits(reply); shown--) {
    const note = `To fit the reply, ${shown} of the ${brief.length} saved searches are shown, without their arguments.`;
    reply = replyWith(brief.slice(0, shown), {}, note);
  }
  return reply;
}

/** By the names that `fields`, `where` and `sort` take. */
function columnsOf({ sheets, columns }: Project, fields: string[]): string[] {
  const unmapped = new Set(sheets.flatMap((sheet) => sheet.extra.map((position) => columnNames(sheet)[position])));
  const own = columns.filter(({ name, isImported }) => !isImported || unmapped.has(name));
  return [...new Set(['id', ...fields, 'firstSeen', ...own.map(({ name }) => trackedAs(name) ?? `extra.${name}`)])];
}
