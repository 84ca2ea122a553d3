import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { FeeMeter } from '../../apify/fee-meter.js';
import { LeadlineError } from '../../base/errors.js';
import { formatUsd } from '../../base/usd.js';
import type { JobRecord } from '../record.js';
import type { Runtime } from '../runtime.js';
import { feeKey } from './settling.js';

/** The `tool-call` fee: at most once per job, and waived in any doubt. */
export class Fees {
  private readonly decided = new LRUCache<string, true>({ max: 5000 });

  constructor(
    private readonly meter: FeeMeter,
    private readonly runtime: Runtime,
  ) {}

  async priceUsd(): Promise<number> {
    return (await this.meter.quote()).priceUsd;
  }

  /** `jobsInHand` may each still earn their fee on this run. */
  async requireRoom(jobsInHand: number): Promise<void> {
    const { priceUsd, room } = await this.meter.quote();
    if (!priceUsd || room > jobsInHand) return;
    throw new LeadlineError(
      'over_budget',
      `This Leadline run's own charge limit has no room for another ${formatUsd(priceUsd)} fee, so nothing was started. Raise the run's maximum cost in Apify Console, or abort the run so that a new one starts.`,
    );
  }

  async chargeOnce(job: JobRecord): Promise<void> {
    const { outcome } = job;
    if (!outcome?.feeUsd || this.decided.has(job.id)) return;
    const { store, budget, ledger, settler, records } = this.runtime;
    const nonce = randomUUID();
    this.decided.set(job.id, true);
    const winner = await store.claim(feeKey(job.id), nonce).catch((error) => {
      this.decided.delete(job.id);
      throw error;
    });
    if (winner !== nonce) return;

    const { priceUsd, room } = await this.meter.quote();
    const isDue = room >= 1 && priceUsd > 0 && priceUsd <= outcome.feeUsd;
    // It is reserved before it is charged, so that a crash can only leave the books too high.
    const hold = isDue && (await budget.feeHoldOf(job).catch(() => undefined));
    if (hold && (await this.meter.charge())) {
      ledger.settle(hold, hold.capUsd);
      return ledger.postLater({ kind: 'close', jobId: job.id });
    }
    await settler.releaseFee(job.id);
    await records.save({ ...job, outcome: { ...outcome, feeUsd: 0 } });
  }
}
