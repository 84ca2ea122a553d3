import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { apifyClock } from '../apify/clock.js';
import type { Progress } from '../base/reply.js';
import type { Store } from '../store/store.js';
import { cancelKey, type JobRecord, openKey } from './record.js';
import type { Work } from './runtime.js';

/** A job that closes sooner needs no record. If its process dies sooner, its reservation in the ledger shows it. */
const FIRST_TICK_MS = 200;
const TICK_MS = 2000;
/** Each write costs money on Apify, so a job's beats grow further apart as it goes on. */
const SLOWEST_BEAT_MS = 30_000;
const BEAT_SHARE_OF_AGE = 0.25;
const LATE_BEAT_MS = 4000;
const THIS_PROCESS = { id: randomUUID(), host: hostname(), pid: process.pid };

export interface Activity {
  progress?: Progress;
  boughtUsd?: number;
  /** The job does more than wait for runs, so a second process would repeat its work. */
  hasOwnWork?: boolean;
}

/**
 * A job's record of being open, which stays until it has ended and its rows have been copied. It is advice, not a
 * lease: it tells other processes which jobs were left, and spares them from fetching the same sites again.
 */
export interface Beat extends Activity {
  by?: typeof THIS_PROCESS;
  until: number;
}

/** Tells other processes that the job is in hand, and listens for a cancellation from them. */
export class Heartbeat {
  /** Whether a record may have been written, and so has to be removed. */
  hasWritten = false;
  private readonly since = Date.now();
  private timer = this.tickIn(FIRST_TICK_MS);
  private dueAt = 0;
  private lastWrite: Promise<unknown> = Promise.resolve();
  private hasStopped = false;

  constructor(
    private readonly work: Work,
    private readonly activity: () => Activity,
  ) {}

  beat(): Promise<void> {
    const everyMs = Math.min(Math.max((Date.now() - this.since) * BEAT_SHARE_OF_AGE, TICK_MS), SLOWEST_BEAT_MS);
    this.dueAt = Date.now() + everyMs - TICK_MS / 2;
    return this.write({ by: THIS_PROCESS, until: apifyClock.now() + everyMs + LATE_BEAT_MS, ...this.activity() });
  }

  /** Lets another process take the job up at once. */
  async giveUp(): Promise<void> {
    await Promise.all([this.write({ until: 0 }), this.stop()]);
  }

  /** Resolves when no beat is still on its way. */
  async stop(): Promise<void> {
    this.hasStopped = true;
    clearTimeout(this.timer);
    await this.lastWrite;
  }

  private tickIn(ms: number): NodeJS.Timeout {
    return setTimeout(() => this.work.background.run('a heartbeat', this.tick()), ms).unref();
  }

  private async tick(): Promise<void> {
    this.timer = this.tickIn(TICK_MS);
    const { store, job, cancel } = this.work;
    if (Date.now() >= this.dueAt) await this.beat();
    // A job that only waits for runs learns of a cancellation when they are aborted.
    if (this.activity().hasOwnWork && (await store.get(cancelKey(job.id)))) cancel.abort();
  }

  private async write(beat: Beat): Promise<void> {
    if (this.hasStopped) return;
    this.hasWritten = true;
    const written = this.lastWrite.then(() => this.work.store.put(openKey(this.work.job.id), beat));
    this.lastWrite = written.catch(() => {});
    return written;
  }
}

/** Present while another process seems to be working on the job. */
export async function liveBeatOf(store: Store, job: Pick<JobRecord, 'id' | 'startedAt'>): Promise<Beat | undefined> {
  // A new job's creator is taken to be alive until it has had time for a first beat.
  const beat = (await store.get<Beat>(openKey(job.id))) ?? { until: job.startedAt + TICK_MS, hasOwnWork: true };
  const leftMs = beat.until - apifyClock.now();
  const isCurrent = leftMs > 0 && leftMs < 2 * SLOWEST_BEAT_MS;
  return isCurrent && beat.by?.id !== THIS_PROCESS.id && !hasExited(beat.by) ? beat : undefined;
}

function hasExited(by: Beat['by']): boolean {
  if (by?.host !== THIS_PROCESS.host) return false;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(by.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
