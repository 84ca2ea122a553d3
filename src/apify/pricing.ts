import { apifyClock } from './clock.js';

interface ChargeEvent {
  eventPriceUsd?: number;
  eventTieredPricingUsd?: Record<string, { tieredEventPriceUsd?: number }>;
  isPrimaryEvent?: boolean;
  isOneTimeEvent?: boolean;
}

export interface PricingInfo {
  pricingModel?: string;
  startedAt?: string;
  pricePerUnitUsd?: number;
  tieredPricing?: Record<string, { tieredPricePerUnitUsd?: number }>;
  minimalMaxTotalChargeUsd?: number | null;
  isPPEPlatformUsagePaidByUser?: boolean;
  pricingPerEvent?: { actorChargeEvents?: Record<string, ChargeEvent> };
}

export interface Price {
  /** Undefined where the Actor does not bill by the unit. */
  unitUsd?: number;
  /** For each GB of the run's memory. */
  startUsd?: number;
  minCapUsd?: number;
}

/** The entry of an Actor's `pricingInfos` that is in force: later ones announce coming changes. */
export function currentPricing(infos: PricingInfo[] | undefined): PricingInfo | undefined {
  const startOf = (info: PricingInfo): number => Date.parse(info.startedAt ?? '') || 0;
  return infos
    ?.filter((info) => startOf(info) <= apifyClock.now())
    .sort((a, b) => startOf(a) - startOf(b))
    .at(-1);
}

/**
 * A tiered price is read at `tier`, or at its dearest where the account's tier is not known. Of several events the
 * unit is the primary one, else the one nearest `expectedUnitUsd`, else the dearest.
 */
export function priceOf(info: PricingInfo | undefined, expectedUnitUsd?: number, tier = ''): Price {
  const minCapUsd = info?.minimalMaxTotalChargeUsd ?? undefined;
  if (info?.pricingModel === 'PRICE_PER_DATASET_ITEM') {
    const tiers = Object.values(info.tieredPricing ?? {}).map((tier) => tier.tieredPricePerUnitUsd);
    const ownUsd = info.tieredPricing?.[tier]?.tieredPricePerUnitUsd;
    return { unitUsd: ownUsd ?? dearest([info.pricePerUnitUsd, ...tiers]), minCapUsd };
  }
  if (info?.pricingModel !== 'PAY_PER_EVENT') return { minCapUsd };
  const events = Object.entries(info.pricingPerEvent?.actorChargeEvents ?? {}).map(([name, event]) => ({
    usd:
      event.eventTieredPricingUsd?.[tier]?.tieredEventPriceUsd ??
      dearest([
        event.eventPriceUsd,
        ...Object.values(event.eventTieredPricingUsd ?? {}).map((tier) => tier.tieredEventPriceUsd),
      ]) ??
      0,
    isStart: event.isOneTimeEvent === true || /start/i.test(name),
    isPrimary: event.isPrimaryEvent === true,
  }));
  const distance = (usd: number): number => (expectedUnitUsd ? Math.abs(Math.log(usd / expectedUnitUsd)) : -usd);
  const [unit] = events
    .filter((event) => !event.isStart && event.usd > 0)
    .sort((a, b) => Number(b.isPrimary) - Number(a.isPrimary) || distance(a.usd) - distance(b.usd));
  const startUsd = events.filter((event) => event.isStart).reduce((sum, event) => sum + event.usd, 0);
  return { unitUsd: unit?.usd, startUsd, minCapUsd };
}

function dearest(prices: (number | undefined)[]): number | undefined {
  const known = prices.filter((price) => typeof price === 'number');
  return known.length ? Math.max(...known) : undefined;
}
