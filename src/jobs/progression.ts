import type { ApifyApi } from '../apify/api.js';
import { type ErrorInfo, LeadlineError } from '../base/errors.js';
import { explain } from '../base/log.js';
import type { Progress } from '../base/reply.js';
import { pause, within } from '../base/waiting.js';
import type { JobCaller } from './caller.js';
import { type DriveMode, Driver } from './driver.js';
import { liveBeatOf } from './heartbeat.js';
import type { JobPlan } from './kind.js';
import { TOKEN_HELP } from './money/admission.js';
import { cancelKey, type JobRecord } from './record.js';
import { revise } from './runs/revision.js';
import type { Runtime } from './runtime.js';

const FOLLOW_EVERY_MS = 500;
/** Even with `wait=0`, a job that only needs collecting gets the time for it. */
const RESUME_ALLOWANCE_MS = 1500;

export interface OpenJob {
  job: JobRecord;
  plan: JobPlan;
  api: ApifyApi;
}

export interface Standing {
  job: JobRecord;
  progress?: Progress;
  /** What is holding a running job up. */
  outage?: ErrorInfo;
}

/** Carries jobs on, with one driver for each on this process, and waits for them. */
export class Progression {
  private readonly drivers = new Map<string, Driver>();

  constructor(private readonly runtime: Runtime) {}

  get jobsInHand(): number {
    return this.drivers.size;
  }

  drive({ job, plan, api }: OpenJob, mode: Exclude<DriveMode, 'collect'>): Driver {
    const running = this.drivers.get(job.id);
    if (running) return running;
    if (!api.token && job.hasToken && plan.runs.length) {
      throw new LeadlineError(
        'no_token',
        `Job ${job.id} runs on Apify, and goes on once it is asked for with a token. ${TOKEN_HELP}`,
      );
    }
    const driver = new Driver(this.runtime, job, plan, api, mode);
    this.drivers.set(job.id, driver);
    driver.finished.catch((error) => explain(error, api.token)).finally(() => this.drivers.delete(job.id));
    return driver;
  }

  /** Finishes the job if its runs have ended, without starting or waiting for anything. */
  async collect({ job, plan, api }: OpenJob): Promise<JobRecord> {
    if (job.outcome || this.drivers.has(job.id) || !api.token || !plan.runs.length) return job;
    const driver = new Driver(this.runtime, job, plan, api, 'collect');
    return (
      (await within(
        driver.finished.catch(() => job),
        RESUME_ALLOWANCE_MS,
      )) ?? job
    );
  }

  async cancel(open: OpenJob): Promise<void> {
    await this.runtime.store.put(cancelKey(open.job.id), { at: Date.now() });
    this.drive(open, 'resume').cancel.abort();
  }

  /** How the job stands when it has ended, or at `deadline`. */
  async waitFor(open: OpenJob, caller: JobCaller, deadline: number): Promise<Standing> {
    const { store, records, closing } = this.runtime;
    if (caller.looksOnly) return { job: open.job, progress: this.drivers.get(open.job.id)?.progress };
    if (open.job.outcome) return { job: await this.revise(open) };
    const signal = AbortSignal.any([caller.signal, closing]);
    let { job } = open;
    while (!this.drivers.has(job.id)) {
      const beat = await liveBeatOf(store, job);
      job = await records.require(job.id);
      if (job.outcome) return { job };
      if (!beat) break;
      if (beat.progress) caller.onProgress?.(beat.progress);
      if (signal.aborted || Date.now() >= deadline) return { job, progress: beat.progress };
      await pause(Math.min(FOLLOW_EVERY_MS, deadline - Date.now()), signal);
    }

    const allowanceMs = this.drivers.has(job.id) ? 0 : RESUME_ALLOWANCE_MS;
    const driver = this.drive(open, 'resume');
    const listener = (progress: Progress): void => caller.onProgress?.(progress);
    if (driver.progress) listener(driver.progress);
    driver.listeners.add(listener);
    try {
      const finished = await within(driver.finished, Math.max(deadline - Date.now(), allowanceMs), signal);
      return finished ? { job: finished } : { job, progress: driver.progress, outage: driver.outage };
    } finally {
      driver.listeners.delete(listener);
    }
  }

  private async revise(open: OpenJob): Promise<JobRecord> {
    const { job, api } = open;
    const redo = (): Promise<JobRecord> =>
      this.drive({ ...open, job: { ...job, outcome: undefined } }, 'resume').finished;
    const revised = revise(this.runtime, api, job, redo).catch(() => job);
    return (await within(revised, 2 * RESUME_ALLOWANCE_MS)) ?? job;
  }
}
