import { pause } from '../../base/time.js';

/**
 * How many runs this process has going. The account's memory and concurrency limits cannot be read with a limited
 * token, so the ceiling is learnt from Apify's refusals, and forgotten when nothing is running.
 */
export class RunSlots {
  private taken = 0;
  private ceiling = Number.POSITIVE_INFINITY;
  private readonly queue = new Set<AbortController>();

  /** Waits for a free slot, unless `signal` aborts. Either way a slot is taken. */
  async take(signal: AbortSignal): Promise<void> {
    while (this.taken >= this.ceiling && !signal.aborted) {
      const turn = new AbortController();
      this.queue.add(turn);
      await pause(Number.POSITIVE_INFINITY, AbortSignal.any([signal, turn.signal]));
      this.queue.delete(turn);
    }
    this.takeAtOnce();
  }

  takeAtOnce(): void {
    this.taken++;
  }

  release(): void {
    if (--this.taken === 0 && this.queue.size === 0) this.ceiling = Number.POSITIVE_INFINITY;
    for (const turn of this.queue) turn.abort();
  }

  /** Called by a slot's holder when the account is full. True if another run's end will make room. */
  learnCeiling(): boolean {
    if (this.taken < 2) return false;
    this.ceiling = Math.min(this.ceiling, this.taken - 1);
    return true;
  }
}
