export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** The promise's value, or undefined if `ms` (which may be Infinity) pass or `signal` aborts first. */
export function within<T>(promise: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      release();
      resolve(undefined);
    };
    const timer = Number.isFinite(ms) ? setTimeout(giveUp, Math.max(0, ms)) : undefined;
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    };
    promise.then(resolve, reject).finally(release);
    if (signal?.aborted) giveUp();
    else signal?.addEventListener('abort', giveUp);
  });
}

/** Sleeps, and wakes early without an error when `signal` aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await within(new Promise(() => {}), ms, signal);
}
