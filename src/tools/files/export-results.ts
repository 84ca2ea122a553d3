import { z } from 'zod';
import { FORMATS } from '../../leads/export/formats.js';
import { nameArgument } from '../../leads/project-name.js';
import { filterArguments } from '../../rows/filter.js';
import { defineTool } from '../tool.js';

export const exportResults = defineTool({
  name: 'export_results',
  title: 'Export results',
  description:
    "Save all rows of a job, or a project's leads, as a file. Gives a link or path that lasts 7 days. Imported columns are kept.",
  input: z
    .object({
      jobId: z.string().max(100).optional(),
      project: nameArgument.optional(),
      format: z.enum(FORMATS).default('xlsx'),
      ...filterArguments,
    })
    .refine(({ jobId, project }) => !jobId !== !project, 'Give either "jobId" or "project"'),
  effect: 'writes',
  call: async (args, context) => (await import('./run-export.js')).runExport(args, context),
});
