import { z } from 'zod';
import { nextCall, type Reply } from '../../base/reply.js';
import { businessOf } from '../../leads/lead.js';
import type { Project, ProjectSummary } from '../../leads/project.js';
import { nameArgument } from '../../leads/project-name.js';
import { queryRows } from '../../rows/query.js';
import { defineTool } from '../tool.js';

export const getProject = defineTool({
  name: 'get_project',
  title: 'Show a project',
  description: "A project's lead counts and saved searches. Without project, the list of projects.",
  input: z
    .object({ project: nameArgument.optional(), offset: z.number().int().min(0).optional() })
    .refine(
      ({ project, offset }) => !(project && offset),
      'offset pages the list of projects; for leads use list_leads',
    ),
  effect: 'reads',
  async call({ project, offset }, { services, caller: { replyBytes } }) {
    const projects = await services.projects();
    if (project) return describe(await projects.open(project), replyBytes);
    return listProjects(await projects.list(), offset, replyBytes);
  },
});

function listProjects(summaries: ProjectSummary[], offset: number | undefined, replyBytes: number): Promise<Reply> {
  const rows = summaries.map(({ name, leadCount, searches, updatedAt }) => ({
    name,
    leads: leadCount,
    searches: searches.length,
    updatedAt,
  }));
  async function* read(from: number): AsyncIterable<typeof rows> {
    yield rows.slice(from);
  }
  const frame: Reply = rows.length
    ? { status: 'done' }
    : { status: 'empty', notes: ['There is no project yet. Name one to create it.'] };
  const nextFor = (next: number): string => nextCall('get_project', { offset: next });
  return queryRows({ read, total: rows.length }, { offset }, { frame, replyBytes, nextFor });
}

async function describe(project: Project, replyBytes: number): Promise<Reply> {
  const { name, searches, createdAt, updatedAt } = project.summary;
  const counts = { leads: 0, withWebsite: 0, withEmail: 0, notEnriched: 0 };
  for await (const batch of project.leads()) {
    for (const { website, emails, siteStatus } of batch.map(businessOf)) {
      counts.leads++;
      if (website) counts.withWebsite++;
      if (emails?.length) counts.withEmail++;
      if (website && !siteStatus) counts.notEnriched++;
    }
  }
  const replyWith = (shown: object[], ...notes: string[]): Reply => ({
    status: project.exists ? 'done' : 'empty',
    total: counts.leads,
    project: { name, ...counts, ...(project.exists && { createdAt, updatedAt }) },
    searches: shown,
    ...(project.notes.length + notes.length > 0 && { notes: [...project.notes, ...notes] }),
    ...(counts.leads > 0 && { next: nextCall('list_leads', { project: name }) }),
  });
  let reply = replyWith(searches);
  const brief = searches.map((search) => ({ name: search.name, tool: search.tool }));
  for (let shown = brief.length; shown >= 0 && Buffer.byteLength(JSON.stringify(reply)) > replyBytes; shown--) {
    const note = `To fit the reply, ${shown} of the ${brief.length} saved searches are shown, without their arguments.`;
    reply = replyWith(brief.slice(0, shown), note);
  }
  return reply;
}
