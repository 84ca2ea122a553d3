import zlib from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { type FakePlace, overtureRow } from './places.js';

export interface FileOptions {
  rowGroupSize?: number;
  /** Both have been published. */
  boxType?: 'FLOAT' | 'DOUBLE';
  /** Top-level columns to leave out, as a later schema might. */
  without?: string[];
  pageSize?: number;
}

const MAX_BLOCK = 128 * 1024;

/** Node 20 cannot compress with Zstandard, but a frame of uncompressed blocks is valid too. */
function rawZstandardFrame(bytes: Uint8Array): Uint8Array {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0]);
  header.writeUInt32LE(bytes.length, 5);
  const parts: Uint8Array[] = [header];
  for (let start = 0; start === 0 || start < bytes.length; start += MAX_BLOCK) {
    const block = bytes.subarray(start, start + MAX_BLOCK);
    const blockHeader = Buffer.alloc(3);
    blockHeader.writeUIntLE((block.length << 3) | Number(start + MAX_BLOCK >= bytes.length), 0, 3);
    parts.push(blockHeader, block);
  }
  return Buffer.concat(parts);
}

const leaf = (name, type, more = {}) => [{ name, type, repetition_type: 'OPTIONAL', ...more }];
const text = (name, more = {}) => leaf(name, 'BYTE_ARRAY', { converted_type: 'UTF8', ...more });
const group = (name, children, more = {}) => [
  { name, repetition_type: 'OPTIONAL', num_children: children.length, ...more },
  ...children.flat(),
];
const REPEATED = { repetition_type: 'REPEATED' };
const list = (name, element) => group(name, [group('list', [element], REPEATED)], { converted_type: 'LIST' });
const texts = (name) => list(name, text('element'));
const between = list('between', leaf('element', 'DOUBLE'));
const names = group('names', [
  text('primary'),
  group('common', [group('key_value', [text('key', { repetition_type: 'REQUIRED' }), text('value')], REPEATED)], {
    converted_type: 'MAP',
  }),
  list(
    'rules',
    group('element', [
      text('variant'),
      text('language'),
      group('perspectives', [text('mode'), texts('countries')]),
      text('value'),
      between,
      text('side'),
    ]),
  ),
]);

function columnsOf(boxType: string) {
  const source = ['property', 'dataset', 'license', 'record_id', 'update_time'].map((name) => text(name));
  const address = ['freeform', 'locality', 'postcode', 'region', 'country'].map((name) => text(name));
  const corners = ['xmin', 'xmax', 'ymin', 'ymax'].map((name) => leaf(name, boxType));
  return [
    text('id'),
    leaf('geometry', 'BYTE_ARRAY'),
    leaf('confidence', 'DOUBLE'),
    ...['websites', 'emails', 'socials', 'phones'].map(texts),
    group('brand', [text('wikidata'), names]),
    list('addresses', group('element', address)),
    names,
    list('sources', group('element', [...source, leaf('confidence', 'DOUBLE'), between])),
    text('operating_status'),
    text('basic_category'),
    group('taxonomy', [text('primary'), texts('hierarchy'), texts('alternates')]),
    leaf('version', 'INT32'),
    group('bbox', corners),
  ];
}

/** What hyparquet-writer needs to write the places in Overture's schema, in the order given. */
export function parquetOptions(places: FakePlace[], options: FileOptions = {}) {
  const { rowGroupSize = 500, boxType = 'FLOAT', without = [], pageSize } = options;
  const columns = columnsOf(boxType).filter(([{ name }]) => !without.includes(name));
  const rows = places.map(overtureRow);
  return {
    schema: [{ name: 'root', num_children: columns.length }, ...columns.flat()],
    columnData: columns.map(([{ name }]) => ({ name, data: rows.map((row) => row[name] ?? null), offsetIndex: false })),
    codec: 'ZSTD',
    compressors: { ZSTD: zlib.zstdCompressSync ?? rawZstandardFrame },
    rowGroupSize,
    pageSize,
  };
}

export function parquetFile(places: FakePlace[], options?: FileOptions): Buffer {
  return Buffer.from(parquetWriteBuffer(parquetOptions(places, options)));
}
