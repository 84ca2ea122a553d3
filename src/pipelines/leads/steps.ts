import pLimit from 'p-limit';
import type { JobContext } from '../../jobs/kind.js';

export const STEP_SIZE = 50;
// A step that waits for one slow site should not keep the crawler idle, so many are open at once.
export const OPEN_STEPS = 24;

/** Maps the items in durable steps, so that a job that is carried on repeats only the unfinished ones. */
export async function mapInSteps<Item, Result>(
  job: JobContext,
  key: string,
  items: Item[],
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  let done = 0;
  const results = await pLimit(OPEN_STEPS).map(Array(Math.ceil(items.length / STEP_SIZE)).keys(), async (number) => {
    const batch = items.slice(number * STEP_SIZE, (number + 1) * STEP_SIZE);
    const mapped = await job.step(`${key}-${number}`, () => Promise.all(batch.map(map)));
    done += batch.length;
    job.report({ message: `Looked for the contacts of ${done} of ${items.length} leads`, done, total: items.length });
    return mapped;
  });
  return results.flat();
}
