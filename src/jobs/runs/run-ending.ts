import { priceOf } from '../../apify/pricing.js';
import type { ApifyRun } from '../../apify/runs.js';
import { redact } from '../../base/redact.js';
import { formatUsd, roundUsd } from '../../base/usd.js';
import type { FinishedRun, Quote, RunSpec } from '../kind.js';

const CAP_MESSAGE = /max\w* (total )?(charge|cost)|(spending|charge|cost) limit/i;

export interface RunFacts {
  spec: RunSpec;
  quote: Quote;
  run: ApifyRun;
  capUsd: number;
  isSettled: boolean;
  abortedBy?: 'stopped' | 'cancelled';
  itemCount?: number;
  /** The items that gave rows. Error items are taken to be free. */
  billedItems?: number;
}

type RunEnding = Pick<FinishedRun, 'ending' | 'error' | 'statusMessage' | 'costUsd'>;

/** How a run ended and what it cost. The cost lags, so until it has settled it is at least what its items imply. */
export function judgeRun(facts: RunFacts, token: string | undefined): RunEnding {
  const { spec, quote, run, capUsd, isSettled, abortedBy, itemCount, billedItems = 0 } = facts;
  const unitUsd = priceOf(run.pricingInfo, spec.actor.unitUsd, quote.tier).unitUsd ?? quote.unitUsd ?? 0;
  const impliedUsd = Math.min(capUsd, billedItems ? quote.startUsd + billedItems * unitUsd : 0);
  const reportedUsd = run.usageTotalUsd ?? undefined;
  const costUsd = roundUsd(
    isSettled && reportedUsd !== undefined ? reportedUsd : Math.max(reportedUsd ?? 0, impliedUsd),
  );
  const statusMessage = run.statusMessage ? redact(run.statusMessage, token).slice(0, 300) : undefined;
  const said = statusMessage ? ' What the Actor said is in actorMessages.' : '';
  const ended = (ending: FinishedRun['ending'], code?: string, message?: string): RunEnding => ({
    ending,
    error: code && message ? { code, message } : undefined,
    statusMessage,
    costUsd,
  });

  if (abortedBy) return ended(abortedBy);
  if (run.status === 'TIMED-OUT')
    return ended('failed', 'run_timed_out', `The run timed out before it had finished.${said}`);
  if (run.status === 'FAILED') return ended('failed', 'run_failed', `The run failed.${said}`);
  const isWhole = run.status === 'SUCCEEDED' && spec.units !== undefined && (itemCount ?? 0) >= spec.units;
  const leftUsd = roundUsd(capUsd - costUsd);
  if (!isWhole && (leftUsd <= 0 || (costUsd > 0 && leftUsd < unitUsd) || CAP_MESSAGE.test(statusMessage ?? ''))) {
    const message = `The run stopped at its spending cap of ${formatUsd(capUsd)}, so there may be more rows. The cap follows from the estimate and the job and day limits.`;
    return ended('capped', 'cap_reached', message);
  }
  if (run.status === 'ABORTED') return ended('failed', 'run_aborted', `The run was aborted outside Leadline.${said}`);
  return ended('succeeded');
}
