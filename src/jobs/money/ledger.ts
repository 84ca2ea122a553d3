import { EventEmitter } from 'node:events';
import { apifyClock } from '../../apify/clock.js';
import { Sequence } from '../../store/sequence.js';
import type { Store } from '../../store/store.js';
import type { Background } from '../background.js';
import { BOOK_RULES, type Books, type BooksEntry, type HoldRef, type Posting, post } from './books.js';

const WRITE_BEHIND_MS = 1000;
const SHOWN_FOR_MS = 5 * 60_000;

type Decide<T> = (books: Books) => { postings?: Posting[]; result: T };

interface Waiting {
  decide: Decide<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The owner's spend, in one order for all processes. Decisions that are waiting together share one entry. */
export class Ledger {
  /** Emits `freed` when this process gives money back. */
  readonly events = new EventEmitter().setMaxListeners(0);
  private readonly sequence: Sequence<Books, BooksEntry>;
  private waiting: Waiting[] = [];
  private unwritten: Posting[] = [];
  /** The last view, kept up to date with `unwritten`. */
  private shown: { stored: Books; at: number; books: Books } | undefined;
  private writing: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    store: Store,
    private readonly background: Background,
  ) {
    this.sequence = new Sequence(store, 'ledger', BOOK_RULES);
  }

  /** The books as this process knows them, read again if that is more than `maxAgeMs` old. For showing, not deciding. */
  async view(maxAgeMs = SHOWN_FOR_MS): Promise<Books> {
    const books = this.sequence.recent(maxAgeMs) ?? (await this.sequence.read());
    const at = apifyClock.now();
    if (this.shown?.stored !== books || Math.abs(at - this.shown.at) > WRITE_BEHIND_MS) {
      this.shown = { stored: books, at, books: BOOK_RULES.apply(books, { at, postings: this.unwritten }) };
    }
    return this.shown.books;
  }

  /** Decides on the latest books and writes the postings, as one step. `decide` may run more than once. */
  transact<T>(decide: Decide<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.waiting.push({ decide, resolve, reject });
      this.write();
    });
  }

  /** For postings whose loss only leaves money reserved for longer. */
  postLater(posting: Posting): void {
    this.unwritten.push(posting);
    if (this.shown) post(this.shown.books, posting);
    this.timer ??= setTimeout(() => this.write(), WRITE_BEHIND_MS).unref();
    if (posting.kind === 'settle') this.events.emit('freed');
  }

  settle({ id, nonce }: HoldRef, usd: number, spentAt = apifyClock.now()): void {
    this.postLater({ kind: 'settle', id, nonce, usd, spentAt });
  }

  sweep(): Promise<boolean> {
    return this.sequence.sweep();
  }

  write(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.writing || !(this.waiting.length || this.unwritten.length)) return;
    this.writing = this.writeEntry().finally(() => {
      this.writing = undefined;
      if (this.waiting.length) this.write();
    });
    this.background.run('a spend record', this.writing);
  }

  private async writeEntry(): Promise<void> {
    const batch = this.waiting.splice(0);
    const behind = [...this.unwritten];
    let results: unknown[] = [];
    try {
      await this.sequence.append((stored) => {
        // An entry's time drops older spend for good, so this machine's word for it is not enough.
        const entry = { at: apifyClock.isKnown ? apifyClock.now() : 0, postings: [...behind] };
        const books = BOOK_RULES.apply(stored, entry);
        results = batch.map(({ decide }) => {
          const { postings = [], result } = decide(books);
          for (const posting of postings) post(books, posting);
          entry.postings.push(...postings);
          return result;
        });
        return entry.postings.length ? entry : undefined;
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
      throw error;
    }
    this.unwritten = this.unwritten.slice(behind.length);
    if (this.unwritten.length) this.timer ??= setTimeout(() => this.write(), WRITE_BEHIND_MS).unref();
    for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
  }
}
