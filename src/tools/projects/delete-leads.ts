import { z } from 'zod';
import type { Reply } from '../../base/reply.js';
import type { Holdings } from '../../leads/erasure.js';
import { nameArgument } from '../../leads/project-name.js';
import type { Projects } from '../../leads/projects.js';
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
    jobId: z.string().max(100).optional().describe('Delete this job and its purchases instead'),
    person: z
      .array(z.string().max(320))
      .max(20)
      .optional()
      .describe('Emails and phones of one person to erase everywhere'),
    confirm: z.boolean().optional(),
    dryRun: z.boolean().optional(),
  })
  .refine(({ project, suppress, jobId, person }) => project || suppress || jobId || person, '"project" is required')
  .refine(
    ({ project, suppress, jobId, person }) => atMostOne(project, suppress, jobId, person),
    'give only one of project, suppress, jobId and person',
  )
  .refine(({ suppress, where }) => !suppress || where, 'suppress takes where')
  .refine(
    ({ project, suppress, ids, search, where, limit }) =>
      project || !(ids?.length || search || (!suppress && (where || limit))),
    'ids, search and a filter choose within a project',
  )
  .refine(({ sort, limit }) => !sort || limit, 'sort chooses which leads limit deletes, so it needs limit')
  .refine(({ where, match }) => where || !match, 'match needs where')
  .refine(
    ({ ids, search, where, limit }) => atMostOne(ids?.length, search, where || limit),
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
    if (reply.status === 'done' || args.confirm) await context.services.store.scrub();
    return reply;
  },
});

async function remove(args: z.output<typeof input>, context: ToolContext): Promise<Reply> {
  const [projects, deleting] = await Promise.all([context.services.projects(), import('../../leads/deleting.js')]);
  const erasure = () => import('../../leads/erasure.js');
  const holdings = holdingsOf(projects, context);
  if (args.person) return (await erasure()).erasePerson(holdings, args.person, args);
  if (args.jobId) return (await erasure()).eraseJob(holdings, args.jobId, args);
  if (!args.project) return deleting.unsuppress(projects, args);
  const project = await projects.open(args.project);
  if (!(args.ids || args.where || args.limit || args.search))
    return (await erasure()).eraseProject(holdings, project, args);
  if (!project.exists) return { status: 'empty', deleted: 0, notes: project.notes };
  if (args.search) return deleting.deleteSearch(projects, project, args.search, args);
  if (args.where || args.limit) return deleting.deleteMatching(projects, project, args);
  return deleting.deleteById(projects, project, args.ids ?? [], args);
}

function holdingsOf(projects: Projects, { services: { store, dataDir, jobs }, caller }: ToolContext): Holdings {
  return {
    projects,
    store,
    dataDir,
    eraseProjectJobs: (project) => jobs.upkeep.eraseProjectJobs(project, caller),
    eraseJob: (jobId) => jobs.upkeep.eraseJob(jobId, caller),
    rewriteJobs: (erase) => jobs.upkeep.rewriteStored(erase, caller),
  };
}
