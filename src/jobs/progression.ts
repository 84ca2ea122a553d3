import pLimit from 'p-limit';
import type { ApifyApi } from '../apify/api.js';
import { apifyClock } from '../apify/clock.js';
import { isOutOfReach, unpinDataset } from '../apify/datasets.js';
import { type ErrorInfo, LeadlineError } from '../base/errors.js';
import { explain } from '../base/log.js';
import type { Progress } from '../base/reply.js';
import { pause, within } from '../base/time.js';
import { listAll } from '../store/store.js';
import type { JobCaller } from './caller.js';
import { Driver } from './driver.js';
import { type Activity, liveBeatOf } from './heartbeat.js';
import { TOKEN_HELP } from './money/admission.js';
import { cancelKey, JOBS_KEPT_MS, type JobRecord, OPEN_KEY_PREFIX, openKey } from './record.js';
import { revise } from './runs/revision.js';
import type { OpenJob, Runtime } from './runtime.js';

const FOLLOW_EVERY_MS = 500;
/** Even with `wait=0`, a job that only needs collecting gets the time for it. */
const RESUME_ALLOWANCE_MS = 1500;
const LEFT_JOBS_AT_ONCE = 4;

const allowedUntil = ({ resumedAt = 0 }: Driver): number => resumedAt + RESUME_ALLOWANCE_MS;

export interface Standing extends Activity {
  job: JobRecord;
  /** What is holding a running job up. */
  outage?: ErrorInfo;
}

/** Carries jobs on, with one driver for each on this process, and waits for them. */
export class Progression {
  private readonly drivers = new Map<string, Driver>();
  /** Jobs that have ended, and whose rows are being copied. */
  private readonly closing = new Map<string, Promise<void>>();
  /** Those of them that this process's token could not read. */
  private readonly unreadable = new Set<string>();

  constructor(private readonly runtime: Runtime) {}

  get jobsInHand(): number {
    return this.drivers.size;
  }

  /** Drives a job that this process has just recorded. */
  begin(open: OpenJob): void {
    this.drive(open, { isNew: true });
  }

  /** Aborts when Apify refuses to stop one of the job's runs. */
  async cancel(open: OpenJob): Promise<AbortSignal> {
    await this.runtime.store.put(cancelKey(open.job.id), { at: Date.now() });
    const driver = this.drive(open);
    driver.cancel.abort();
    return driver.abortRefused.signal;
  }

  /** How the job stands when it has ended, or at `deadline`. */
  async waitFor(open: OpenJob, caller: JobCaller, deadline: number): Promise<Standing> {
    const { store, records, closing } = this.runtime;
    if (open.job.outcome) return { job: await this.revise(open) };
    if (caller.looksOnly) {
      const activity = this.drivers.get(open.job.id)?.activity ?? (await liveBeatOf(store, open.job));
      return { ...activity, job: open.job };
    }
    const signal = AbortSignal.any([caller.signal, closing]);
    let { job } = open;
    while (!this.drivers.has(job.id)) {
      const beat = await liveBeatOf(store, job);
      job = await records.require(job.id);
      if (job.outcome) return { job };
      if (!beat?.hasOwnWork) break;
      if (beat.progress) caller.onProgress?.(beat.progress);
      if (signal.aborted || Date.now() >= deadline) return { ...beat, job };
      await pause(Math.min(FOLLOW_EVERY_MS, deadline - Date.now()), signal);
    }

    const driver = this.drive(open);
    const listener = (progress: Progress): void => caller.onProgress?.(progress);
    if (driver.activity.progress) listener(driver.activity.progress);
    driver.listeners.add(listener);
    try {
      const finished = await within(driver.finished, Math.max(deadline, allowedUntil(driver)) - Date.now(), signal);
      return finished ? { job: finished } : { ...driver.activity, job, outage: driver.outage };
    } finally {
      driver.listeners.delete(listener);
    }
  }

  /** Takes up every open job that no process has in hand. Gives those now being driven here that were left. */
  async takeUpLeftJobs(
    api: ApifyApi,
    alsoOpen: string[] = [],
  ): Promise<{ job: JobRecord; finished: Promise<unknown> }[]> {
    const { store, records, closing } = this.runtime;
    const ids = new Set(alsoOpen);
    for await (const key of listAll(store, OPEN_KEY_PREFIX)) ids.add(key.slice(OPEN_KEY_PREFIX.length));
    const taken = await pLimit(LEFT_JOBS_AT_ONCE).map(ids, async (id) => {
      if (closing.aborted || this.drivers.has(id) || this.closing.has(id) || this.unreadable.has(id)) return [];
      const job = await records.find(id);
      if (!job) await store.delete(openKey(id));
      const { finished } = (job && (await this.takeUp(job, api))) ?? {};
      return job && finished ? [{ job, finished }] : [];
    });
    return taken.flat();
  }

