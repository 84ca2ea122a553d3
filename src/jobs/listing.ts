import pLimit from 'p-limit';
import { isObject } from '../base/json.js';
import { nameKey } from '../leads/project-name.js';
import { idPrefixAt, JOB_KEY_PREFIX, type JobRecord, projectKeyOf } from './record.js';
import type { Runtime } from './runtime.js';

const MOST_SEARCHED = 300;
const PAGE_KEYS = 50;

export interface JobSearch {
  project?: string;
  since?: number;
  text?: string;
  /** Only jobs older than this one. */
  before?: string;
  limit: number;
}

export interface FoundJobs {
  jobs: JobRecord[];
  /** The last job looked at, when there may be more after it. */
  continueBefore?: string;
}

function textOf(value: unknown): string {
  return isObject(value) || Array.isArray(value) ? Object.values(value).map(textOf).join(' ') : String(value);
}

/** Newest first. It looks at a bounded number of jobs, however long the history. */
export async function findJobs(
  { store, records }: Runtime,
  { project, since, text, before, limit }: JobSearch,
): Promise<FoundJobs> {
  const words = text?.toLowerCase().split(/\s+/) ?? [];
  const matches = (job: JobRecord): boolean => {
    if (project !== undefined && projectKeyOf(job) !== nameKey(project)) return false;
    const searched = words.length ? `${job.tool} ${textOf(job.args)}`.toLowerCase() : '';
    return words.every((word) => searched.includes(word));
  };
  const oldest = since === undefined ? '~' : `${idPrefixAt(since)}~`;
  const pageKeys = project === undefined && !text ? limit + 1 : PAGE_KEYS;
  const jobs: JobRecord[] = [];
  let last = before;
  for (let searched = 0; searched < MOST_SEARCHED; searched += pageKeys) {
    const keys = await store.list(JOB_KEY_PREFIX, { after: last && JOB_KEY_PREFIX + last, limit: pageKeys });
    const ids = keys.map((key) => key.slice(JOB_KEY_PREFIX.length)).filter((id) => id < oldest);
    for (const job of await pLimit(10).map(ids, (id) => records.find(id))) {
      if (!job || !matches(job)) continue;
      if (jobs.length === limit) return { jobs, continueBefore: jobs.at(-1)?.id };
      jobs.push(job);
    }
    if (ids.length < pageKeys) return { jobs };
    last = ids.at(-1);
  }
  return { jobs, continueBefore: last };
}
