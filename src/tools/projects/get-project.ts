import { z } from 'zod';
import { nameArgument } from '../../leads/project-name.js';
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
    const [projects, overview] = await Promise.all([services.projects(), import('../../leads/overview.js')]);
    return project
      ? overview.describeProject(projects, project, replyBytes)
      : overview.listProjects(projects, offset, replyBytes);
  },
});
