import { LRUCache } from 'lru-cache';
import { type ApifyApi, actorPath } from '../../apify/api.js';
import { currentPricing, type PricingInfo, priceOf } from '../../apify/pricing.js';
import { roundUsd } from '../../base/usd.js';
import type { RunSpec } from '../kind.js';

const PRICE_KEPT_MS = 3_600_000;
const FAILURE_KEPT_MS = 60_000;
const PRICE_TIMEOUT_MS = 3000;
const CAP_MARGIN = 1.2;
// A start fee is charged per GB, and Store Actors commonly default to 4 GB.
const START_FEES_IN_CAP = 4;
const SMALLEST_CAP_USD = 0.01;

export interface Quote {
  /** Undefined when the price or the number of units is unknown. */
  estimateUsd?: number;
  unitUsd?: number;
  startUsd: number;
  minCapUsd: number;
  /** The least that the run can be given: its estimate, or the Actor's minimum. */
  leastCapUsd: number;
  /** Infinity without an estimate. */
  wantedCapUsd: number;
}

/** The quote for a run that can make do with less than its whole input would cost. */
export function withinShare(quote: Quote, shareUsd: number, expectedUnits?: number): Quote {
  const wantedCapUsd = Math.min(quote.wantedCapUsd, Math.max(quote.minCapUsd, Math.floor(shareUsd * 100) / 100));
  const expectedUsd =
    expectedUnits && quote.unitUsd ? roundUsd(quote.startUsd + expectedUnits * quote.unitUsd) : wantedCapUsd;
  const estimateUsd = Math.min(quote.estimateUsd ?? wantedCapUsd, expectedUsd, wantedCapUsd);
  return { ...quote, estimateUsd, leastCapUsd: quote.minCapUsd, wantedCapUsd };
}

export class Prices {
  private readonly learntMinimums = new LRUCache<string, number>({ max: 200, ttl: PRICE_KEPT_MS });
  private readonly live = new LRUCache<string, { info?: PricingInfo }, ApifyApi>({
    max: 200,
    ttl: PRICE_KEPT_MS,
    ignoreFetchAbort: true,
    async fetchMethod(actor, _stale, { context: api, options }) {
      try {
        const request = { once: true, timeoutMs: PRICE_TIMEOUT_MS };
        const { data } = await api.send<{ data: { pricingInfos?: PricingInfo[] } }>(actorPath(actor), request);
        return { info: currentPricing(data.pricingInfos) };
      } catch {
        options.ttl = FAILURE_KEPT_MS;
        return {};
      }
    },
  });

  async quote(api: ApifyApi, { actor, units, extraUnitUsd = 0, capMargin = CAP_MARGIN }: RunSpec): Promise<Quote> {
    const info = api.token ? (await this.live.fetch(actor.id, { context: api }))?.info : undefined;
    const price = priceOf(info, actor.unitUsd);
    const baseUnitUsd = price.unitUsd ?? actor.unitUsd;
    const unitUsd = baseUnitUsd === undefined ? undefined : baseUnitUsd + extraUnitUsd;
    const startUsd = price.startUsd ?? actor.startUsd ?? 0;
    const minCapUsd = Math.max(
      price.minCapUsd ?? actor.minCapUsd ?? 0,
      this.learntMinimums.get(actor.id) ?? 0,
      SMALLEST_CAP_USD,
    );
    if (unitUsd === undefined || units === undefined) {
      return { unitUsd, startUsd, minCapUsd, leastCapUsd: minCapUsd, wantedCapUsd: Number.POSITIVE_INFINITY };
    }
    const estimateUsd = roundUsd(startUsd + units * unitUsd);
    const withMargin = Math.ceil(roundUsd((units * unitUsd * capMargin + startUsd * START_FEES_IN_CAP) * 100)) / 100;
    return {
      estimateUsd,
      unitUsd,
      startUsd,
      minCapUsd,
      leastCapUsd: Math.max(estimateUsd, minCapUsd),
      wantedCapUsd: Math.max(withMargin, minCapUsd),
    };
  }

  /** For a minimum that Apify named only when it refused a start. */
  learnMinimum(actor: string, capUsd: number): void {
    this.learntMinimums.set(actor, capUsd);
  }
}
