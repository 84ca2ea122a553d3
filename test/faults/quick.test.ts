import { expect, it } from 'vitest';
import { playSeeds, type Result } from './play.js';

// Between them: both stores, two processes, related calls, targets, later visits, a wrong clock and refused aborts.
const SEEDS = [11, 80, 111, 117];

it('keeps its promise through kills and faults', async () => {
  const results: Result[] = [];
  await playSeeds(SEEDS, 2, (result) => results.push(result));
  const broken = results.filter(({ violations }) => violations.length);
  expect(
    broken.map(({ schedule, violations, journal }) => [`seed ${schedule.seed}`, ...violations, journal].join('\n')),
  ).toEqual([]);
  expect(results.flatMap(({ journal }) => journal.kills)).not.toEqual([]);
  expect(results.flatMap(({ endings }) => endings)).toContain('done');
});
