const HEADER_PRECISION_MS = 1000;
/** A clock that is out by less than this does no harm. */
const TOLERANCE_MS = 2000;

/** What an answer says of the time, which was written between `sentAt` and now. */
export interface TimeStamps {
  sentAt: number;
  /** From the Date header. NaN without one. */
  headerAt: number;
}

/**
 * Apify's time. Spend, reuse and lost starts are judged by it, because this machine's clock can be minutes or days
 * out. It is this machine's time for as long as the Date header of Apify's answers agrees. A proxy may write that
 * header from a clock of its own, so where the two differ, the time on one of Apify's records decides.
 */
class ApifyClock {
  private offsetMs = 0;
  private bootedAt = Number.NaN;
  private header: 'untested' | 'right' | 'wrong' = 'untested';

  /** False until Apify has answered, and again once this machine's clock has been set or the machine has slept. */
  get isKnown(): boolean {
    return Math.abs(Date.now() - performance.now() - this.bootedAt) < TOLERANCE_MS;
  }

  now(): number {
    return Date.now() + this.offsetMs;
  }

  /** Leaves the time unknown if the header can neither confirm nor correct it. */
  observe({ sentAt, headerAt }: TimeStamps): void {
    if (this.header === 'wrong') return;
    const [least, most] = [headerAt - Date.now(), headerAt + HEADER_PRECISION_MS - sentAt];
    if (this.header === 'right') this.fit(least, most);
    else if (this.offsetMs > least - TOLERANCE_MS && this.offsetMs < most + TOLERANCE_MS) this.confirm();
    else this.bootedAt = Number.NaN;
  }

  /** From an answer whose record Apify made at `recordAt`. */
  check({ sentAt, headerAt }: TimeStamps, recordAt: number): void {
    const agrees = headerAt > recordAt - HEADER_PRECISION_MS && headerAt <= recordAt + Date.now() - sentAt;
    this.header = agrees ? 'right' : 'wrong';
    this.fit(recordAt - Date.now(), recordAt - sentAt);
  }

  /** For when Apify will make no record. */
  trustHeader(stamps: TimeStamps): void {
    this.header = 'right';
    this.observe(stamps);
  }

  /** An offset that is within the bounds is kept, so that the time does not jitter. */
  private fit(least: number, most: number): void {
    this.confirm();
    if (Number.isNaN(least)) return;
    this.offsetMs = [this.offsetMs, 0].find((offsetMs) => offsetMs >= least && offsetMs <= most) ?? least;
  }

  private confirm(): void {
    this.bootedAt = Date.now() - performance.now();
  }
}

export const apifyClock = new ApifyClock();
