export const TOKEN_PAGE_URL = 'https://console.apify.com/settings/integrations';

const BY_TYPE: Record<string, { code: string; remedy: string }> = {};

function refusal(code: string, types: string[], remedy: string): void {
  for (const type of types) BY_TYPE[type] = { code, remedy };
}

refusal(
  'memory_limit',
  ['actor-memory-limit-exceeded', 'memory-limit-exceeded'],
  "The account's Actor memory is used up, and a Leadline Standby run itself uses some of it. Wait for runs to end, abort some at https://console.apify.com/actors/runs, or upgrade the plan.",
);
refusal(
  'concurrency_limit',
  ['concurrent-runs-limit-exceeded'],
  'The account has as many runs going as its plan allows. Wait for some to end, or upgrade the plan.',
);
refusal(
  'no_credit',
  [
    'not-enough-usage-to-run-paid-actor',
    'platform-feature-disabled',
    'monthly-usage-limit-too-low',
    'cannot-start-actor-runs',
  ],
  'Add credit or raise the usage limit at https://console.apify.com/billing.',
);
refusal('not_rented', ['actor-is-not-rented'], 'Rent the Actor on its Apify Store page, or choose another.');
refusal(
  'not_approved',
  ['full-permission-actor-not-approved'],
  'This Actor asks for full access to the account. Approve it once in Apify Console, then call again.',
);

const BY_STATUS: Record<number, { code: string; remedy: string }> = {
  400: { code: 'invalid_input', remedy: 'Correct the input and call again.' },
  401: {
    code: 'invalid_token',
    remedy: `Check the Apify token: copy a valid one from ${TOKEN_PAGE_URL}.`,
  },
  402: { code: 'no_credit', remedy: "Check the account's credit and limits at https://console.apify.com/billing." },
  403: {
    code: 'forbidden',
    remedy:
      'The token lacks permission for this. A limited-permission run reaches only its own storages and other limited Actors; otherwise use a token with wider access.',
  },
  404: { code: 'not_found', remedy: 'Check the name or ID.' },
  429: { code: 'rate_limited', remedy: 'Apify is limiting the request rate. Wait a few seconds and try again.' },
};

const OUTAGE = {
  code: 'apify_unavailable',
  remedy: 'Apify is having trouble. Try again shortly; see https://status.apify.com.',
};

/** Leadline's code for an Apify refusal, and what the user can do about it. Status 0 stands for no answer. */
export function classifyRefusal(status: number, type?: string): { code: string; remedy: string } {
  const known = (type && Object.hasOwn(BY_TYPE, type) ? BY_TYPE[type] : undefined) ?? BY_STATUS[status];
  if (known) return known;
  return status === 0 || status >= 500
    ? OUTAGE
    : { code: 'apify_refused', remedy: 'Check the request and call again.' };
}
