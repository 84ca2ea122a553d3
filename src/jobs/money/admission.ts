import type { ApifyApi } from '../../apify/api.js';
import { LeadlineError } from '../../base/errors.js';
import type { Reply } from '../../base/reply.js';
import { formatUsd, sumUsd } from '../../base/usd.js';
import type { Limits } from '../caller.js';
import { type JobPlan, MAX_JOB_ROWS, type RunSpec } from '../kind.js';
import type { Runtime } from '../runtime.js';
import { asExpected, committedUsd } from './books.js';
import type { Quote } from './estimate.js';

export const TOKEN_HELP =
  'Get an Apify token at https://console.apify.com/settings/integrations, then set APIFY_TOKEN (in .env or the client\'s "env"), send it as "Authorization: Bearer", or add ?token= to the MCP URL.';
const WITHOUT_TOKEN =
  'find_leads finds businesses with their emails for free and needs no token; nor do website_contacts, web_page_markdown, saas_pricing, healthcare_provider_leads and the project tools.';

/** A call that has not yet become a job. */
export interface Proposal {
  plan: JobPlan;
  api: ApifyApi;
  limits: Limits;
  feeUsd: number;
}

/** With a token the optional runs start too, so they count towards the estimate and the budget. */
function quoteExpected(runtime: Runtime, { plan, api }: Proposal): Promise<Quote[]> {
  return quoteAll(runtime, api, api.token ? plan.runs : requiredRuns(plan));
}

function requiredRuns(plan: JobPlan): RunSpec[] {
  return plan.runs.filter((run) => !run.optional);
}

function quoteAll({ prices }: Runtime, api: ApifyApi, runs: RunSpec[]): Promise<Quote[]> {
  return Promise.all(runs.map((run) => prices.quote(api, run)));
}

export function requireWithinRowLimit(plan: JobPlan): void {
  const rows = requiredRuns(plan).reduce((sum, run) => sum + (run.units ?? 0), 0);
  if (rows <= MAX_JOB_ROWS) return;
  throw new LeadlineError(
    'too_large',
    `This call asks for ${rows} rows, and a job holds at most 20,000. Ask for fewer, or split it. Nothing was spent.`,
  );
}

export async function requireToken(runtime: Runtime, plan: JobPlan, api: ApifyApi): Promise<void> {
  const runs = requiredRuns(plan);
  if (api.token || !runs.length) return;
  const estimates = (await quoteAll(runtime, api, runs)).map((quote) => quote.estimateUsd);
  const cost = estimates.includes(undefined)
    ? 'cost what the Actor charges, within the job limit'
    : `cost about ${formatUsd(sumUsd(estimates))}`;
  throw new LeadlineError(
    'no_token',
    `This call runs ${runs[0]?.actor.id} on Apify and would ${cost}. ${TOKEN_HELP} ${WITHOUT_TOKEN}`,
  );
}

export async function budgetRefusal(runtime: Runtime, proposal: Proposal): Promise<LeadlineError | undefined> {
  const { api, limits, feeUsd } = proposal;
  return runtime.budget.refusal(api, await quoteExpected(runtime, proposal), feeUsd, limits);
}

export async function estimateReply(runtime: Runtime, proposal: Proposal): Promise<Reply> {
  const { plan, api, limits, feeUsd } = proposal;
  const [quotes, books] = await Promise.all([quoteExpected(runtime, proposal), runtime.ledger.view(0)]);
  const preview = await plan.preview?.();
  const refusal = await budgetRefusal(runtime, proposal);
  const estimates = quotes.map((quote) => quote.estimateUsd);
  const isKnown = !estimates.includes(undefined);
  const ceilingUsd = Math.max(0, sumUsd([limits.jobUsd, -feeUsd]));
  const notes = [
    'Nothing was started or spent.',
    ...(isKnown
      ? []
      : [
          'No estimate is possible for this Actor and input. scraperUsd is the cap that the run would get: the most that it could cost.',
        ]),
    ...(preview?.notes ?? []),
    ...(plan.estimateNotes ?? []),
    ...(refusal ? [`It would be refused. ${refusal.message}`] : []),
    ...(!api.token && requiredRuns(plan).length ? [`Running it needs a token. ${TOKEN_HELP}`] : []),
  ];
  const scraperUsd = isKnown ? sumUsd(estimates) : ceilingUsd;
  return {
    status: 'estimate',
    ...preview?.fields,
    cost: { scraperUsd, feeUsd, dayUsd: committedUsd(books, asExpected), dayLimitUsd: limits.dayUsd },
    notes,
  };
}
