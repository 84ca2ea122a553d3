import { LeadlineError } from '../../base/errors.js';

export const MAX_IMPORT_BYTES = 20 * 2 ** 20;
export const MAX_IMPORT_ROWS = 100_000;
export const MAX_IMPORT_COLUMNS = 1000;
/** How many non-blank rows may stand above the header. */
export const MAX_TITLE_ROWS = 30;

export function unreadable(problem: string): LeadlineError {
  return new LeadlineError('invalid_file', `${problem} Nothing was imported.`);
}

export function overLimit(limit: string): LeadlineError {
  return new LeadlineError(
    'too_large',
    `An import holds at most ${limit}, and this file has more. Split it into several. Nothing was imported.`,
  );
}

export function tooManyBytes(): LeadlineError {
  return overLimit('20 MB');
}

export function tooManyRows(): LeadlineError {
  return overLimit('100,000 rows');
}

export function tooManyColumns(): LeadlineError {
  return overLimit('1,000 columns');
}
