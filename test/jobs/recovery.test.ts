import { expect, it } from 'vitest';
import { fees, MAPS, openAccount, PATIENTLY, search } from './account.js';

const START = 'POST /actors/:id/runs';

it('finds a timed-out job after a restart, with its rows and no fee', async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const server = await serve({ query: { wait: 0 } });
  apify.nextRun({ hold: true, perQuery: 40, status: 'TIMED-OUT' });
  const { jobId } = await server.call(MAPS, search(undefined, { maxResultsPerQuery: 100 }));
  await expect.poll(() => apify.requestsTo(/^PUT .*\.run\./).filter((put) => put.status).length, PATIENTLY).toBe(1);
  await server.restart();
  apify.runs[0].release();

  const listed = async () => (await server.call('list_jobs', { text: 'Austin DENTISTS', since: '1h' })).items;
  await expect.poll(listed, PATIENTLY).toMatchObject([{ jobId, tool: MAPS, status: 'partial', total: 40 }]);
  const all = await server.callAll('get_results', { jobId });
  expect(all).toMatchObject({ status: 'partial', cost: { feeUsd: 0 } });
  expect(all.items).toHaveLength(40);
  expect(all.notes.join()).toContain('timed out');
  await server.kill('SIGTERM');
  expect([apify.runs.length, fees(apify)]).toEqual([1, 0]);
});

it('adopts the run when the reply to its start is lost, or the process dies sending it', async () => {
  const { apify, serve } = await openAccount();
  const server = await serve();
  for (const [index, fault] of [{ drop: 'after' }, { status: 502, afterActing: true }].entries()) {
    apify.inject(START, fault);
    expect(await server.call(MAPS, search(`lost ${index}`))).toMatchObject({ status: 'done', total: 25 });
  }
  apify.inject(START, { after: () => server.kill() });
  server.call(MAPS, search()).catch(() => {});
  await server.ended();
  await server.restart();
  expect(await server.callAll(MAPS, search())).toMatchObject({ status: 'done', total: 25, reused: true });
  expect(apify.runs).toHaveLength(3);
});

it('keeps the money reserved and starts nothing unasked when a lost start cannot be found', async () => {
  const { apify, serve } = await openAccount({ speed: 8 });
  const server = await serve();
  apify.inject(START, { drop: 'before' });
  const lost = await server.callAll(MAPS, search());
  expect(lost).toMatchObject({ status: 'failed', error: { code: 'start_unknown' }, cost: { dayUsd: 0.5 } });
  expect(await server.call(MAPS, search())).toMatchObject({ jobId: lost.jobId, error: { code: 'start_unknown' } });
  expect(apify.requestsTo(START)).toHaveLength(1);
  expect((await server.callAll(MAPS, search(undefined, { fresh: true }))).status).toBe('done');
});

it.each([MAPS, 'google_maps_leads'])('gives the rows of a %s run that shows up after start_unknown', async (tool) => {
  const { apify, serve } = await openAccount({ speed: 8, placeWebsite: () => undefined });
  const server = await serve();
  const stopHiding = apify.inject('GET /actors/:id/runs', { status: 403, times: 1000 });
  apify.inject(START, { drop: 'after' });
  const { jobId, error } = await server.callAll(tool, search());
  expect(error.code).toBe('start_unknown');
  stopHiding();
  const total = async () => (await server.call('get_results', { jobId, raw: tool !== MAPS })).total;
  await expect.poll(total, PATIENTLY).toBe(apify.runs[0].items.length);
  expect(apify.runs).toHaveLength(1);
});

it('cancels from another process and keeps the rows gathered', async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const [first, second] = await Promise.all([serve(), serve()]);
  apify.nextRun({ hold: true, rowsWhileHeld: 7 });
  const waiting = first.call(MAPS, search());
  const run = await apify.waitForRun();
  const [{ jobId }] = (await second.call('list_jobs')).items;
  expect(await second.call('cancel_job', { jobId })).toMatchObject({ status: 'cancelled', total: 7 });
  expect(run.status).toBe('ABORTED');
  expect(await waiting).toMatchObject({ status: 'cancelled', total: 7 });
  expect((await second.call('get_results', { jobId })).items).toHaveLength(7);
  expect((await second.call('cancel_job', { jobId })).status).toBe('cancelled');
  await Promise.all([first.kill('SIGTERM'), second.kill('SIGTERM')]);
  expect(fees(apify)).toBe(0);
});

