import { setTimeout as delay } from 'node:timers/promises';

const PRELOAD = new URL('./clock.mjs', import.meta.url).href;
const DAY_MS = 86_400_000;
const LEAP_MS = 2 * DAY_MS;

const realNow = () => performance.timeOrigin + performance.now();

/**
 * One clock for the fake Apify and the processes that a test spawns with `env()`. The test's own timers stay real.
 *
 * `speed` scales `Date`, `performance.now` and every timer, deadlines included: at 20, a 15 s limit is 750 ms, which a
 * loaded machine can miss. undici's network timeouts follow `networkSpeed` instead, so they stay real by default.
 */
export class TestClock {
  readonly speed: number;
  private readonly networkSpeed: number;
  private readonly origin = realNow();
  private shiftMs = 0;

  constructor({ speed = 1, networkSpeed = 1 } = {}) {
    this.speed = speed;
    this.networkSpeed = networkSpeed;
  }

  now(): number {
    return Math.floor(this.origin + (realNow() - this.origin) * this.speed + this.shiftMs);
  }

  /** Resolves after `ms` on this clock, or as soon as `signal` aborts. */
  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    await delay(Math.max(0, Math.ceil(ms / this.speed)), undefined, { signal }).catch(() => {});
  }

  /** Moves the date for the fake, and for processes started from now on. Running processes keep theirs. */
  advance({ days = 0, ms = 0 }): void {
    this.shiftMs += days * DAY_MS + ms;
  }

  /** Moves the date on by two days, also for these running processes. Their pending timers are not brought forward. */
  leap(pids: number[]): void {
    this.advance({ ms: LEAP_MS });
    for (const pid of pids) process.kill(pid, 'SIGUSR2');
  }

  /** The variables that put a Node process on this clock, or `aheadMs` ahead of it; none while it is the real one. */
  env(aheadMs = 0): Record<string, string> {
    const { speed, networkSpeed, origin } = this;
    const shiftMs = this.shiftMs + aheadMs;
    if (speed === 1 && networkSpeed === 1 && shiftMs === 0) return {};
    return {
      NODE_OPTIONS: `--import=${PRELOAD}`,
      TEST_CLOCK: JSON.stringify({ speed, networkSpeed, origin, shiftMs, leapMs: LEAP_MS }),
    };
  }
}
