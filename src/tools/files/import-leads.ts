import { z } from 'zod';
import { nameArgument } from '../../leads/project-name.js';
import { defineTool } from '../tool.js';

const input = z
  .object({
    project: nameArgument.optional(),
    text: z.string().optional(),
    url: z.string().max(2048).optional().describe('A file or a shared Google Sheet'),
    path: z.string().max(4096).optional().describe('Only over stdio'),
    sheet: z.string().max(100).optional(),
    encoding: z.string().max(40).optional(),
    mapping: z.record(z.string(), z.string()).optional().describe('Corrects a guess: {"Header":"field" or "extra"}'),
    dryRun: z.boolean().optional(),
    suppress: z.boolean().optional().describe('Add to the do-not-contact list instead'),
  })
  .refine(
    ({ project, suppress, dryRun }) => project || suppress || dryRun,
    '"project" is required, unless "suppress" is true',
  )
  .refine(
    ({ text, url, path }) => [text, url, path].filter(Boolean).length <= 1,
    'Give only one of "text", "url" and "path"',
  );

export const importLeads = defineTool({
  name: 'import_leads',
  title: 'Import leads',
  description:
    "Add a CSV, TSV or XLSX list to a project, keeping every column. Don't retype a user's file: with no text, url or path, this says where to upload it.",
  input,
  effect: 'writes',
  call: async (args, { services, caller }) =>
    (await import('../../leads/import/run-import.js')).runImport(args, services, caller),
});
