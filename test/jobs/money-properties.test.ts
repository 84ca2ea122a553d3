import fc from 'fast-check';
import { expect, it } from 'vitest';
import { atCap, committedUsd } from '../../src/jobs/money/books.js';
import { createRuntime } from '../../src/jobs/runtime.js';
import { openSqliteStore } from '../../src/store/sqlite.js';
import { temporaryFolder } from '../support/server.js';

const cents = (most) => fc.integer({ min: 1, max: most }).map((count) => count / 100);
const request = fc.record({
  process: fc.nat(2),
  job: fc.nat(3),
  estimateUsd: cents(150),
  minCapUsd: cents(50),
  used: fc.nat(100),
});

it('never lets caps, costs and fees pass a limit, whichever processes reserve at once', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(request, { maxLength: 14 }), cents(300), cents(600), async (requests, jobUsd, dayUsd) => {
      const store = openSqliteStore(temporaryFolder());
      const processes = [0, 1, 2].map(() => createRuntime({ store }, new AbortController().signal));
      const exposure = new Map();
      const total = (job) => [...exposure].reduce((sum, [id, usd]) => sum + (id.startsWith(job) ? usd : 0), 0);

      await Promise.all(
        requests.map(async ({ process, job, estimateUsd, minCapUsd, used }, index) => {
          const { budget, ledger } = processes[process];
          const leastCapUsd = Math.max(estimateUsd, minCapUsd);
          const quote = { estimateUsd, minCapUsd, startUsd: 0, leastCapUsd, wantedCapUsd: leastCapUsd + 0.2 };
          const record = { id: `job${job}`, feeUsd: 0.05, limits: { jobUsd, dayUsd } };
          const run = { id: `job${job}.${index}`, quote, timeoutSecs: 60 };
          const hold = await budget.reserve({}, record, run, AbortSignal.timeout(40)).catch((error) => {
            expect(error.code).toBe('over_budget');
          });
          if (!hold) return;
          expect(hold.capUsd).toBeGreaterThanOrEqual(leastCapUsd);
          exposure.set(run.id, hold.capUsd).set(`job${job}.fee`, 0.05);
          expect(total(record.id)).toBeLessThanOrEqual(jobUsd + 1e-9);
          expect(total('')).toBeLessThanOrEqual(dayUsd + 1e-9);
          const costUsd = Math.floor(hold.capUsd * used) / 100;
          exposure.set(run.id, costUsd);
          ledger.settle(hold, costUsd);
          ledger.settle(hold, costUsd);
        }),
      );
      for (const { ledger } of processes) await ledger.transact(() => ({ result: true }));
      expect(committedUsd(await processes[0].ledger.view(0), atCap)).toBeCloseTo(total(''), 6);
    }),
    { seed: 11, numRuns: 25 },
  );
});
