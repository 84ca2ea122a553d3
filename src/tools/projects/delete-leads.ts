import { z } from 'zod';
import { LeadlineError } from '../../base/errors.js';
import type { Reply } from '../../base/reply.js';
import { type Lead, leadRow } from '../../leads/lead.js';
import type { Project } from '../../leads/project.js';
import { nameArgument } from '../../leads/project-name.js';
import type { Projects } from '../../leads/projects.js';
import { compileFilter, filterArguments, type SortKey } from '../../rows/filter.js';
import { defineTool } from '../tool.js';

const LEAD_FIELD =
  /^(name|category|address|phone|website|rating|reviewCount|placeId|npi|emails|socials|closed|siteStatus)$/i;
const FORGOTTEN = 'A later search reports deleted leads as new. To keep one out, use import_leads with suppress.';
const UNLISTED = 'They can be contacted again, also where a later import repeated them and was left out as unchanged.';

const input = z
  .object({
    project: nameArgument.optional(),
    ...filterArguments,
    limit: z.number().int().min(1).optional(),
    search: nameArgument.optional().describe('Delete this saved search instead'),
    suppress: z.boolean().optional().describe('From the do-not-contact list instead'),
    confirm: z.boolean().optional(),
    dryRun: z.boolean().optional(),
  })
  .refine(({ project, suppress }) => project || suppress, '"project" is required, unless "suppress" is true')
  .refine(
    ({ suppress, where, project, search }) => !suppress || (where && !project && !search),
    'the do-not-contact list belongs to no project, so suppress takes where, and no project or search',
  )
  .refine(({ sort, limit }) => !sort || limit, 'sort chooses which leads limit deletes, so it needs limit')
  .refine(({ where, match }) => where || !match, 'match needs where')
  .refine(({ search, where, limit }) => !(search && (where || limit)), 'give search or a filter, not both');

type Arguments = z.output<typeof input>;

interface List {
  leads: AsyncIterable<Lead[]>;
  /** What its leads are called. */
  noun: string;
  remove(isChosen: (lead: Lead) => boolean): Promise<number>;
  afterwards: string;
}

export const deleteLeads = defineTool({
  name: 'delete_leads',
  title: 'Delete leads or a project',
  description: 'Delete for good the leads that match where. With no filter and confirm: true, the whole project.',
  input,
  effect: 'deletes',
  async call(args, { services }) {
    const projects = await services.projects();
    if (!args.project) return deleteChosen(doNotContactList(projects), args);
    const project = await projects.open(args.project);
    if (!project.exists) return { status: 'empty', deleted: 0, notes: project.notes };
    if (args.where || args.limit) return deleteChosen(projectList(projects, project), args);
    if (!args.search) return deleteWhole(projects, project, args);
    const { name } = project.search(args.search);
    if (args.dryRun) return { status: 'estimate', notes: [`This would delete the saved search "${name}".`] };
    await projects.deleteSearch(args.project, name);
    return { status: 'done', notes: [`Deleted the saved search "${name}". Remove any schedule that runs it.`] };
  },
});

async function deleteWhole(projects: Projects, project: Project, { confirm, dryRun }: Arguments): Promise<Reply> {
  const { name, leadCount, searches } = project.summary;
  const whole = `the whole project "${name}" (leads: ${leadCount}, saved searches: ${searches.length})`;
  if (dryRun) return { status: 'estimate', total: leadCount, notes: [`This would delete ${whole}.`] };
  if (!confirm) throw unconfirmed(`With no filter this deletes ${whole}`);
  const deleted = (await projects.deleteProject(name))?.leadCount ?? 0;
  return { status: 'done', deleted, remaining: 0, notes: [`Deleted ${whole}. The do-not-contact list is kept.`] };
}

function projectList(projects: Projects, { stored, summary }: Project): List {
  const remove: List['remove'] = (isChosen) => projects.deleteLeads(summary.name, isChosen);
  return { leads: stored(0), noun: 'leads', remove, afterwards: FORGOTTEN };
}

function doNotContactList(projects: Projects): List {
  const remove: List['remove'] = (isChosen) => projects.unsuppress(isChosen);
  return { leads: projects.suppressed(), noun: 'do-not-contact entries', remove, afterwards: UNLISTED };
}

async function deleteChosen({ leads, noun, remove, afterwards }: List, args: Arguments): Promise<Reply> {
  const { matches, order, unseenFields } = compileFilter(args);
  const matching: { id: number; key: SortKey }[] = [];
  let held = 0;
  for await (const batch of leads) {
    held += batch.length;
    for (const lead of batch) {
      const row = leadRow(lead);
      if (matches(row)) matching.push({ id: lead.id, key: order?.keyOf(row) ?? [] });
    }
  }
  if (order) matching.sort((a, b) => order.compare(a.key, b.key));
  const ids = new Set(matching.slice(0, args.limit).map(({ id }) => id));

  // "emial missing" matches every lead.
  const unknown = unseenFields().filter((field) => !LEAD_FIELD.test(field));
  const doubts = unknown.length ? [`No lead has a value for: ${unknown.join(', ')}.`] : [];
  const outcome = `This would delete ${ids.size} of the ${held} ${noun}`;
  if (args.dryRun) return { status: 'estimate', total: ids.size, notes: [...doubts, `${outcome}.`] };
  if (!ids.size) return { status: 'empty', deleted: 0, remaining: held, notes: [...doubts, 'No lead matches.'] };
  if ((doubts.length || args.suppress) && !args.confirm) throw unconfirmed([...doubts, outcome].join(' '));
  const deleted = await remove((lead) => ids.has(lead.id) && matches(leadRow(lead)));
  return { status: 'done', deleted, remaining: held - deleted, notes: [afterwards] };
}

function unconfirmed(consequence: string): LeadlineError {
  return new LeadlineError(
    'confirmation_required',
    `${consequence}. Nothing was deleted. If the user wants that, call again with confirm: true.`,
  );
}
