/** What a lead is found by. */
export interface Filing {
  /** Four bits that say what kinds of ID it has. */
  idKinds: number;
  /** Its coordinates as one number, or 0. */
  spot: number;
  hashes: number[];
}

/** Which of the entries with a key count. */
export interface KeyScope {
  /** Those with one of these kinds of ID do not. */
  otherThan: number;
  /** With a spot, those count that have none or lie within the metres. */
  spot: number;
  metres: number;
}

const EVERYWHERE: KeyScope = { otherThan: 0, spot: 0, metres: 0 };
const STEPS_PER_DEGREE = 1e5;
const METRES_PER_STEP = 111_195 / STEPS_PER_DEGREE;
const LONGITUDE_STEPS = 2 ** 26;

export function spotAt(latitude: number, longitude: number): number {
  const row = Math.round((latitude + 90) * STEPS_PER_DEGREE);
  return row * LONGITUDE_STEPS + Math.round((longitude + 180) * STEPS_PER_DEGREE);
}

function metresBetween(spot: number, other: number): number {
  const row = Math.floor(spot / LONGITUDE_STEPS);
  const narrowing = Math.sin((row / STEPS_PER_DEGREE) * (Math.PI / 180));
  const east = ((spot % LONGITUDE_STEPS) - (other % LONGITUDE_STEPS)) * narrowing;
  return Math.hypot(row - Math.floor(other / LONGITUDE_STEPS), east) * METRES_PER_STEP;
}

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
  return [-1 - (owner * 16 + idKinds), spot, ...hashes];
}

const ownerOf = (head: number): number => Math.floor((-1 - head) / 16);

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
  /** The further entries with a hash that repeats, such as a chain's site, side by side to be run through quickly. */
  private readonly crowds = new Map<number, number[]>();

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

  /** The owner of an entry with this hash. */
  find(hash: number, scope = EVERYWHERE, ignored?: ReadonlySet<number>): number | undefined {
    const { numbers, chain } = this;
    for (let at = this.buckets[hash & (this.buckets.length - 1)]; at; at = chain[at]) {
      const owner = numbers[at] === hash ? ownerAmong(this.headAndSpot(at), scope, ignored) : undefined;
      if (owner !== undefined) return owner;
    }
    const crowd = this.crowds.get(hash);
    return crowd && ownerAmong(crowd, scope, ignored);
  }

  private headAndSpot(position: number): number[] {
    let start = position - 2;
    while ((this.numbers[start] as number) >= 0) start--;
    return [this.numbers[start] as number, this.numbers[start + 1] as number];
  }

  private rebuild(length: number): void {
    this.buckets = new Int32Array(2 ** Math.floor(Math.log2(this.numbers.length + 1)));
    this.chain = new Int32Array(this.numbers.length);
    this.crowds.clear();
    this.length = 0;
    this.link(length);
  }

  private link(end: number): void {
    const { numbers, buckets, chain, crowds } = this;
    for (let at = this.length; at < end; at++) {
      const number = numbers[at] as number;
      const bucket = number & (buckets.length - 1);
      const latest = buckets[bucket] as number;
      if (number < 0) at++;
      else if (numbers[latest] !== number) {
        chain[at] = latest;
        buckets[bucket] = at;
      } else if (crowds.has(number)) crowds.get(number)?.push(...this.headAndSpot(at));
      else crowds.set(number, this.headAndSpot(at));
    }
    this.length = end;
  }
}

function ownerAmong(
  headsAndSpots: number[],
  { otherThan, spot, metres }: KeyScope,
  ignored?: ReadonlySet<number>,
): number | undefined {
  // Spots that differ by more than this are too far north or south of each other.
  const reach = (metres / METRES_PER_STEP + 1) * LONGITUDE_STEPS;
  for (let at = 0; at < headsAndSpots.length; at += 2) {
    const head = headsAndSpots[at] as number;
    const held = headsAndSpots[at + 1] as number;
    if ((-1 - head) & otherThan) continue;
    if (spot && held && (Math.abs(spot - held) > reach || metresBetween(spot, held) > metres)) continue;
    if (!ignored?.has(ownerOf(head))) return ownerOf(head);
  }
  return undefined;
}
