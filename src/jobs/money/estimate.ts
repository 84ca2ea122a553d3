import { LRUCache } from 'lru-cache';
import { type ApifyApi, actorPath } from '../../apify/api.js';
import { apifyClock } from '../../apify/clock.js';
import { currentPricing, type PricingInfo, priceOf } from '../../apify/pricing.js';
import { HOUR_MS } from '../../base/time.js';
import { roundUsd } from '../../base/usd.js';
import type { Quote, RunSpec } from '../kind.js';

const PRICE_KEPT_MS = HOUR_MS;
const FAILURE_KEPT_MS = 60_000;
const PRICE_TIMEOUT_MS = 3000;
const CAP_MARGIN = 1.2;
/** What Store Actors commonly default to. */
const USUAL_MEMORY_GB = 4;
/** Compute on the dearest plan is $0.30, and the rest allows for storage and traffic. */
const GB_HOUR_USD = 0.4;
const SMALLEST_CAP_USD = 0.01;

/** The quote for a run that can make do with less than its whole input would cost. */
export function withinShare(quote: Quote, shareUsd: number, expectedUnits?: number): Quote {
  const wantedCapUsd = Math.min(quote.wantedCapUsd, Math.max(quote.minCapUsd, roundUsd(shareUsd)));
  const expectedUsd =
    expectedUnits && quote.unitUsd ? roundUsd(quote.startUsd + expectedUnits * quote.unitUsd) : wantedCapUsd;
  const estimateUsd = Math.min(quote.estimateUsd ?? wantedCapUsd, expectedUsd, wantedCapUsd);
  return { ...quote, estimateUsd, leastCapUsd: quote.minCapUsd, wantedCapUsd };
}

interface ActorTerms {
  pricingInfos?: PricingInfo[];
  defaultRunOptions?: { memoryMbytes?: number };
}

export class Prices {
  private readonly learntMinimums = new LRUCache<string, number>({ max: 200, ttl: PRICE_KEPT_MS });
  private readonly live = new LRUCache<string, { info?: PricingInfo; memoryGb?: number }, ApifyApi>({
    max: 200,
    ttl: PRICE_KEPT_MS,
    ignoreFetchAbort: true,
    async fetchMethod(actor, _stale, { context: api, options }) {
      try {
        const request = { once: true, timeoutMs: PRICE_TIMEOUT_MS };
        const { data } = await api.send<{ data: ActorTerms }>(actorPath(actor), request);
        const memoryMbytes = data.defaultRunOptions?.memoryMbytes;
        return { info: currentPricing(data.pricingInfos), memoryGb: memoryMbytes && memoryMbytes / 1024 };
      } catch {
        options.ttl = FAILURE_KEPT_MS;
        return {};
      }
    },
  });

  constructor(private readonly tier?: string) {}

  async quote(api: ApifyApi, { actor, units, timeoutSecs, capMargin = CAP_MARGIN }: RunSpec): Promise<Quote> {
    // The answer also tells Apify's time, which every decision about money needs.
    const options = { context: api, forceRefresh: !apifyClock.isKnown };
    const { info, memoryGb } = (api.token && (await this.live.fetch(actor.id, options))) || {};
    const { tier } = this;
    const price = priceOf(info, actor.unitUsd, tier);
    const unitUsd = price.unitUsd ?? actor.unitUsd;
    const startUsd = roundUsd((price.startUsd ?? actor.startUsd ?? 0) * Math.max(1, memoryGb ?? 1));
    const minCapUsd = Math.max(
      price.minCapUsd ?? actor.minCapUsd ?? 0,
      this.learntMinimums.get(actor.id) ?? 0,
      SMALLEST_CAP_USD,
    );
    if (unitUsd === undefined || units === undefined) {
      return { tier, unitUsd, startUsd, minCapUsd, leastCapUsd: minCapUsd, wantedCapUsd: Number.POSITIVE_INFINITY };
    }
    const estimateUsd = roundUsd(startUsd + units * unitUsd);
    const billsUsage = info?.isPPEPlatformUsagePaidByUser === true;
    const usageUsd = billsUsage ? ((memoryGb ?? USUAL_MEMORY_GB) * timeoutSecs * GB_HOUR_USD) / 3600 : 0;
    const withMargin = units * unitUsd * capMargin + startUsd * (memoryGb ? 1 : USUAL_MEMORY_GB) + usageUsd;
    // Half a unit more keeps Apify from ending a run that has only just reached its own limit.
    const capUsd = capMargin === 1 ? roundUsd(withMargin + unitUsd / 2) : Math.ceil(roundUsd(withMargin * 100)) / 100;
    return {
      estimateUsd,
      unitUsd,
      startUsd,
      minCapUsd,
      leastCapUsd: Math.max(estimateUsd, minCapUsd),
      wantedCapUsd: Math.max(capUsd, minCapUsd),
      billsUsage,
      tier,
    };
  }

  /** For a minimum that Apify named only when it refused a start. */
  learnMinimum(actor: string, capUsd: number): void {
    this.learntMinimums.set(actor, capUsd);
  }
}
