import { pause } from '../../../base/waiting.js';
import type { Host, ToolCall } from '../view/host.js';

const PAUSES_MS = [700, 1000, 1500, 2000, 3000, 5000, 8000];
/** A user may take minutes to allow a call. */
const MOST_TRIES = 40;

/**
 * The call that starts a job names it only when its wait is over, 45 s later by default. Until then the server is
 * asked for the estimate of the very same call, which names the running job that it would join.
 */
export async function findRunningJob(
  host: Host,
  { tool, args }: ToolCall,
  signal: AbortSignal,
): Promise<string | undefined> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    await pause(PAUSES_MS[Math.min(tries, PAUSES_MS.length - 1)] ?? 0, signal);
    if (signal.aborted) break;
    const { joins, error } = await host.call(tool, { ...args, dryRun: true });
    if (typeof joins === 'string') return joins;
    if (error?.code === 'invalid_arguments') break;
  }
  return undefined;
}
