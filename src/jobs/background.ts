import { messageOf } from '../base/errors.js';
import { log } from '../base/log.js';

/** Work that no reply waits for, but that a clean exit does. */
export class Background {
  private readonly pending = new Set<Promise<unknown>>();

  /** For work that any process can redo, so a failure is only logged. */
  run(what: string, work: Promise<unknown>): Promise<void> {
    return this.hold(work).then(
      () => {},
      (error) => log.warn({ reason: messageOf(error) }, `${what} was put off`),
    );
  }

  hold<T>(work: Promise<T>): Promise<T> {
    this.pending.add(work);
    return work.finally(() => this.pending.delete(work));
  }

  async drain(): Promise<void> {
    while (this.pending.size) await Promise.allSettled(this.pending);
  }
}
