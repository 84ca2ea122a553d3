import { z } from 'zod';

export const engineArgument = z
  .enum(['auto', 'builtin', 'actor'])
  .default('auto')
  .describe('auto: free crawler, then a paid Actor for blocked sites if there is a token');

export type Engine = z.output<typeof engineArgument>;
