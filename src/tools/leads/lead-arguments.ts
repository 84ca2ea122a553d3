import { z } from 'zod';
import { nameArgument } from '../../leads/project-name.js';
import { limit } from '../scrapers/kit/inputs.js';

const off = z.boolean().default(false);

/** What every search for local businesses takes. Add `.refine(...FILTERS_AGREE)` to the whole input. */
export const leadFilters = {
  onlyWithEmail: off,
  onlyWithWebsite: off,
  onlyWithoutWebsite: off,
  includeClosed: off,
  project: nameArgument.optional(),
};

export const FILTERS_AGREE = [
  (args: { onlyWithWebsite: boolean; onlyWithoutWebsite: boolean }): boolean =>
    !(args.onlyWithWebsite && args.onlyWithoutWebsite),
  'give onlyWithWebsite or onlyWithoutWebsite, not both',
] as const;

export function crawlArguments(usualPages: number): {
  maxPagesPerSite: z.ZodDefault<z.ZodNumber>;
  includeGenericEmails: z.ZodDefault<z.ZodBoolean>;
} {
  return { maxPagesPerSite: limit(usualPages, 8), includeGenericEmails: z.boolean().default(true) };
}
