import { z } from 'zod';
import { engineArgument } from './engine.js';

export const contactArguments = z.object({
  domains: z.array(z.string()).min(1).describe('Domains, URLs or a pasted list; up to 5,000'),
  maxPagesPerDomain: z.number().int().min(1).max(20).default(4),
  includeGenericEmails: z.boolean().default(true),
  detectTechStack: z.boolean().default(false),
  engine: engineArgument,
});

export type ContactRequest = z.output<typeof contactArguments>;
