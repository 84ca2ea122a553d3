import { randomInt } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type ErrorInfo, LeadlineError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import type { Funnel } from '../base/reply.js';
import { nameKey } from '../leads/project-name.js';
import type { Store } from '../store/store.js';
import type { Limits } from './caller.js';
import type { RowPart } from './kind.js';
import type { LostStart } from './runs/start-records.js';

export const JOBS_KEPT_MS = 30 * 24 * 3_600_000;
export const JOB_KEY_PREFIX = 'job.';

const TIME_DIGITS = 9;
const RANDOM_DIGITS = 6;
const END_OF_TIME = 36 ** TIME_DIGITS - 1;
const JOB_ID = /^[0-9a-z]{15}$/;

export interface RunOutcome {
  startKey: string;
  runId?: string;
  datasetId?: string;
  /** Undefined when the job did not read the whole dataset. */
  itemCount?: number;
  costUsd: number;
  /** Until this time `costUsd` is provisional. Absent once Apify's final figure is in. */
  settlesAt?: number;
  lost?: LostStart;
}

export interface Outcome {
  status: 'done' | 'empty' | 'partial' | 'failed' | 'cancelled';
  finishedAt: number;
  total: number;
  parts: RowPart[];
  leftOut?: RowPart[];
  runs: RunOutcome[];
  /** A `done` job whose rows are not all errors. Only such a job has a fee and is reused. */
  hasData: boolean;
  feeUsd: number;
  /** The job is nothing but its runs, so it can be worked out again if more becomes known about them. */
  replayable?: true;
  notes: string[];
  fields?: JsonObject;
  error?: ErrorInfo;
  funnel?: Funnel;
  next?: string;
}

export interface JobRecord {
  id: string;
  tool: string;
  args: JsonObject;
  /** For a job whose tool takes no project. */
  project?: string;
  startedAt: number;
  /** The call's identity, and this job's place among the jobs for that call. */
  call: { hash: string; generation: number };
  limits: Limits;
  feeUsd: number;
  hasToken: boolean;
  outcome?: Outcome;
}

/** IDs count down with time, so the store lists jobs newest first. */
export function idPrefixAt(time: number): string {
  return (END_OF_TIME - Math.floor(time)).toString(36).padStart(TIME_DIGITS, '0');
}

export function newJobId(now: number): string {
  return (
    idPrefixAt(now) +
    randomInt(36 ** RANDOM_DIGITS)
      .toString(36)
      .padStart(RANDOM_DIGITS, '0')
  );
}

/** The key of a record or claim that belongs to a job and is removed with it. */
export function jobScopedKey(jobId: string, ...path: (string | number)[]): string {
  return `j.${jobId}.${path.join('.')}`;
}

export function cancelKey(jobId: string): string {
  return jobScopedKey(jobId, 'cancel');
}

/** A run may have started unseen, so the same call must not start another unasked. */
export function hasLostStart({ runs }: Outcome): boolean {
  return runs.some((run) => run.lost);
}

export function projectOf({ args, project }: Pick<JobRecord, 'args' | 'project'>): string | undefined {
  return typeof args.project === 'string' ? args.project : project;
}

export function projectKeyOf(job: Pick<JobRecord, 'args' | 'project'>): string | undefined {
  const project = projectOf(job);
  return project && nameKey(project);
}

export class JobRecords {
  private readonly finished = new LRUCache<string, JobRecord>({
    max: 300,
    maxSize: 4_000_000,
    sizeCalculation: (record) => JSON.stringify(record).length,
    ttl: 60_000,
  });

  constructor(private readonly store: Store) {}

  async find(id: string): Promise<JobRecord | undefined> {
    const cached = this.finished.get(id);
    if (cached) return cached;
    const record = await this.store.get<JobRecord>(JOB_KEY_PREFIX + id);
    if (record) this.remember(record);
    return this.finished.get(id) ?? record;
  }

  async require(givenId: string): Promise<JobRecord> {
    const id = givenId.trim().toLowerCase();
    const record = JOB_ID.test(id) ? await this.find(id) : undefined;
    if (record) return record;
    if (JOB_ID.test(id) && id > idPrefixAt(Date.now() - JOBS_KEPT_MS) && id < idPrefixAt(0)) {
      throw new LeadlineError(
        'expired',
        `Job ${id} is over 30 days old and its rows are gone. Repeat the original call.`,
      );
    }
    throw new LeadlineError(
      'job_not_found',
      `There is no job ${JSON.stringify(givenId.slice(0, 40))}. list_jobs shows the recent ones.`,
    );
  }

  save(record: JobRecord): Promise<void> {
    this.remember(record);
    return this.store.put(JOB_KEY_PREFIX + record.id, record);
  }

  remove(id: string): Promise<void> {
    this.finished.delete(id);
    return this.store.delete(JOB_KEY_PREFIX + id);
  }

  private remember(record: JobRecord): void {
    if (record.outcome && !hasLostStart(record.outcome)) this.finished.set(record.id, record);
  }
}
