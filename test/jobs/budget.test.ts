import { expect, it } from 'vitest';
import { fees, MAPS, openAccount, search } from './account.js';

const towns = (count) => ({ searchQueries: Array.from({ length: count }, (_, index) => `job ${index}`) });

it('refuses what does not fit, with the amounts, and estimates without spending', async () => {
  const { apify, serve } = await openAccount();
  apify.actor('compass/crawler-google-places').unitUsd = 0.01;
  const server = await serve();

  const estimate = await server.call(MAPS, search(undefined, { maxResultsPerQuery: 100, dryRun: true }));
  expect(estimate).toMatchObject({ status: 'estimate', cost: { feeUsd: 0, dayUsd: 0, dayLimitUsd: 20 } });
  expect(estimate.cost.scraperUsd).toBeCloseTo(1, 3);

  const tooDear = await server.call(MAPS, { ...towns(6), maxResultsPerQuery: 100, maxCostUsd: 50 });
  expect(tooDear.error.code).toBe('over_budget');
  expect(tooDear.error.message).toMatch(/\$6\.00.*job limit is \$5\.00.*About 499 /);
  const underMinimum = await server.call(MAPS, search(undefined, { maxCostUsd: 0.3 }));
  expect(underMinimum.error.message).toMatch(/minimum cap of \$0\.50.*\$0\.30/);
  const lowDay = await (await server.connect({ query: { maxDayUsd: 0.4 } })).call(MAPS, search());
  expect(lowDay.error.message).toMatch(/day limit is \$0\.40/);
  expect(apify.runs).toEqual([]);
  expect((await server.call('list_jobs')).status).toBe('empty');

  await server.call(MAPS, search(undefined, { maxResultsPerQuery: 100 }));
  expect(apify.runs[0].options.maxTotalChargeUsd).toBeCloseTo(1.2, 1);
  expect(apify.runs[0].options.timeoutSecs).toBeGreaterThan(0);
});

it('counts failed runs against the day, across parallel calls, runs and restarts', async () => {
  const { apify, serve } = await openAccount({ standby: true, speed: 3 });
  const env = { LEADLINE_MAX_DAY_USD: '5' };
  apify.actor('compass/crawler-google-places').script = { status: 'FAILED', items: [], costUsd: 1 };
  const servers = await Promise.all([serve({ env }), serve({ env })]);
  const ask = (index) =>
    servers[index % 2].callAll(MAPS, { searchQueries: [`a${index}`, `b${index}`], maxResultsPerQuery: 110 });
  const replies = [...(await Promise.all([0, 1, 2, 3, 4].map(ask))), ...(await Promise.all([5, 6, 7, 8, 9].map(ask)))];

  expect(apify.spentUsd).toBeLessThanOrEqual(5);
  expect(apify.runs.length).toBeGreaterThanOrEqual(4);
  const refused = replies.filter((reply) => reply.error.code === 'over_budget');
  expect(refused).toHaveLength(10 - apify.runs.length);
  for (const { error } of refused) expect(error.message).toMatch(/day limit is \$5\.00, with \$[\d.]+ spent/);
  expect(fees(apify)).toBe(0);

  await servers[0].restart();
  expect((await ask(10)).error.code).toBe('over_budget');
  apify.clock.advance({ days: 1.1 });
  expect((await (await serve({ env })).call(MAPS, search('new day', { dryRun: true }))).cost.dayUsd).toBeLessThan(2.2);
});

it('has runs take turns when their caps do not fit together', async () => {
  const { apify, serve } = await openAccount({ speed: 5, runMs: 1000 });
  const server = await serve({ env: { LEADLINE_MAX_DAY_USD: '1.2' } });
  const replies = await Promise.all(['a', 'b', 'c'].map((query) => server.callAll(MAPS, search(query))));
  expect(replies.map((reply) => reply.status)).toEqual(['done', 'done', 'done']);
  expect(apify.runs[2].startedAt).toBeGreaterThan(apify.runs[0].endsAt);
});

it('returns the rows of a run that its cap stopped as partial, and says why', async () => {
  const { apify, serve } = await openAccount();
  const server = await serve();
  await server.call(MAPS, search(undefined, { dryRun: true }));
  apify.actor('compass/crawler-google-places').unitUsd = 0.05;
  for (const statusAtCap of ['ABORTED', 'SUCCEEDED']) {
    apify.nextRun({ statusAtCap });
    const reply = await server.call(MAPS, search(statusAtCap));
    expect(reply).toMatchObject({ status: 'partial', total: 9 });
    expect(reply.notes.join()).toContain('spending cap of $0.50');
  }
});

it('raises a cap to a minimum that only a refusal names', async () => {
  const { apify, serve } = await openAccount();
  const server = await serve();
  const message = 'Maximum cost per run is less than the allowed minimum of $0.75';
  apify.inject('POST /actors/:id/runs', { status: 400, type: 'max-total-charge-usd-below-minimum', message });
  expect((await server.call(MAPS, search())).status).toBe('done');
  expect(apify.runs.map((run) => run.options.maxTotalChargeUsd)).toEqual([0.75]);
});

it("starts no job when the run's own charge limit has no room for its fee", async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const server = await serve({ env: apify.platformRun({ maxTotalChargeUsd: 0.07 }).env });
  expect((await server.call(MAPS, search('first'))).status).toBe('done');
  await expect.poll(() => fees(apify), { timeout: 30_000 }).toBe(1);
  expect((await server.call(MAPS, search('second'))).error).toMatchObject({
    code: 'over_budget',
    message: expect.stringMatching(/own charge limit/),
  });
  expect(apify.runs).toHaveLength(1);
});
