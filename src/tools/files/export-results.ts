import { z } from 'zod';
import { nextCall } from '../../base/reply.js';
import { FORMATS, PRESETS } from '../../leads/export/formats.js';
import { nameArgument } from '../../leads/project-name.js';
import { filterArguments, RowSelector } from '../../rows/filter.js';
import { defineTool } from '../tool.js';

const input = z
  .object({
    jobId: z.string().max(100).optional(),
    project: nameArgument.optional(),
    format: z.enum(FORMATS).default('xlsx'),
    preset: z.enum(PRESETS).optional(),
    fields: z.array(z.string().min(1).max(200)).max(1000).optional(),
    ...filterArguments,
    all: z.boolean().optional().describe("A job's left-out businesses too"),
    raw: z.boolean().optional(),
  })
  .refine(({ jobId, project }) => !jobId !== !project, 'Give either "jobId" or "project"')
  .refine(({ jobId, all, raw }) => jobId || !(all || raw), '"all" and "raw" need a "jobId"')
  .refine(({ raw, all, preset }) => !raw || !(all || preset), '"raw" cannot go with "all" or "preset"');

export const exportResults = defineTool({
  name: 'export_results',
  title: 'Export results',
  description:
    "Save a job's rows or a project's leads as a file; the link or path lasts 7 days. Importing an edited project export updates its leads.",
  input,
  effect: 'writes',
  async call(args, { services, caller }) {
    const { jobId, project = '', all, raw } = args;
    const { exportJobRows, exportProject } = await import('../../leads/export/export.js');
    const destination = { ...caller, store: services.store };
    if (!jobId) return exportProject(await services.projects(), project, args, destination);
    // A filter that cannot be read is refused before the wait.
    new RowSelector(args);
    const reply = await services.jobs.withAllRows(jobId, caller, { all, raw }, (rows, job) =>
      exportJobRows(services.projects, rows(), { ...job, jobId }, args, destination),
    );
    return reply.status === 'running' ? { ...reply, next: nextCall('export_results', args) } : reply;
  },
});
