import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HEAVY_WORK_MB, withMemory } from '../../src/base/memory.js';

const works = fc.array(
  fc.record({
    megabytes: fc.nat(400),
    turns: fc.nat(3),
    nests: fc.boolean(),
    fails: fc.boolean(),
    leaves: fc.boolean(),
  }),
  { maxLength: 12 },
);

it('lets any mix of heavy work end, with more than the allowance in use only by one that runs alone', async () => {
  const ends = fc.asyncProperty(works, async (mix) => {
    const running = new Set<{ megabytes: number }>();
    let overdrawn = false;
    const all = mix.map((work) => {
      const leaving = new AbortController();
      if (work.leaves) setImmediate(() => leaving.abort());
      const run = async () => {
        running.add(work);
        const inUse = [...running].reduce((sum, { megabytes }) => sum + megabytes, 0);
        overdrawn ||= running.size > 1 && inUse > HEAVY_WORK_MB;
        for (let turn = 0; turn < work.turns; turn++) await nextTurn();
        if (work.nests) await withMemory(HEAVY_WORK_MB, nextTurn);
        running.delete(work);
        if (work.fails) throw new Error('failed');
      };
      return withMemory(work.megabytes, run, leaving.signal);
    });
    await Promise.allSettled(all);
    return !overdrawn && withMemory(HEAVY_WORK_MB, async () => true);
  });
  await expect(fc.assert(ends, { seed: 1 })).resolves.toBeUndefined();
});
