import type { LimitFunction } from 'p-limit';
import type { JsonObject } from '../../base/json.js';
import type { DatasetReader, JobContext, RunView } from '../../jobs/kind.js';
import type { Business } from '../../leads/lead.js';
import { SITES_AT_ONCE } from './contact-finder.js';
import { STEP_SIZE } from './steps.js';
import type { Candidate, Vetting } from './vetting.js';

// Stopping short costs a whole second run, so unread places are expected to do worse than those before them.
const UNREAD_YIELD = 0.75;

export interface FeedParts {
  job: JobContext;
  reader: DatasetReader;
  vetting: Vetting;
  openSteps: LimitFunction;
  /** No run needs to give more leads than this. */
  mostLeads: number;
  /** Whether this is the first time that the job meets this lead. It only steers, so it may differ between replays. */
  isFirstSight(business: Business): boolean;
}

/** One run's places, whose sites are read as they arrive. */
export class PlaceFeed {
  readonly items: { item: JsonObject; rowCount: number }[] = [];
  readonly places: Business[] = [];
  leadCount = 0;
  /** None while the run waits for its turn. */
  pulls = 0;
  hasEnded = false;
  private readonly examinations: Promise<Candidate>[] = [];
  private readonly steps: Promise<Candidate[]>[] = [];
  private readonly settled = new Set<number>();

  constructor(
    private readonly key: string,
    private readonly parts: FeedParts,
  ) {}

  /**
   * The leads so far, and those to be expected of the places that wait for the crawler, which can fall far behind a
   * run. The sites being read count as misses, since slow ones are the likeliest to fail.
   */
  get expectedLeads(): number {
    const tried = this.settled.size + SITES_AT_ONCE;
    const waiting = Math.max(0, this.places.length - tried);
    return this.leadCount + Math.floor(waiting * (this.leadCount / tried) * UNREAD_YIELD);
  }

  async pull(run: RunView, state: 'running' | 'ended'): Promise<void> {
    const { job, reader } = this.parts;
    this.pulls++;
    for await (const page of job.items(run, { fields: reader.fields, offset: this.items.length })) {
      for (const item of page) {
        const rows = reader.toRows(item);
        this.items.push({ item, rowCount: rows.length });
        this.places.push(...rows);
      }
    }
    this.hasEnded = state === 'ended';
    this.examineAhead();
  }

  /** Every place in order, once the run has ended. They come from steps, so each replay sees the same. */
  async *candidates(): AsyncGenerator<Candidate> {
    for (let number = 0; number * STEP_SIZE < this.places.length; number++) yield* await this.step(number);
  }

  private examineAhead(): void {
    while (this.leadCount + this.steps.length * STEP_SIZE - this.settled.size < this.parts.mostLeads) {
      const start = this.steps.length * STEP_SIZE;
      if (start >= this.places.length) return;
      if (!this.hasEnded && start + STEP_SIZE > this.places.length) {
        for (let position = start; position < this.places.length; position++) void this.examine(position);
        return;
      }
      void this.step(this.steps.length);
    }
  }

  private step(number: number): Promise<Candidate[]> {
    const { job, openSteps } = this.parts;
    const start = number * STEP_SIZE;
    const compute = (): Promise<Candidate[]> =>
      Promise.all(this.places.slice(start, start + STEP_SIZE).map((_, offset) => this.examine(start + offset)));
    this.steps[number] ??= inBackground(
      openSteps(() => job.step(`${this.key}-sites-${number}`, compute)),
      (candidates) => {
        for (const [offset, candidate] of candidates.entries()) this.settle(start + offset, candidate);
        this.examineAhead();
      },
    );
    return this.steps[number];
  }

  private examine(position: number): Promise<Candidate> {
    this.examinations[position] ??= inBackground(this.parts.vetting.examine(this.places[position] ?? {}), (candidate) =>
      this.settle(position, candidate),
    );
    return this.examinations[position];
  }

  private settle(position: number, { business, dropped }: Candidate): void {
    if (this.settled.has(position)) return;
    this.settled.add(position);
    if (!dropped && this.parts.isFirstSight(business)) this.leadCount++;
  }
}

/** A failure is left for whoever awaits the promise later. */
function inBackground<T>(promise: Promise<T>, onDone: (value: T) => void): Promise<T> {
  promise.then(onDone, () => {});
  return promise;
}
