import { z } from 'zod';
import { nextCall } from '../../base/reply.js';
import { nameArgument } from '../../leads/project-name.js';
import { pageArguments, queryRows } from '../../rows/query.js';
import { defineTool } from '../tool.js';

export const listLeads = defineTool({
  name: 'list_leads',
  title: "List a project's leads",
  rowKind: 'lead',
  description: "Page, filter or count a project's leads. Free. For a file, use export_results.",
  input: z.object({ project: nameArgument, ...pageArguments }),
  effect: 'reads',
  async call(args, { services, caller }) {
    const project = await (await services.projects()).open(args.project);
    const { total, version } = project;
    const page = await queryRows(
      { ...project.shape, read: (offset) => project.rows(offset), notes: () => project.notes, total, version },
      args,
      {
        frame: { status: 'done', rowKind: 'lead', project: project.summary.name },
        replyBytes: caller.replyBytes,
        nextFor: (offset) => nextCall('list_leads', { ...args, offset }),
      },
    );
    return page.total ? page : { ...page, status: 'empty' };
  },
});
