import { z } from 'zod';
import { pageArguments } from '../../rows/query.js';
import { defineTool } from '../tool.js';

export const getResults = defineTool({
  name: 'get_results',
  title: 'Get results',
  description:
    "Wait for a job, then read its rows. Filter and pick fields to read less. raw gives the Actor's own rows.",
  effect: 'reads',
  input: z.object({ jobId: z.string(), ...pageArguments, raw: z.boolean().optional() }),
  call: ({ jobId, ...query }, { services, caller }) => services.jobs.page(jobId, query, caller),
});
