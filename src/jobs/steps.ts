import { randomBytes } from 'node:crypto';
import { OutageError } from '../base/errors.js';
import { once } from '../base/once.js';
import { listAll } from '../store/store.js';
import { jobScopedKey } from './record.js';
import type { Work } from './runtime.js';

/** A job's write-once values. Each candidate is stored under its own nonce, and a claim picks one for good. */
export class Steps {
  private readonly storedCandidates = once(async () => {
    const prefix = jobScopedKey(this.work.job.id, 'step', '');
    const nonceOf = new Map<string, string>();
    for await (const candidate of listAll(this.work.store, prefix)) {
      const dot = candidate.lastIndexOf('.');
      nonceOf.set(candidate.slice(0, dot), candidate.slice(dot + 1));
    }
    return nonceOf;
  });

  private readonly nonceOf = new Map<string, string>();

  constructor(private readonly work: Work) {}

  /** `compute` is given a nonce, for any records that it writes itself. */
  async valueOf<T>(name: string, compute: (nonce: string) => Promise<T>): Promise<T> {
    const { store, job, isNew } = this.work;
    const key = jobScopedKey(job.id, 'step', name);
    let nonce = this.nonceOf.get(key) ?? (isNew ? undefined : (await this.storedCandidates()).get(key));
    let computed: { value: T } | undefined;
    if (!nonce) {
      nonce = randomBytes(6).toString('hex');
      computed = { value: await compute(nonce) };
      await store.put(`${key}.${nonce}`, computed);
      this.nonceOf.set(key, nonce);
    }
    const winner = await store.claim(key, nonce);
    const stored = (winner === nonce && computed) || (await store.get<{ value: T }>(`${key}.${winner}`));
    if (!stored)
      throw new OutageError('store_unavailable', "A finished step of this job is missing from Leadline's storage.");
    return stored.value;
  }
}
