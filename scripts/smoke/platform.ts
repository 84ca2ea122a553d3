import { setTimeout as sleep } from 'node:timers/promises';
import { type ApifyApi, actorPath } from '../../src/apify/api.js';
import { messageOf } from '../../src/base/errors.js';
import type { CheckResult } from '../handshake.js';
import type { Connection } from './connection.js';

const MAPS_RUNS = `${actorPath('compass/crawler-google-places')}/runs`;
const RACES = 5;
const RACERS = 8;
const LOOKS = 60;

export const PLATFORM_COST =
  'The platform checks make two Google Maps runs, capped at $0.60 each, and one run of Leadline.';

interface Run {
  id: string;
  status: string;
  defaultDatasetId: string;
}

/** The first answer, from asking once a second for a minute. */
async function soon<T>(what: string, ask: () => Promise<T | undefined>): Promise<T> {
  for (let look = 0; look < LOOKS; look++) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(1000);
  }
  throw new Error(`${what} within a minute`);
}

async function isAborted(api: ApifyApi, { id }: Run): Promise<boolean> {
  const { data } = await api.send<{ data: Run }>(`/actor-runs/${id}`);
  if (data.status === 'SUCCEEDED') throw new Error('the run went on to its end, within its cap');
  return data.status === 'ABORTED';
}

async function cancelRun(api: ApifyApi, leadline: Connection): Promise<void> {
  const newestRun = async (): Promise<Run | undefined> =>
    (await api.send<{ data: { items: Run[] } }>(MAPS_RUNS, { query: { desc: 1, limit: 1 } })).data.items[0];
  const before = await newestRun();
  const search = { searchQueries: ['restaurants in Sydney'], maxResultsPerQuery: 100 };
  const { jobId, error } = await leadline.start('google_maps_search', { ...search, fresh: true }, 0);
  if (!jobId) throw new Error(error?.message);
  const run = await soon('no run started', () =>
    newestRun().then((run) => (run?.id === before?.id ? undefined : run)),
  ).finally(() => leadline.call('cancel_job', { jobId }));
  await soon('the run was not aborted', () => isAborted(api, run));
}

async function readFromSecondRun(api: ApifyApi, leadline: Connection, actor: string): Promise<void> {
  const search = { searchQueries: ['Sydney Opera House'], maxResultsPerQuery: 1 };
  const { jobId, total, status, error } = await leadline.finish('google_maps_search', search);
  if (!total) throw new Error(`the job ended ${status}. ${error?.message ?? ''}`);
  const json = { tool: 'get_results', arguments: { jobId } };
  const started = await api.send<{ data: Run }>(`${actorPath(actor)}/runs`, { method: 'POST', json, once: true });
  await soon('the second run gave no rows', async () => {
    const rows = await api.send<unknown[]>(`/datasets/${started.data.defaultDatasetId}/items`);
    return rows.length === total;
  });
}

async function raceClaims(api: ApifyApi): Promise<void> {
  const { data: queue } = await api.send<{ data: { id: string } }>('/request-queues', { method: 'POST' });
  const path = `/request-queues/${queue.id}`;
  try {
    for (let race = 0; race < RACES; race++) {
      const json = { uniqueKey: `race-${race}`, url: 'https://leadline.invalid/' };
      const add = () =>
        api.send<{ data: { wasAlreadyPresent: boolean } }>(`${path}/requests`, { method: 'POST', json, once: true });
      const winners = (await Promise.all(Array.from({ length: RACERS }, add))).filter(
        ({ data }) => !data.wasAlreadyPresent,
      );
      if (winners.length !== 1)
        throw new Error(`${winners.length} of ${RACERS} claims won, so a run could be started twice`);
    }
  } finally {
    await api.send(path, { method: 'DELETE' });
  }
}

/** What Leadline assumes of Apify, and its documentation does not settle. `actor` is the deployment's own. */
export async function* checkPlatform(api: ApifyApi, leadline: Connection, actor: string): AsyncIterable<CheckResult> {
  const assumptions = {
    'Leadline may abort a run that it started': () => cancelRun(api, leadline),
    "A second run can read the first one's job": () => readFromSecondRun(api, leadline, actor),
    'Of claims made at once, exactly one wins': () => raceClaims(api),
  };
  for (const [name, check] of Object.entries(assumptions)) {
    yield await check().then(
      () => ({ name, passed: true, detail: 'held' }),
      (error) => ({ name, passed: false, detail: `broken (${messageOf(error)})` }),
    );
  }
}
