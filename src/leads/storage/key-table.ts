/** What a lead is found by. */
export interface Filing {
  /** Two bits that say which kinds of ID it has. */
  idKinds: number;
  /** Its coordinates as one number, or 0. */
  spot: number;
  hashes: number[];
}

export type Accept = (idKinds: number, spot: number) => boolean;

/** 52 bits, which a number holds exactly. Stored indexes depend on every step of it. */
export function hashKey(key: string): number {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (let at = 0; at < key.length; at++) {
    const code = key.charCodeAt(at);
    low = stirred(low ^ code);
    high = stirred(high + low) ^ code;
  }
  return (stirred(high) >>> 12) * 2 ** 32 + (stirred(low ^ high) >>> 0);
}

function stirred(bits: number): number {
  const product = Math.imul(bits ^ (bits >>> 16), 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x7feb352d) + 1;
}

/** A filing as numbers: a negative one that holds its owner and kinds of ID, then its spot, then its hashes. */
export function entryOf(owner: number, { idKinds, spot, hashes }: Filing): number[] {
  return [-1 - (owner * 4 + idKinds), spot, ...hashes];
}

const ownerOf = (head: number): number => Math.floor((-1 - head) / 4);

export function withoutOwners(entries: Float64Array, owners: ReadonlySet<number>): Float64Array {
  let isKept = true;
  return entries.filter((number) => {
    if (number < 0) isKept = !owners.has(ownerOf(number));
    return isKept;
  });
}

/** A hash table over entries that lie end to end. A `Map` of a full project's keys would take five times the memory. */
export class KeyTable {
  private length = 0;
  /** For each bucket and each hash, the position of the next hash in the bucket. 0 ends the chain. */
  private buckets = new Int32Array(0);
  private chain = new Int32Array(0);

  constructor(private numbers: Float64Array = new Float64Array(0)) {
    this.rebuild(numbers.length);
  }

  get entries(): Float64Array {
    return this.numbers.subarray(0, this.length);
  }

  get bytes(): number {
    return this.numbers.byteLength + this.buckets.byteLength + this.chain.byteLength;
  }

  add(entry: number[]): void {
    const end = this.length + entry.length;
    if (end > this.numbers.length) {
      const larger = new Float64Array(Math.ceil(end * 1.5));
      larger.set(this.entries);
      this.numbers = larger;
      this.rebuild(this.length);
    }
    this.numbers.set(entry, this.length);
    this.link(end);
  }

  /** The owner of the latest entry with this hash that is accepted. */
  find(hash: number, accept?: Accept, ignored?: ReadonlySet<number>): number | undefined {
    const { numbers, chain } = this;
    for (let at = this.buckets[hash & (this.buckets.length - 1)]; at; at = chain[at]) {
      if (numbers[at] !== hash) continue;
      let start = at - 2;
      while ((numbers[start] as number) >= 0) start--;
      const head = numbers[start] as number;
      if (accept && !accept((-1 - head) & 3, numbers[start + 1] as number)) continue;
      if (!ignored?.has(ownerOf(head))) return ownerOf(head);
    }
    return undefined;
  }

  private rebuild(length: number): void {
    this.buckets = new Int32Array(2 ** Math.floor(Math.log2(this.numbers.length + 1)));
    this.chain = new Int32Array(this.numbers.length);
    this.length = 0;
    this.link(length);
  }

  private link(end: number): void {
    const { numbers, buckets, chain } = this;
    for (let at = this.length; at < end; at++) {
      const number = numbers[at] as number;
      if (number < 0) at++;
      else {
        const bucket = number & (buckets.length - 1);
        chain[at] = buckets[bucket] as number;
        buckets[bucket] = at;
      }
    }
    this.length = end;
  }
}
