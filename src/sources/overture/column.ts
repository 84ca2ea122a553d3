import zlib from 'node:zlib';
import { decompress } from 'fzstd';
import type { CompressionCodec, Compressors, DecodedArray, SchemaElement } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getSchemaPath } from 'hyparquet/src/schema.js';

export type Cell = string | number;

export interface EncodedColumn {
  bytes: Uint8Array;
  codec: CompressionCodec;
  schema: SchemaElement[];
  path: string[];
}

/** `position` is the value's place in its row's list, or 0. */
export type CellVisitor = (row: number, value: Cell, position: number) => void;

// Node 22.15 and later.
const { zstdDecompressSync } = zlib as { zstdDecompressSync?(bytes: Uint8Array, options: object): Uint8Array };
const compressors: Compressors = {
  ZSTD: (bytes, size) =>
    zstdDecompressSync?.(bytes, { chunkSize: Math.max(64, size + 1) }) ?? decompress(bytes, new Uint8Array(size)),
  GZIP: (bytes) => zlib.gunzipSync(bytes),
};
const utf8 = new TextDecoder();
const cellOf = (value: unknown): Cell => (value instanceof Uint8Array ? utf8.decode(value) : Number(value));

/**
 * Visits the values that one column of a row group has in the rows marked in `wanted`. hyparquet's own readers build
 * every row's lists and strings, which costs several times as much, so only its page decoders are used.
 */
export function visitCells(
  { bytes, codec, schema, path }: EncodedColumn,
  wanted: Uint8Array,
  visit: CellVisitor,
): void {
  const schemaPath = getSchemaPath(schema, path);
  const element = schemaPath.at(-1)?.element;
  if (!element?.type) throw new Error(`${path.join('.')} holds no values`);
  const decoder = {
    pathInSchema: path,
    type: element.type,
    element,
    schemaPath,
    codec,
    compressors,
    parsers: DEFAULT_PARSERS,
  };
  const present = getMaxDefinitionLevel(schemaPath);
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  const lastWanted = wanted.lastIndexOf(1);
  let dictionary: DecodedArray = [];
  const words: Cell[] = [];
  let row = -1;
  let position = 0;

  while (reader.offset < bytes.length && row <= lastWanted) {
    const header = parquetHeader(reader);
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = readPage(reader, header, decoder, undefined, 0).data ?? [];
      continue;
    }
    const packed = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
    reader.offset += packed.length;
    const { data_page_header: v1, data_page_header_v2: v2, uncompressed_page_size: size } = header;
    const page = v1 ?? v2;
    if (!page) continue;
    const { definitionLevels, repetitionLevels, dataPage } = v1
      ? readDataPage(decompressPage(packed, size, codec, compressors), v1, decoder)
      : readDataPageV2(packed, header, decoder);
    const usesDictionary = page.encoding.endsWith('_DICTIONARY');
    const isList = repetitionLevels.length > 0;

    for (let entry = 0, next = 0; entry < page.num_values; entry++) {
      if (isList && repetitionLevels[entry]) position++;
      else {
        row++;
        position = 0;
      }
      if (present && definitionLevels[entry] !== present) continue;
      const value = dataPage[next++];
      if (!wanted[row]) continue;
      if (usesDictionary) words[value] ??= cellOf(dictionary[value]);
      visit(row, usesDictionary ? (words[value] as Cell) : cellOf(value), position);
    }
  }
}
