import { type Account, forbidden } from './account.js';
import { type FakeActor, findActor } from './actors.js';
import { data, type FakeRequest, found, listing, Refusal, type Routes } from './http.js';
import { FakeRun, type RunOptions, type RunScript } from './run.js';

const IDEMPOTENCY_MS = 180_000;
const LISTED_FIELDS = [
  ...['id', 'actId', 'userId', 'status', 'startedAt', 'finishedAt', 'buildId', 'buildNumber', 'meta', 'usageTotalUsd'],
  ...['defaultKeyValueStoreId', 'defaultDatasetId', 'defaultRequestQueueId'],
];

function optionsOf(actor: FakeActor, query: FakeRequest['query']): RunOptions {
  const number = (name: string) => {
    if (query[name] === undefined) return undefined;
    if (Number(query[name]) >= 0) return Number(query[name]);
    throw new Refusal(400, 'invalid-parameter', `${name} must be a number, at least 0.`);
  };
  const memoryMbytes = number('memory') ?? actor.memoryMbytes;
  if (memoryMbytes < 128 || !Number.isInteger(Math.log2(memoryMbytes))) {
    throw new Refusal(400, 'invalid-parameter', 'Memory must be a power of two, at least 128.');
  }
  const maxTotalChargeUsd = number('maxTotalChargeUsd');
  if (maxTotalChargeUsd && maxTotalChargeUsd < actor.minCapUsd) {
    const message = `Maximum cost per run is less than the allowed minimum of $${actor.minCapUsd.toFixed(2)}`;
    throw new Refusal(400, 'max-total-charge-usd-below-minimum', message);
  }
  const { build = 'latest' } = query;
  return {
    build,
    timeoutSecs: number('timeout') ?? 3600,
    memoryMbytes,
    maxTotalChargeUsd,
    maxItems: number('maxItems'),
  };
}

function checkRoom({ runsById, settings }: Account, memoryMbytes: number): void {
  const going = [...runsById.values()].filter((run) => !run.isFinished);
  if (going.length >= settings.maxConcurrentRuns) {
    const message = `You will exceed your limit of ${settings.maxConcurrentRuns} concurrent Actor runs.`;
    throw new Refusal(402, 'concurrent-runs-limit-exceeded', message);
  }
  const used = going.reduce((sum, run) => sum + run.options.memoryMbytes, 0);
  if (used + memoryMbytes > settings.maxMemoryMbytes) {
    const message = `You will exceed the memory limit of ${settings.maxMemoryMbytes}MB for all your Actor runs (currently used: ${used}MB, requested: ${memoryMbytes}MB).`;
    throw new Refusal(402, 'actor-memory-limit-exceeded', message);
  }
}

function scriptOf({ nextRuns }: Account, run: FakeRun): RunScript {
  const { script, name } = run.actor;
  const index = nextRuns.findIndex(({ actor = name }) => actor === name);
  const [next] = index < 0 ? [] : nextRuns.splice(index, 1);
  return { ...(typeof script === 'function' ? script(run.input, run) : script), ...next?.script };
}

function start(account: Account, request: FakeRequest): FakeRun {
  const { limited } = account.grantOf(request);
  const actor = findActor(account, request.params.id);
  if (limited && actor.definition.fullPermissions) throw forbidden();
  const input = actor.accept(request.json);
  const options = optionsOf(actor, request.query);
  checkRoom(account, options.memoryMbytes);
  const startedBy = { token: request.token, origin: 'API', openToLimited: limited };
  const run = new FakeRun(account, actor, request.json, options, startedBy);
  run.store.set('INPUT', input);
  run.begin(scriptOf(account, run), input);
  return run;
}

async function waitForFinish({ clock }: Account, run: FakeRun, request: FakeRequest): Promise<FakeRun> {
  const deadline = clock.now() + Math.min(Number(request.query.waitForFinish ?? 0), 60) * 1000;
  while (!run.isFinished && clock.now() < deadline && !request.closed.aborted) {
    const waking = new AbortController();
    const wake = () => waking.abort();
    run.events.once('change', wake);
    request.closed.addEventListener('abort', wake);
    await clock.sleep(Math.min(deadline, run.endsAt) - clock.now(), waking.signal);
    run.events.off('change', wake);
    request.closed.removeEventListener('abort', wake);
  }
  return run;
}

function charge(account: Account, run: FakeRun, request: FakeRequest): void {
  if (account.grantOf(request).runId !== run.id) throw forbidden();
  const { eventName, count = 1 } = request.json;
  const idempotencyKey = request.headers['idempotency-key'];
  if (typeof idempotencyKey !== 'string') throw new Refusal(400, 'invalid-parameter', 'idempotency-key is missing.');
  if (!run.actor.pricingInfos.at(-1)?.pricingPerEvent?.actorChargeEvents[eventName]) {
    throw new Refusal(400, 'invalid-input', `The event ${eventName} has no price.`);
  }
  const at = account.clock.now();
  const isRepeat = account.charges.some(
    (made) => made.runId === run.id && made.idempotencyKey === idempotencyKey && at - made.at < IDEMPOTENCY_MS,
  );
  if (isRepeat) return;
  account.charges.push({ runId: run.id, eventName, count, idempotencyKey, at });
  run.chargedEventCounts[eventName] = (run.chargedEventCounts[eventName] ?? 0) + count;
}

export function runRoutes(account: Account): Routes {
  function open(request: FakeRequest): FakeRun {
    account.grantOf(request);
    const run = found(account.runsById.get(request.params.id ?? ''), 'Actor run');
    account.authorize(request, run.startedBy);
    account.authorizeStarter(request, run.startedBy.token);
    return run;
  }

  function list(request: FakeRequest, actor?: FakeActor) {
    const { limited } = account.grantOf(request);
    const { status, startedAfter, startedBefore } = request.query;
    const runs = [...account.runsById.values()]
      .filter((run) => (!actor || run.actor === actor) && (!limited || run.startedBy.openToLimited))
      .filter((run) => !status || status.split(',').includes(run.status))
      .filter((run) => !startedAfter || run.startedAt >= Date.parse(startedAfter))
      .filter((run) => !startedBefore || run.startedAt <= Date.parse(startedBefore))
      .map((run) => Object.fromEntries(Object.entries(run.toJSON()).filter(([name]) => LISTED_FIELDS.includes(name))));
    return listing(runs, request.query);
  }

  const log = (request: FakeRequest) => ({
    headers: { 'content-type': 'text/plain; charset=utf-8' },
    body: open(request).log,
  });

  return {
    'POST /actors/:id/runs': async (request) =>
      data(await waitForFinish(account, start(account, request), request), 201),
    'GET /actors/:id/runs': (request) => list(request, findActor(account, request.params.id)),
    'GET /actor-runs': (request) => list(request),
    'GET /actor-runs/:id': async (request) => data(await waitForFinish(account, open(request), request)),
    'PUT /actor-runs/:id': (request) => {
      const run = open(request);
      run.ownStatusMessage = request.json.statusMessage;
      return data(run);
    },
    'POST /actor-runs/:id/abort': (request) => {
      const run = open(request);
      if (account.settings.refuseAborts) throw forbidden();
      const status = run.isFinished ? run.status : 'ABORTING';
      run.abort();
      return data({ ...run.toJSON(), status });
    },
    'POST /actor-runs/:id/charge': (request) => {
      charge(account, open(request), request);
      return { status: 201, json: {} };
    },
    'GET /actor-runs/:id/log': log,
    'GET /logs/:id': log,
  };
}
