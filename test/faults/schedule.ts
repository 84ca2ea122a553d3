import type { RunScript } from '../fake-apify/index.js';
import { Random } from './random.js';
import { STEPS, type Step } from './steps.js';

export type Mode = 'standby' | 'local';
export type CallKind = 'places' | 'several runs' | 'crawl' | 'pipeline' | 'pipeline with a target';

/** How a user changes a call when they ask again. Where one does not apply, the call stays as it is. */
export type Variation = 'same' | 'filtered' | 'no project' | 'larger' | 'smaller' | 'other tool';

/** One thing that a user wants. `word` is in its arguments, its runs' inputs and its sites' pages, and nowhere else. */
export interface Call {
  word: string;
  kind: CallKind;
  /** Rows for each query, or sites. */
  size: number;
  maxCostUsd?: number;
  /** How its runs go, in the order that they start; the last one repeats. */
  scripts: RunScript[];
}

/** A user making a call, and what they do about its answer. Times are milliseconds on the scaled clock. */
export interface Ask {
  at: number;
  call: number;
  variation: Variation;
  process: number;
  waitSecs: number;
  json: boolean;
  fresh: boolean;
  /** Further requests, each to the next process: `get_results` after `running`, the same call after a failure. */
  retries: number;
  giveUp?: { afterMs: number; by: 'cancelling' | 'disconnecting' };
  cancelJobAfterMs?: number;
}

/** The user comes back once the faults are over. */
export interface Visit {
  /** A week is long enough for Apify to drop its datasets. */
  after: 'a moment' | '20 minutes' | 'two days' | 'a week';
  ask: Ask;
  /** Every process is stopped this long after the call, and none runs until the next visit. */
  quit?: { afterMs: number; signal: 'SIGKILL' | 'SIGTERM' };
}

/** Stops the process that makes the `nth` request of this step, counted over all processes. */
export interface Kill {
  step: Step | 'any';
  nth: number;
  when: 'before' | 'after' | 'once answered';
  /** For `once answered`, which reaches the steps that the API never sees. */
  delayMs: number;
  signal: 'SIGKILL' | 'SIGTERM';
}

export interface Schedule {
  seed: number;
  mode: Mode;
  processes: number;
  limits: { maxJobUsd: number; maxDayUsd: number };
  /** How many scraper runs the account allows at once. */
  runSlots: number;
  calls: Call[];
  asks: Ask[];
  visits: Visit[];
  kills: Kill[];
  refusesAborts: boolean;
  /** How far ahead of Apify's the first process's clock is. */
  clockErrorMs: number;
  dateHeader: 'own' | 'proxy' | 'none';
  /** The share of all requests, and of run starts and charges, that fail or are slow. */
  faultRate: number;
  paidFaultRate: number;
  /** The longest that every storage request takes. */
  storageDelayMs: number;
  storageOutage?: { from: number; to: number };
}

export const isPipeline = ({ kind }: Call) => kind.startsWith('pipeline');
export const crawls = (call: Call) => call.kind === 'crawl' || isPipeline(call);

/** A search for a target shows what its row limit can cost, so only the others meet Actors that bill past theirs. */
function scriptOf(random: Random, kind: CallKind): RunScript {
  const durationMs = random.pick([0, 500, 3000, 8000, 20_000]);
  const unruly: RunScript[] = [
    { status: 'FAILED', perQuery: 0, costUsd: 100 },
    { costUsd: 100 },
    { items: (rows) => [...rows, ...overrun(rows)], statusAtCap: random.pick(['ABORTED', 'SUCCEEDED']) },
  ];
  const ending = random.pick<RunScript>([
    ...Array.from({ length: 7 }, () => ({})),
    { status: random.pick(['FAILED', 'TIMED-OUT']), perQuery: 3 },
    { perQuery: 0 },
    ...(kind === 'pipeline with a target' ? [] : unruly),
  ]);
  return { durationMs, ...ending };
}

/** An Actor that ignores its row limit, so that only its cap stops it. */
function overrun([first]: Record<string, unknown>[]) {
  const key = first?.placeId ? 'placeId' : 'url';
  return Array.from({ length: 200 }, (_, index) => ({
    ...first,
    [key]: `${first?.[key]}-${index}`,
    website: undefined,
  }));
}

