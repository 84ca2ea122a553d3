import { randomUUID } from 'node:crypto';
import { log } from '../base/log.js';
import { HOUR_MS } from '../base/time.js';
import type { Store } from './store.js';

const SNAPSHOT_EVERY = 32;
// A process trusts its position for far less time than old entries are kept, so it never claims a dropped number.
const TRUSTED_FOR_MS = HOUR_MS;
const ENTRIES_KEPT_MS = 48 * HOUR_MS;
const DROPPED_PER_SWEEP = 64;

export interface SequenceRules<State, Entry> {
  /** Fewer than the usual 32 entries between snapshots make a cold read cheaper, and each append dearer. */
  snapshotEvery?: number;
  initial(): State;
  /** Must depend on its arguments alone, and must leave `state` unchanged. Both are plain JSON. */
  apply(state: State, entry: Entry): State;
}

interface Claimed<Entry> {
  nonce: string;
  at: number;
  entry: Entry;
}

interface Position<State> {
  number: number;
  state: State;
}

/**
 * State that all processes change in one agreed order. Entry n+1 is a claim made after reading entries 1 to n.
 * A claim cannot be read without being made, so each is copied to a record for readers.
 */
export class Sequence<State, Entry> {
  private position: Position<State> | undefined;
  private confirmedAt = 0;
  private uncopied: { number: number; claimed: Claimed<Entry> } | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly name: string,
    private readonly rules: SequenceRules<State, Entry>,
  ) {}

  /** The state after every append that had finished, on any process, when this was called. */
  read(): Promise<State> {
    return this.inTurn(async () => (await this.catchUp()).state);
  }

  /** The state as this process last saw it, if that was within `maxAgeMs`. */
  recent(maxAgeMs: number): State | undefined {
    return Date.now() - this.confirmedAt < maxAgeMs ? this.position?.state : undefined;
  }

  /**
   * Appends the small entry that `decide` makes of the latest state, and returns the state after it. `decide` runs
   * again whenever another process got there first. It returns undefined to append nothing.
   */
  append(decide: (state: State) => Entry | undefined | Promise<Entry | undefined>): Promise<State> {
    return this.inTurn(async () => {
      let position = this.trustedPosition();
      let isLatest = false;
      for (;;) {
        if (!position) {
          position = await this.catchUp();
          isLatest = true;
        }
        const entry = await decide(position.state);
        if (entry === undefined && isLatest) return position.state;
        if (entry !== undefined) {
          await this.copyLast();
          const ours = { nonce: randomUUID(), at: Date.now(), entry };
          const number = position.number + 1;
          const claimed = await this.store.claim(this.entryKey(number), ours);
          const after = this.advance(position, claimed);
          this.uncopied = { number, claimed };
          await this.copyLast();
          if (claimed.nonce === ours.nonce) {
            if (number % (this.rules.snapshotEvery ?? SNAPSHOT_EVERY) === 0) await this.snapshot(after);
            return after.state;
          }
        }
        position = undefined;
      }
    });
  }

  /** Removes some of the old entries that the snapshot covers, and says whether there may be more. */
  async sweep(): Promise<boolean> {
    const snapshot = await this.store.get<Position<State>>(this.snapshotKey);
    if (!snapshot) return false;
    // A slow write can put an older snapshot back, so the entries since the one before it stay.
    const lastCovered = this.entryKey(Math.max(0, snapshot.number - SNAPSHOT_EVERY));
    for (const key of await this.store.list(`${this.name}.e`, { limit: DROPPED_PER_SWEEP })) {
      if (key > lastCovered) return false;
      const claimed = await this.store.get<Claimed<Entry>>(key);
      if (claimed && Date.now() - claimed.at < ENTRIES_KEPT_MS) return false;
      await this.store.dropClaim(key);
      await this.store.delete(key);
    }
    return true;
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.turn.then(task);
    this.turn = result.catch(() => {});
    return result;
  }

  private trustedPosition(): Position<State> | undefined {
    return Date.now() - this.confirmedAt < TRUSTED_FOR_MS ? this.position : undefined;
  }

  private async catchUp(): Promise<Position<State>> {
    let position = this.trustedPosition() ?? (await this.storedPosition());
    for (let read = 1; ; read++) {
      const claimed = await this.store.get<Claimed<Entry>>(this.entryKey(position.number + 1));
      if (!claimed) return this.confirm(position);
      position = this.advance(position, claimed);
      if (read === SNAPSHOT_EVERY) {
        const stored = await this.storedPosition();
        if (stored.number > position.number) position = stored;
      }
    }
  }

  private async storedPosition(): Promise<Position<State>> {
    return (await this.store.get<Position<State>>(this.snapshotKey)) ?? { number: 0, state: this.rules.initial() };
  }

  private advance({ number, state }: Position<State>, { entry }: Claimed<Entry>): Position<State> {
    return this.confirm({ number: number + 1, state: this.rules.apply(state, entry) });
  }

  private confirm(position: Position<State>): Position<State> {
    this.position = position;
    this.confirmedAt = Date.now();
    return position;
  }

  private async copyLast(): Promise<void> {
    if (!this.uncopied) return;
    await this.store.put(this.entryKey(this.uncopied.number), this.uncopied.claimed);
    this.uncopied = undefined;
  }

  private async snapshot(position: Position<State>): Promise<void> {
    await this.store.put(this.snapshotKey, position).catch(() => log.warn({ sequence: this.name }, 'snapshot skipped'));
  }

  private get snapshotKey(): string {
    return `${this.name}.snapshot`;
  }

  private entryKey(number: number): string {
    return `${this.name}.e${String(number).padStart(10, '0')}`;
  }
}
