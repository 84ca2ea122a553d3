import { z } from 'zod';
import { limit } from '../scrapers/kit/inputs.js';

export function crawlArguments(usualPages: number): {
  maxPagesPerSite: z.ZodDefault<z.ZodNumber>;
  includeGenericEmails: z.ZodDefault<z.ZodBoolean>;
} {
  return { maxPagesPerSite: limit(usualPages, 8), includeGenericEmails: z.boolean().default(true) };
}
