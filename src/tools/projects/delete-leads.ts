import { z } from 'zod';
import type { Reply } from '../../base/reply.js';
import { nameArgument } from '../../leads/project-name.js';
import { filterArguments } from '../../rows/filter.js';
import { defineTool, type ToolContext } from '../tool.js';
import { idsArgument } from './update-leads.js';

const atMostOne = (...choices: unknown[]): boolean => choices.filter(Boolean).length < 2;

const input = z
  .object({
    project: nameArgument.optional(),
    ids: idsArgument,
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
  .refine(
    ({ ids, search, where, limit }) => atMostOne(ids, search, where || limit),
    'give only one of ids, search and a filter',
  );

export const deleteLeads = defineTool({
  name: 'delete_leads',
  title: 'Delete leads or a project',
  description: 'Delete for good the leads chosen by ids or where. With neither and confirm: true, the whole project.',
  input,
  effect: 'deletes',
  async call(args, context) {
    const reply = await remove(args, context);
    if (reply.status === 'done') await context.services.store.scrub();
    return reply;
  },
});

async function remove(args: z.output<typeof input>, { services }: ToolContext): Promise<Reply> {
  const [projects, deleting] = await Promise.all([services.projects(), import('../../leads/deleting.js')]);
  if (!args.project) return deleting.unsuppress(projects, args);
  const project = await projects.open(args.project);
  if (!project.exists) return { status: 'empty', deleted: 0, notes: project.notes };
  if (args.ids) return deleting.deleteById(projects, project, args.ids, args);
  if (args.where || args.limit) return deleting.deleteMatching(projects, project, args);
  if (args.search) return deleting.deleteSearch(projects, project, args.search, args);
  return (await import('../../leads/erasure.js')).eraseProject(projects, project, args);
}