it('rides out a flaky API, and spends nothing while the store is down', async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const server = await serve();
  apify.inject(START, { status: 429, times: 2 });
  apify.inject('GET /datasets/:id/items', { cut: true });
  apify.inject(/^PUT \/key-value/, { status: 503, times: 2 });
  apify.inject('POST /request-queues/:id/requests', { drop: 'after', times: 1, skip: 1 });
  expect(await server.call(MAPS, search())).toMatchObject({ status: 'done', total: 25 });

  apify.inject(/request-queues/, { status: 403, times: 1000 });
  expect((await server.call(MAPS, search('vets'))).error.code).toBe('store_unavailable');
  expect(apify.runs).toHaveLength(1);
});

it("runs side by side within the account's limits, and explains each refusal with the token masked", async () => {
  const { apify, serve } = await openAccount({ maxConcurrentRuns: 2, runMs: 200 });
  const server = await serve();
  const jobs = await server.callAll('indeed_jobs', { searchQueries: ['a', 'b', 'c', 'd', 'e'], maxResultsPerQuery: 2 });
  expect(jobs).toMatchObject({ status: 'done', total: 10 });
  expect(apify.runs).toHaveLength(5);

  for (const [status, type, code, remedy] of [
    [402, 'actor-memory-limit-exceeded', 'memory_limit', /Standby run itself uses some/],
    [402, 'not-enough-usage-to-run-paid-actor', 'no_credit', /billing/],
    [401, 'invalid-token', 'invalid_token', /copy a valid one/],
    [403, 'insufficient-permissions', 'forbidden', /permission/],
  ]) {
    apify.inject(START, { status, type, message: `No luck for ${apify.token}` });
    const { error, cost } = await server.call(MAPS, search());
    expect(error.code).toBe(code);
    expect(error.message).toMatch(remedy);
    expect(error.message).toContain('No luck for [REDACTED]');
    expect(cost.scraperUsd).toBe(0);
  }
  expect(server.output()).not.toContain(apify.token);
});

it('is not held up by having listed a job that another process is running', async () => {
  const { apify, serve } = await openAccount({ maxConcurrentRuns: 1 });
  const [first, second] = await Promise.all([serve(), serve()]);
  apify.nextRun({ hold: true });
  const held = first.call(MAPS, search());
  const run = await apify.waitForRun();
  await expect
    .poll(async () => (await second.call('list_jobs')) && apify.requestsTo('GET /actor-runs/:id').length, PATIENTLY)
    .toBeGreaterThan(1);
  expect((await second.call(MAPS, search('vets'))).error.code).toBe('concurrency_limit');
  run.release();
  await held;
  expect((await second.call(MAPS, search('vets'))).status).toBe('done');
});

it('keeps rows after Apify has dropped them, and after 30 days removes jobs, purchases and claims', async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const server = await serve();
  const { jobId } = await server.call(MAPS, search());
  await server.kill('SIGTERM');
  const mentions = () =>
    [...apify.stores.values()]
      .flatMap((store) => [...store.records.keys()])
      .concat(
        [...apify.queues.values()].flatMap((queue) => [...queue.requests.values()].map((request) => request.uniqueKey)),
      )
      .filter((key) => key.includes(jobId) || /^(call|search|buy|open)\./.test(key));
  expect(mentions().length).toBeGreaterThan(4);

  apify.clock.advance({ days: 8 });
  expect(await (await serve()).call('get_results', { jobId })).toMatchObject({ status: 'done', total: 25 });
  apify.clock.advance({ days: 23 });
  const later = await serve();
  await later.call('list_jobs');
  await expect.poll(mentions, PATIENTLY).toEqual([]);
  expect((await later.call('get_results', { jobId })).error.code).toBe('expired');
  expect((await later.call('get_results', { jobId: 'nope' })).error.code).toBe('job_not_found');
});
