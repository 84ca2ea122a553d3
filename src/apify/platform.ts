import type { Actor as ActorClass } from 'apify';
import { LeadlineError, messageOf, OutageError } from '../base/errors.js';
import { log } from '../base/log.js';
import { once } from '../base/once.js';
import { redact } from '../base/redact.js';
import type { Row } from '../base/reply.js';
import { pause } from '../base/time.js';
import type { FeeMeter } from './fee-meter.js';

const FEE_EVENT = 'tool-call';
const DATASET_ITEM_EVENT = 'apify-default-dataset-item';

/**
 * The SDK's own client tries for most of an hour. That would hang a run on a silent API, and repeat a charge
 * after its idempotency key has expired.
 */
const PATIENCE = { maxRetries: 3, timeoutSecs: 15 };

const PUSH_ATTEMPTS = 4;
/** Longer than the 5 s by which Apify says that a dataset's count may trail. */
const PUSH_SETTLES_MS = 6000;
const COUNTED_AT_ONCE = 100_000;

type Sdk = typeof ActorClass;

export type StopEvent = 'aborting' | 'migrating';

/** This process as an Actor run. The `apify` package costs more to load than all the rest, so it loads on first use. */
export class Platform {
  private initialised = false;

  private readonly sdk = once(async (): Promise<Sdk> => {
    const { Actor, Configuration } = await import('apify');
    // After a failed start the SDK counts as initialised, though it has no prices.
    if (this.initialised)
      return Actor.getChargingManager()
        .init()
        .then(() => Actor);
    this.initialised = true;
    Configuration.getGlobalConfig().set('storageClientOptions', PATIENCE);
    // Its own handling would exit before waiting calls have answered.
    const starting = Actor.init({ gracefulShutdown: false });
    for (const event of ['aborting', 'migrating'] as const) Actor.on(event, () => this.onStop(event));
    await starting;
    return Actor;
  });

  readonly fees: FeeMeter = {
    quote: () => this.using("read this run's prices", quote),
    charge: () =>
      this.using('charge the fee', async (actor) => {
        const { priceUsd, room } = quote(actor);
        // With no room the SDK charges past the limit on purpose, and it reports an unpriced event as charged.
        if (!(priceUsd > 0 && room >= 1)) return false;
        return (await actor.charge({ eventName: FEE_EVENT })).chargedCount > 0;
      }),
  };

  constructor(private readonly onStop: (event: StopEvent) => void) {}

  /** Starts to listen for the platform's events. */
  connect(): void {
    this.sdk().catch((error) => log.warn({ reason: messageOf(error) }, 'the Apify SDK did not start'));
  }

  input(): Promise<unknown> {
    return this.using("read this run's input", (actor) => actor.getInput());
  }

  read<T>(key: string): Promise<T | null> {
    return this.using(`read ${key}`, (actor) => actor.getValue<T>(key));
  }

  write(key: string, value: unknown): Promise<void> {
    return this.using(`write ${key}`, (actor) => actor.setValue(key, value));
  }

  /** How many rows the run's dataset holds, of which `known` are certain. Its own count trails, so they are listed. */
  datasetRows(known = 0): Promise<number> {
    return this.using('count the rows of the dataset', async (actor) => {
      const dataset = actor.apifyClient.dataset(datasetIdOf(actor));
      let offset = known;
      for (;;) {
        const { items } = await dataset.listItems({ offset, limit: COUNTED_AT_ONCE, fields: ['#none'] });
        if (!items.length) return offset;
        offset += items.length;
      }
    });
  }

  /** Adds `rows` after the `held` that the dataset has. A push may land although it failed, so none is repeated blindly. */
  push(rows: Row[], held: number): Promise<void> {
    return this.using('push rows to the dataset', async (actor) => {
      // Where dataset items are priced, the SDK silently drops those that pass the run's limit.
      if (actor.getChargingManager().calculateMaxEventChargeCountWithinLimit(DATASET_ITEM_EVENT) < rows.length) {
        throw new LeadlineError(
          'over_budget',
          "This run's maximum cost has no room for the remaining rows. Raise it, and run get_results with the job's ID.",
        );
      }
      const dataset = actor.newClient({ maxRetries: 0, timeoutSecs: 60 }).dataset(datasetIdOf(actor));
      for (let attempt = 1, missing = rows; missing.length; attempt++) {
        try {
          return await dataset.pushItems(missing);
        } catch (error) {
          if (attempt === PUSH_ATTEMPTS) throw error;
          await pause(PUSH_SETTLES_MS);
          missing = rows.slice((await this.datasetRows(held)) - held);
        }
      }
    });
  }

  async sayLast(message: string): Promise<void> {
    await this.using('set the status', (actor) => actor.setStatusMessage(message, { isStatusMessageTerminal: true }));
  }

  /** Has the platform restart this run on another machine. */
  reboot(): Promise<void> {
    return this.using('restart this run', (actor) => actor.reboot());
  }

  private async using<T>(purpose: string, task: (actor: Sdk) => T | Promise<T>): Promise<T> {
    try {
      return await task(await this.sdk());
    } catch (error) {
      if (error instanceof LeadlineError) throw error;
      const reason = redact(messageOf(error), process.env.APIFY_TOKEN).replace(/\.$/, '');
      throw new OutageError(
        'apify_unavailable',
        `Leadline could not ${purpose} on Apify: ${reason}. Try again shortly.`,
      );
    }
  }
}

function datasetIdOf(actor: Sdk): string {
  return actor.config.get('defaultDatasetId');
}

function quote(actor: Sdk): { priceUsd: number; room: number } {
  const charging = actor.getChargingManager();
  return {
    priceUsd: charging.getPricingInfo().perEventPrices[FEE_EVENT] ?? 0,
    room: charging.calculateMaxEventChargeCountWithinLimit(FEE_EVENT),
  };
}