  /** Carries the job on here unless another process has it in hand. `finished` is present if it is being driven here. */
  async takeUp(job: JobRecord, api: ApifyApi): Promise<Activity & { finished?: Promise<JobRecord> }> {
    const beat = this.drivers.has(job.id) ? undefined : await liveBeatOf(this.runtime.store, job);
    if (beat) return beat;
    if (job.outcome) this.closeLeft(job, api);
    if (job.outcome || apifyClock.now() - job.startedAt > JOBS_KEPT_MS) return {};
    try {
      const driver = this.drive({ job, api, plan: this.runtime.planFor(job.tool, job.args) });
      return { ...driver.activity, finished: driver.finished.catch(() => job) };
    } catch (error) {
      // It needs a token, or a tool that this version lacks. Asking for the job says which.
      if (error instanceof LeadlineError) return {};
      throw error;
    }
  }

  /** The job as it stands after a moment in which to finish, if it was left and only needs collecting. */
  async collect(job: JobRecord, api: ApifyApi): Promise<JobRecord> {
    if (!job.outcome) await this.takeUp(job, api);
    const driver = this.drivers.get(job.id);
    if (!driver) return job;
    return (
      (await within(
        driver.finished.catch(() => job),
        allowedUntil(driver) - Date.now(),
      )) ?? job
    );
  }

  /** Resolves when this process has nothing more to write for the job. */
  async settled(jobId: string): Promise<void> {
    await this.drivers.get(jobId)?.finished.catch(() => {});
    await this.closing.get(jobId);
  }

  async copiesMade(): Promise<void> {
    await Promise.all(this.closing.values());
  }

  giveUp(): void {
    for (const { heartbeat } of this.drivers.values()) this.runtime.background.run('a heartbeat', heartbeat.giveUp());
  }

  private drive(open: OpenJob, { isNew } = { isNew: false }): Driver {
    const { job, plan, api } = open;
    const running = this.drivers.get(job.id);
    if (running) return running;
    if (!api.token && job.hasToken && (plan.runs.length || plan.mayFallBack)) {
      throw new LeadlineError(
        'no_token',
        `Job ${job.id} runs on Apify, and goes on once it is asked for with a token. ${TOKEN_HELP}`,
      );
    }
    const carryOn = async (otherId: string): Promise<Progress | undefined> => {
      const other = await this.runtime.records.find(otherId);
      return other && (await this.takeUp(other, api)).progress;
    };
    const driver = new Driver(this.runtime, open, { isNew, carryOn });
    this.drivers.set(job.id, driver);
    driver.finished.then(
      () => {
        this.drivers.delete(job.id);
        this.whileClosing(job.id, driver.closed);
      },
      (error) => {
        this.drivers.delete(job.id);
        explain(error, api.token);
      },
    );
    return driver;
  }

  /** For a job whose process died between its outcome and the last copy of its rows. */
  private closeLeft({ id, outcome }: JobRecord, api: ApifyApi): void {
    const { store, background, ledger, items } = this.runtime;
    const datasetIds = outcome?.runs.flatMap((run) => run.datasetId ?? []) ?? [];
    if (this.closing.has(id) || (datasetIds.length && !api.token)) return;
    const close = async (): Promise<void> => {
      try {
        await Promise.all(datasetIds.map((datasetId) => items.copy(api, { datasetId, buyer: id })));
        await Promise.all(datasetIds.map((datasetId) => unpinDataset(api, datasetId)));
      } catch (error) {
        if (isOutOfReach(error)) this.unreadable.add(id);
        throw error;
      }
      await store.delete(openKey(id));
      ledger.postLater({ kind: 'close', jobId: id });
    };
    this.whileClosing(id, background.run("a copy of a job's rows", close()));
  }

  private whileClosing(jobId: string, closed: Promise<void>): void {
    this.closing.set(jobId, closed);
    void closed.then(() => this.closing.delete(jobId));
  }

  private async revise(open: OpenJob): Promise<JobRecord> {
    const { job, api } = open;
    const redo = (): Promise<JobRecord> => this.drive({ ...open, job: { ...job, outcome: undefined } }).finished;
    const revised = revise(this.runtime, api, job, redo).catch(() => job);
    return (await within(revised, 2 * RESUME_ALLOWANCE_MS)) ?? job;
  }
}
