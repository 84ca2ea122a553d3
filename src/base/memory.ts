import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** What a 512 MB run can spare beside the idle process, its caches and the calls that take no turn. */
export const HEAVY_WORK_MB = 200;
const FIRST_SLAB_BYTES = 2 ** 20;
/** glibc keeps freed blocks of up to 32 MB for itself, where the heap cannot use them. */
const SLAB_BYTES = 33 * 2 ** 20;
const ITEMS_PER_TURN = 2000;

/** Megabytes that are lent in the order in which they were asked for. Whoever asks for more than all runs alone. */
export class Allowance {
  private lentMb = 0;
  private readonly waiting = new Set<{ megabytes: number; admit(): void }>();

  constructor(private readonly totalMb: number) {}

  get isIdle(): boolean {
    return this.lentMb === 0;
  }

  /** Resolves with the function that gives them back, to be called once. Rejects if `signal` aborts first. */
  borrow(wantedMb: number, signal?: AbortSignal): Promise<() => void> {
    const megabytes = Math.min(Math.max(1, Math.ceil(wantedMb)), this.totalMb);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => {
        this.waiting.delete(borrower);
        reject(signal?.reason);
        this.admitNext();
      };
      const admit = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve(() => {
          this.lentMb -= megabytes;
          this.admitNext();
        });
      };
      const borrower = { megabytes, admit };
      signal?.addEventListener('abort', leave);
      this.waiting.add(borrower);
      this.admitNext();
    });
  }

  private admitNext(): void {
    for (const borrower of this.waiting) {
      if (this.lentMb + borrower.megabytes > this.totalMb) return;
      this.waiting.delete(borrower);
      this.lentMb += borrower.megabytes;
      borrower.admit();
    }
  }
}

/** As `leadline.ts` sets it at the start. */
const USUAL_GROWTH_PERCENT = 50;
const TIGHT_GROWTH_PERCENT = 25;

const letHeapGrowBy = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`);

let collect: ((options: object) => void) | undefined;

/** V8 does not know the run's limit, and would let the largest work and its neighbours pile on each other's garbage. */
function collectGarbage(): void {
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as (options: object) => void;
  // On Node 24 only this flavour gives the emptied pages back, which buffers cannot otherwise use.
  collect({ type: 'major', flavor: 'last-resort' });
}

const heavyWork = new Allowance(HEAVY_WORK_MB);
const turns = new AsyncLocalStorage<{ isOver: boolean }>();

/**
 * Runs `work`, which holds about `megabytes` at its peak, once the process has room for it. Work within another's
 * turn is covered by that turn and runs at once. `work` must not wait for a job or a client, which may be in the queue.
 */
export async function withMemory<T>(megabytes: number, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  if (turns.getStore()?.isOver === false) return work();
  const giveBack = await heavyWork.borrow(megabytes, signal);
  const turn = { isOver: false };
  const takesAll = megabytes >= HEAVY_WORK_MB;
  try {
    if (takesAll) {
      letHeapGrowBy(TIGHT_GROWTH_PERCENT);
      collectGarbage();
    }
    return await turns.run(turn, work);
  } finally {
    turn.isOver = true;
    if (takesAll) {
      collectGarbage();
      letHeapGrowBy(USUAL_GROWTH_PERCENT);
    }
    giveBack();
    // Before Node 24, tracking turns slows every promise in the process.
    if (heavyWork.isIdle) turns.disable();
  }
}

/** Keeps much text as UTF-8 outside the heap. Once it is let go, the memory goes back to the system. */
export class TextSlabs {
  private slab = Buffer.allocUnsafeSlow(FIRST_SLAB_BYTES);
  private used = 0;

  add(text: string): Buffer {
    const bytes = Buffer.byteLength(text);
    if (this.used + bytes > this.slab.length) {
      this.slab = Buffer.allocUnsafeSlow(Math.max(bytes, SLAB_BYTES));
      this.used = 0;
    }
    const start = this.used;
    this.used += this.slab.write(text, start);
    return this.slab.subarray(start, this.used);
  }
}

/** As `map`, but other requests and keepalives are served while a long list is worked through. */
export async function mapInTurns<Item, Result>(items: Item[], change: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    if (results.push(change(item)) % ITEMS_PER_TURN === 0) await setImmediate();
  }
  return results;
}
