import type { ApifyApi } from '../apify/api.js';
import { LeadlineError } from '../base/errors.js';
import { within } from '../base/time.js';
import { nameKey } from '../leads/project-name.js';
import type { JobCaller } from './caller.js';
import { allJobs, deleteDatasets, type Eraser, removeJob, removePurchases, rewriteAll } from './erasure.js';
import type { Progression } from './progression.js';
import { type JobRecord, projectKeyOf } from './record.js';
import type { Runtime } from './runtime.js';
import { Sweeper } from './sweeper.js';

/** Looking for left jobs is one request to the store. A call about a project looks sooner, since it may need their rows. */
const LOOK_EVERY_MS = { anyCall: 30_000, projectCall: 2000 };
const PROJECT_WAIT_MS = 15_000;
/** A process that ends after one call gives the jobs that it took up this long. */
const LINGER_MS = 3000;
const STOP_WAIT_MS = 20_000;
/** A sweep takes as many requests as a call about a project, which should not have to share its first moments. */
const SWEEP_AFTER_PROJECT_CALL_MS = 120_000;

type Asker = Pick<JobCaller, 'token'>;
type LeftJobs = Awaited<ReturnType<Progression['takeUpLeftJobs']>>;

/** What is done to stored jobs without being one: finishing those that were left, expiry and erasure. */
export class Upkeep {
  private readonly sweeper: Sweeper;
  private sweepTimer: NodeJS.Timeout | undefined;
  private look: { at: number; left: Promise<LeftJobs> } | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly progression: Progression,
    private readonly apify: (token: string | undefined) => ApifyApi,
  ) {
    this.sweeper = new Sweeper(runtime);
    // A process that dies in a job's first moments leaves only its reservation.
    this.sweeper.tasks.push(async (api) => {
      const reserved = Object.keys((await runtime.ledger.view()).jobs);
      if (reserved.length) await this.lookForLeftJobs(api, reserved);
    });
  }

  /** Runs `task` in the background of a call, about once an hour. */
  onSweep(task: () => Promise<void>): void {
    this.sweeper.tasks.push(task);
  }

  /** Starts whatever is due in the background. A call about a project waits a little for that project's left jobs. */
  async beforeCall({ token, waitMs }: Pick<JobCaller, 'token' | 'waitMs'>, project?: unknown): Promise<void> {
    const api = this.apify(token);
    const isAboutProject = typeof project === 'string';
    if (isAboutProject && this.runtime.onApify) this.sweepLater(api);
    else this.sweeper.sweepIfDue(api);
    const left = this.leftJobs(api, LOOK_EVERY_MS[isAboutProject ? 'projectCall' : 'anyCall']);
    if (!isAboutProject) return;
    const ofProject = async (): Promise<unknown> =>
      Promise.all(
        (await left).filter(({ job }) => projectKeyOf(job) === nameKey(project)).map(({ finished }) => finished),
      );
    await within(ofProject(), Math.min(waitMs, PROJECT_WAIT_MS));
  }

  /** Removes the project's jobs, but not what they bought. Gives the IDs of those that bought something. */
  async eraseProjectJobs(project: string, { token }: Asker): Promise<string[]> {
    const buyers: string[] = [];
    for await (const listed of allJobs(this.runtime)) {
      if (projectKeyOf(listed) !== nameKey(project)) continue;
      const job = await this.ended(listed, this.apify(token));
      if (job.outcome?.runs.some((run) => run.datasetId)) buyers.push(job.id);
      await removeJob(this.runtime, job);
    }
    this.runtime.rowParts.forget();
    return buyers;
  }

  /** Removes a job with what it bought, which may be all that is left of it. Gives the datasets that Apify kept. */
  async eraseJob(jobId: string, { token }: Asker): Promise<string[]> {
    const { records, rowParts } = this.runtime;
    const api = this.apify(token);
    const found = await records.require(jobId).catch(async (error) => {
      const isGone = error instanceof LeadlineError && ['job_not_found', 'expired'].includes(error.code);
      const datasetIds = isGone && /^[0-9a-z]{15}$/.test(jobId) ? await removePurchases(this.runtime, jobId) : [];
      if (datasetIds.length) return datasetIds;
      throw error;
    });
    if (Array.isArray(found)) return deleteDatasets(api, found);
    const job = await this.ended(found, api);
    const datasetIds = await removePurchases(this.runtime, job.id);
    const kept = await deleteDatasets(api, [
      ...datasetIds,
      ...(job.outcome?.runs.flatMap((run) => run.datasetId ?? []) ?? []),
    ]);
    await removeJob(this.runtime, job);
    rowParts.forget();
    return kept;
  }

  /** Passes every job and purchase through `erase`. Gives the datasets that hold what was erased and that Apify kept. */
  async rewriteStored(erase: Eraser, { token }: Asker): Promise<string[]> {
    const api = this.apify(token);
    await this.leftJobs(api, 0);
    await this.progression.copiesMade();
    return deleteDatasets(api, await rewriteAll(this.runtime, erase));
  }

  private sweepLater(api: ApifyApi): void {
    this.sweepTimer ??= setTimeout(() => {
      this.sweepTimer = undefined;
      this.sweeper.sweepIfDue(api);
    }, SWEEP_AFTER_PROJECT_CALL_MS).unref();
  }

  private leftJobs(api: ApifyApi, maxAgeMs: number): Promise<LeftJobs> {
    if (this.look && Math.abs(Date.now() - this.look.at) < maxAgeMs) return this.look.left;
    return this.lookForLeftJobs(api);
  }

  private lookForLeftJobs(api: ApifyApi, alsoOpen?: string[]): Promise<LeftJobs> {
    const left = this.progression.takeUpLeftJobs(api, alsoOpen);
    const linger = async (): Promise<unknown> =>
      within(Promise.all((await left).map(({ finished }) => finished)), LINGER_MS);
    void this.runtime.background.run('finishing jobs that were left', linger());
    this.look = { at: Date.now(), left: left.catch(() => []) };
    return this.look.left;
  }

  /** Cancels the job if it is running, and waits until its rows have been copied. */
  private async ended(job: JobRecord, api: ApifyApi): Promise<JobRecord> {
    const { records, planFor } = this.runtime;
    if (!job.outcome) await this.progression.cancel({ job, api, plan: planFor(job.tool, job.args) });
    else await this.progression.takeUp(job, api);
    await within(this.progression.settled(job.id), STOP_WAIT_MS);
    const now = await records.require(job.id);
    if (now.outcome) return now;
    throw new LeadlineError(
      'job_running',
      `Job ${job.id} has been told to stop, but its run has not yet ended. Make this call again when it has.`,
    );
  }
}
