import { describe, expect, it } from 'vitest';
import { distinct, fees, MAPS, openAccount, PATIENTLY, search } from './account.js';

describe.each([
  ['on one machine', false],
  ['on Standby', true],
])('identical calls %s', (_where, standby) => {
  it('share one run and one fee, across a dropped call and two processes at once', async () => {
    const { apify, serve } = await openAccount({ standby });
    const [first, second] = await Promise.all([serve(), serve()]);
    apify.nextRun({ hold: true });
    const dropped = new AbortController();
    const abandoned = first.client.callTool({ name: MAPS, arguments: search() }, undefined, { signal: dropped.signal });
    const run = await apify.waitForRun();
    dropped.abort();
    await expect(abandoned).rejects.toThrow();

    const again = Promise.all([
      first.call(MAPS, search()),
      second.call(MAPS, search(undefined, { maxResultsPerQuery: '25' })),
    ]);
    run.release();
    const replies = await again;
    for (const reply of replies)
      expect(reply).toMatchObject({ status: 'done', reused: true, total: 25, jobId: replies[0].jobId });
    expect(run.status).toBe('SUCCEEDED');

    const racing = await Promise.all(
      [first, second, first, second].map((server) => server.call(MAPS, search('vets in Waco'))),
    );
    expect(new Set(racing.map((reply) => reply.jobId)).size).toBe(1);
    expect(racing.filter((reply) => reply.reused)).toHaveLength(3);
    expect(apify.runs).toHaveLength(2);

    const fresh = await second.call(MAPS, search(undefined, { fresh: true }));
    expect(fresh).toMatchObject({ status: 'done', cost: { feeUsd: standby ? 0.05 : 0 } });
    expect(fresh.reused).toBeUndefined();
    expect((await first.call(MAPS, search())).jobId).toBe(fresh.jobId);
    expect((await first.call('list_jobs')).items).toHaveLength(3);
    await Promise.all([first.kill('SIGTERM'), second.kill('SIGTERM')]);
    expect(apify.runs).toHaveLength(3);
    expect(fees(apify)).toBe(standby ? 3 : 0);
  });
});

it('reuses businesses for three days, with their date, and never a job that failed', async () => {
  const { apify, serve } = await openAccount();
  const server = await serve();
  apify.nextRun({ status: 'FAILED', items: [] });
  expect((await server.call(MAPS, search())).status).toBe('failed');
  const done = await server.call(MAPS, search());
  expect(done).toMatchObject({ status: 'done', total: 25 });

  apify.clock.advance({ days: 2.9 });
  const reused = await (await serve()).call(MAPS, search());
  expect(reused).toMatchObject({ reused: true, jobId: done.jobId, items: done.items });
  expect(reused.notes[0]).toContain(new Date(apify.runs[1].endsAt).toISOString());

  apify.clock.advance({ days: 0.2 });
  expect((await (await serve()).call(MAPS, search())).reused).toBeUndefined();
  expect(apify.runs).toHaveLength(3);
});

it('gives 200 places through running and paging, each once, for one fee that follows the data', async () => {
  const { apify, serve } = await openAccount({ standby: true });
  const server = await serve({ query: { wait: 0 } });
  apify.nextRun({ hold: true });
  const running = await server.call(MAPS, search('dentists', { location: 'Austin, TX', maxResultsPerQuery: 200 }));
  expect(running).toMatchObject({ status: 'running', next: `get_results {"jobId":"${running.jobId}"}` });
  (await apify.waitForRun()).release();
  await expect.poll(async () => (await server.call('list_jobs')).items[0].status, PATIENTLY).toBe('done');
  expect((await server.call('get_results', { jobId: running.jobId, where: 'rating>9' })).items).toEqual([]);
  expect(fees(apify)).toBe(0);

  const all = await server.callAll('get_results', { jobId: running.jobId });
  expect(all.replies.length).toBeGreaterThan(1);
  expect([all.items.length, distinct(all.items)]).toEqual([200, 200]);
  expect(all.cost).toMatchObject({ feeUsd: 0.05, dayLimitUsd: 20 });
  expect(all.cost.scraperUsd).toBeCloseTo(0.8, 2);
  expect(all.cost.dayUsd).toBeCloseTo(0.85, 2);
  await server.restart({ signal: 'SIGTERM' });
  await server.callAll('get_results', { jobId: running.jobId });
  await server.kill('SIGTERM');
  expect(fees(apify)).toBe(1);
});
