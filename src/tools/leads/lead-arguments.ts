import { z } from 'zod';
import { nameArgument } from '../../leads/project-name.js';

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
