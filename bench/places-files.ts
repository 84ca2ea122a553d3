import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import zlib from 'node:zlib';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { distanceKm } from '../src/geography/geometry.js';
import { requireArea, townsOf } from '../src/geography/locations.js';
import type { FakePlace, PublishedFile } from '../test/places/fake-overture/index.js';
import { parquetOptions } from '../test/places/fake-overture/parquet.js';
import { PARENTS, TOWNS } from '../test/places/fake-overture/places.js';

export const FOLDER = join(tmpdir(), 'leadline-bench-places-1');
const GROUP_ROWS = 18_000;
const CITY_GROUPS = 10;
const STATE_GROUPS = 111;
const FILES = 16;
const FOOTER_BYTES = 1_650_000;
const CATEGORIES = [...PARENTS.keys()];

let seed = 1;
function random(): number {
  seed = (seed + 0x6d2b79f5) | 0;
  let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}
const below = (limit: number) => Math.floor(random() * limit);
/** A few items are common and most are rare. */
const skewed = (items) => items[Math.floor(random() ** 3 * items.length)];
const digits = (count: number, base = 10) => Array.from({ length: count }, () => below(base).toString(base)).join('');
const sometimes = (share: number, value: string) => (random() < share ? [value] : undefined);
const syllable = () => 'bcdfghklmnprstvw'[below(16)] + 'aeiou'[below(5)] + ['', 'n', 'r', 's'][below(4)];
const WORDS = Array.from({ length: 20_000 }, () => Array.from({ length: 2 + below(2) }, syllable).join(''));

/** With the shares of dentists, sites, emails, phones and low confidence that Overture's data for Boulder has. */
function madeUp(city: string, latitude: number, longitude: number): FakePlace {
  const words = Array.from({ length: 2 + below(2) }, () => skewed(WORDS));
  const domain = `${words.join('')}.example`;
  const kind = random();
  return {
    id: [8, 4, 4, 4, 12].map((length) => digits(length, 16)).join('-'),
    name: words.join(' '),
    category: kind < 0.01 ? 'dental_clinic' : kind < 0.08 ? null : skewed(CATEGORIES),
    confidence: random() < 0.2 ? random() * 0.4 : 1 - random() ** 2 * 0.6,
    websites: sometimes(0.91, `https://www.${domain}/`),
    emails: sometimes(0.53, `${skewed(WORDS)}@${domain}`),
    phones: sometimes(0.92, `+1512${2 + below(8)}${digits(6)}`),
    socials: sometimes(0.7, `https://www.facebook.com/1${digits(14)}`),
    street: `${1 + below(9000)} ${WORDS[below(400)]} St`,
    postalCode: `787${digits(2)}-${digits(4)}`,
    city,
    latitude,
    longitude,
  };
}

/** Row groups of two places each, far from Texas, make the footer as long as a real file's. */
function fileOf(groups: (() => FakePlace[])[]): Buffer {
  const write = (all: (() => FakePlace[])[]) => {
    const writer = new ByteWriter();
    const parquet = new ParquetWriter({ writer, ...parquetOptions([]) });
    for (const group of all) parquet.write({ ...parquetOptions(group()), rowGroupSize: GROUP_ROWS });
    parquet.finish();
    return Buffer.from(writer.getBuffer());
  };
  const filler = () => [0, 1].map(() => madeUp('Elsewhere', 60 + random(), -100 + random()));
  const probe = write(Array(20).fill(filler));
  const count = Math.round(FOOTER_BYTES / (probe.readUInt32LE(probe.length - 8) / 20));
  return write([...groups, ...Array(count - groups.length).fill(filler)]);
}

function texas(): Buffer {
  const { latitude, longitude } = TOWNS.austin;
  const group = (place: () => FakePlace) => () => Array.from({ length: GROUP_ROWS }, place);
  const austin = Array.from({ length: CITY_GROUPS }, (_, strip) =>
    group(() => madeUp('Austin', latitude - 0.15 + (strip + random()) * 0.03, longitude - 0.12 + random() * 0.24)),
  );
  const others = townsOf(requireArea('Texas'))
    .filter((town) => distanceKm(town, TOWNS.austin) > 70)
    .slice(0, STATE_GROUPS - CITY_GROUPS)
    .map((town) => group(() => madeUp(town.name, town.latitude + random() * 0.1, town.longitude + random() * 0.1)));
  return fileOf([...austin, ...others]);
}

function kept(name: string, make: () => Buffer): Buffer {
  const path = join(FOLDER, name);
  if (!existsSync(path)) {
    if (!zlib.zstdCompressSync) throw new Error('Run this once on Node 24, which can compress the files.');
    console.error(`Writing ${path}, once.`);
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(path, make());
  }
  return readFileSync(path);
}

/** Sixteen files. One holds Texas: two million made-up places, of which 180,000 are in Austin. */
export function benchFiles(): PublishedFile[] {
  const elsewhere = Array.from({ length: FILES - 1 }, (_, at) => ({
    bytes: kept(`elsewhere-${at}.parquet`, () => (at ? readFileSync(join(FOLDER, 'elsewhere-0.parquet')) : fileOf([]))),
    bbox: [-100, 60, -99, 61],
  }));
  return [{ bytes: kept('texas.parquet', texas), bbox: [-107, 25, -93, 61] }, ...elsewhere];
}
