import type { JsonObject } from '../../base/json.js';

export const ERROR_FIELDS = ['error', 'errorCode', '#error', 'message'];

const NOTHING_FOUND = 'nothing was found';

// Our own wording: an Actor's sentence may quote the scraped page, and scraped text never enters a note.
const ANSWERS = new Map(
  Object.entries({
    no_search_results: NOTHING_FOUND,
    no_results_found: NOTHING_FOUND,
    no_results: NOTHING_FOUND,
    found_no_results: NOTHING_FOUND,
    no_reviews: 'it has no reviews',
    not_found: 'it was not found',
    product_not_found: 'the product was not found',
    invalid_url: 'the address is not valid',
    shortened_url_invalid: 'the short link is not valid',
    invalid_input: 'the input is not valid',
    channel_does_not_exist: 'the channel does not exist',
    video_unavailable: 'the video is unavailable',
    age_restricted: 'the video is age-restricted',
    date_filter_too_strict: 'no video is recent enough',
    profile_private: 'the profile is private',
    profile_empty: 'the profile has no posts',
    post_not_found_or_private: 'the post is missing or private',
    post_sensitive: 'the post is marked as sensitive',
  }),
);

export interface ItemError {
  reason: string;
  /** False where the error is the site's answer, which asking again would not change. */
  isFailure: boolean;
}

/** A run that succeeds can still hold items that only report an error, each Actor in its own style. */
export function errorOf(item: JsonObject): ItemError | undefined {
  if (item['#error'] === true) return { reason: 'the page was blocked or failed to load', isFailure: true };
  if (item.message === 'Company not found') return { reason: 'the company was not found', isFailure: false };
  const reported = item.errorCode || item.error;
  if (!reported) return undefined;
  const code = typeof reported === 'string' && /^([a-z_]{1,40}|[A-Z_]{1,40})$/.test(reported) ? reported : undefined;
  const answer = code && ANSWERS.get(code.toLowerCase());
  if (answer) return { reason: `${answer} (${code})`, isFailure: false };
  return { reason: `the Actor reported ${code ? `the error ${code}` : 'an error'}`, isFailure: true };
}