function callOf(random: Random, word: string): Call {
  const kind = random.pick([
    'places',
    'places',
    'several runs',
    'several runs',
    'crawl',
    'pipeline',
    'pipeline with a target',
  ]);
  return {
    word,
    kind,
    size: kind === 'places' ? random.pick([5, 25, 120]) : random.between(3, 8),
    maxCostUsd: random.chance(0.2) ? random.pick([0.1, 0.56, 0.7]) : undefined,
    scripts: Array.from({ length: 4 }, () => scriptOf(random, kind)),
  };
}

function askOf(random: Random, call: number, processes: number): Ask {
  const afterMs = () => random.pick([0, 300, 1000, 3000, 8000]);
  return {
    at: random.pick([0, 0, 0, 200, 2000, 6000, 15_000]),
    call,
    variation: random.chance(0.5) ? 'same' : random.pick(['filtered', 'no project', 'larger', 'smaller', 'other tool']),
    process: random.between(0, processes - 1),
    waitSecs: random.pick([0, 3, 20]),
    json: random.chance(0.3),
    fresh: random.chance(0.08),
    retries: random.between(0, 2),
    giveUp: random.chance(0.25) ? { afterMs: afterMs(), by: random.pick(['cancelling', 'disconnecting']) } : undefined,
    cancelJobAfterMs: random.chance(0.08) ? afterMs() : undefined,
  };
}

function visitOf(random: Random, calls: number, processes: number): Visit {
  const ask = askOf(random, random.between(0, calls - 1), processes);
  const quit = { afterMs: random.pick([500, 1500, 4000]), signal: random.pick(['SIGKILL', 'SIGTERM']) };
  return {
    after: random.pick(['a moment', 'a moment', 'a moment', '20 minutes', 'two days', 'a week']),
    ask: { ...ask, at: 0, giveUp: undefined },
    quit: random.chance(0.3) ? quit : undefined,
  };
}

function killOf(random: Random, mode: Mode, calls: Call[]): Kill {
  const has = { apify: mode === 'standby', crawl: calls.some(crawls) };
  const steps = STEPS.filter(({ needs }) => needs.every((need) => has[need])).map(({ name }) => name);
  const step = random.chance(0.15) ? 'any' : random.pick(['start run', ...steps]);
  return {
    step,
    nth: step === 'any' ? random.between(1, mode === 'standby' ? 60 : 8) : random.pick([1, 1, 1, 1, 2, 3]),
    when: random.pick(['before', 'after', 'once answered']),
    delayMs: random.between(0, 400),
    signal: random.chance(0.9) ? 'SIGKILL' : 'SIGTERM',
  };
}

export function scheduleOf(seed: number): Schedule {
  const random = new Random(seed);
  const mode = random.chance(0.7) ? 'standby' : 'local';
  const processes = random.between(1, 3);
  const calls = Array.from({ length: random.pick([1, 1, 2, 3]) }, (_, index) => callOf(random, `s${seed}c${index}x`));
  const outageFrom = random.between(0, 8000);
  return {
    seed,
    mode,
    processes,
    limits: { maxJobUsd: random.pick([0.6, 1.2, 5]), maxDayUsd: random.pick([0.6, 0.8, 1.2, 2, 20, 20]) },
    runSlots: random.pick([1, 2, 20, 20, 20]),
    calls,
    asks: calls.flatMap((_, call) =>
      Array.from({ length: random.between(1, 3) }, () => askOf(random, call, processes)),
    ),
    visits: Array.from({ length: random.pick([0, 0, 1, 1, 2, 3]) }, () => visitOf(random, calls.length, processes)),
    refusesAborts: random.chance(0.12),
    clockErrorMs: random.chance(0.1) ? random.pick([300_000, -300_000, 2 * 86_400_000]) : 0,
    kills: Array.from({ length: random.pick([0, 1, 1, 1, 2]) }, () => killOf(random, mode, calls)),
    faultRate: random.pick([0, 0, 0.03, 0.15]),
    paidFaultRate: random.pick([0, 0, 0.5]),
    storageDelayMs: random.pick([0, 0, 0, 200, 1000]),
    storageOutage: random.chance(0.1) ? { from: outageFrom, to: outageFrom + random.between(3000, 20_000) } : undefined,
    dateHeader: random.pick(['own', 'own', 'own', 'proxy', 'none']),
  };
}
