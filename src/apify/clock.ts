const HEADER_PRECISION_MS = 1000;
const JUMP_MS = 2000;

/**
 * Apify's time, learnt from the Date header of its answers. Spend, reuse and lost starts are judged by it, because
 * this machine's clock can be minutes or days out. Until Apify has answered, it is this machine's time.
 */
class ApifyClock {
  private offsetMs = 0;
  private bootedAt = Number.NaN;

  /** False until Apify has answered, and again once this machine's clock has been set or the machine has slept. */
  get isKnown(): boolean {
    return Math.abs(Date.now() - performance.now() - this.bootedAt) < JUMP_MS;
  }

  now(): number {
    return Date.now() + this.offsetMs;
  }

  /** The header was written between `sentAt` and now, which bounds the offset. An offset that fits is kept. */
  observe(header: unknown, sentAt: number): void {
    this.bootedAt = Date.now() - performance.now();
    const date = Date.parse(String(header));
    if (Number.isNaN(date)) return;
    const [least, most] = [date - Date.now(), date + HEADER_PRECISION_MS - sentAt];
    this.offsetMs = [this.offsetMs, 0].find((offsetMs) => offsetMs >= least && offsetMs <= most) ?? least;
  }
}

export const apifyClock = new ApifyClock();
