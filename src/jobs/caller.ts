import type { Progress } from '../base/reply.js';

export interface Limits {
  jobUsd: number;
  dayUsd: number;
}

/** Who is asking about a job, and on what terms. */
export interface JobCaller {
  token: string | undefined;
  /** May be Infinity. */
  waitMs: number;
  replyBytes: number;
  limits: Limits;
  /** Ends the wait, never the job: the call answers `running`. */
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Shortens the time for which a finished job answers the same call. */
  reuseMs?: number;
  /** The project that a job belongs to when its tool takes none. */
  project?: string;
  /** Reads without carrying a job on or earning its fee. */
  looksOnly?: boolean;
  /** `task` must run once the reply has been written whole, and not at all if it never is. */
  afterReply(task: () => Promise<void>): void;
}
