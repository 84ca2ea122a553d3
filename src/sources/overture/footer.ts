import { type ColumnMetaData, type CompressionCodec, parquetMetadata, type SchemaElement } from 'hyparquet';
import type { Box } from '../../geography/geometry.js';
import { changedFormat } from './catalogue.js';
import { type ByteRange, download } from './download.js';

/** The columns that Leadline reads, by their paths without the levels that make a list. */
export const FIELD_PATHS = {
  id: 'id',
  name: 'names.primary',
  brand: 'brand.names.primary',
  categories: 'taxonomy.hierarchy',
  confidence: 'confidence',
  status: 'operating_status',
  longitude: 'bbox.xmin',
  latitude: 'bbox.ymin',
  websites: 'websites',
  emails: 'emails',
  phones: 'phones',
  socials: 'socials',
  street: 'addresses.freeform',
  city: 'addresses.locality',
  postalCode: 'addresses.postcode',
  region: 'addresses.region',
  country: 'addresses.country',
} as const;

export type PlaceField = keyof typeof FIELD_PATHS;

export interface Chunk extends ByteRange {
  codec: CompressionCodec;
}

/** The little of a file's footer that a search needs. It is cached as JSON. */
export interface Footer {
  schema: SchemaElement[];
  paths: Record<PlaceField, string[]>;
  groups: { rows: number; box: Box; chunks: Record<PlaceField, Chunk> }[];
}

const FIELDS = Object.keys(FIELD_PATHS) as PlaceField[];
const LIST_LEVELS = new Set(['list', 'element', 'item', 'bag', 'array', 'array_element']);
/** The footer's length, then "PAR1". */
const TRAILER_BYTES = 8;

export async function readFooter(copies: string[]): Promise<Footer> {
  // Azure serves no range that counts from the end, so the size is asked first.
  const { fileBytes: end } = await download(copies, { start: 0, end: 1 });
  const trailer = Buffer.from((await download(copies, { start: Math.max(0, end - TRAILER_BYTES), end })).bytes);
  if (trailer.toString('latin1', 4) !== 'PAR1') throw changedFormat('a file is not Parquet');
  const { bytes } = await download(copies, { start: Math.max(0, end - TRAILER_BYTES - trailer.readUInt32LE()), end });
  const { schema, row_groups } = decoding(() => parquetMetadata(bytes, { geoparquet: false }));
  const groups = row_groups
    .filter(({ num_rows }) => num_rows > 0)
    .map(({ num_rows, columns }) => ({ rows: Number(num_rows), columns: columns.map((column) => column.meta_data) }));

  const allPaths = groups[0]?.columns.map((column) => column?.path_in_schema ?? []) ?? [];
  const names = allPaths.map((path) => path.filter((level) => !LIST_LEVELS.has(level)).join('.'));
  const missing = Object.values(FIELD_PATHS).filter((path) => groups.length && !names.includes(path));
  if (missing.length) throw changedFormat(`its files lack the column ${missing.join(', ')}`);
  const positions = byField((field) => names.indexOf(FIELD_PATHS[field]));
  return {
    schema,
    paths: byField((field) => allPaths[positions[field]] ?? []),
    groups: groups.map(({ rows, columns }) => {
      const [west, east] = boundsOf(columns[positions.longitude], 180);
      const [south, north] = boundsOf(columns[positions.latitude], 90);
      return {
        rows,
        box: { west, south, east, north },
        chunks: byField((field) => chunkOf(columns[positions[field]])),
      };
    }),
  };
}

/** Turns the library's complaint about bytes that it cannot read into one that a user can act on. */
export function decoding<T>(decode: () => T): T {
  try {
    return decode();
  } catch (cause) {
    throw Object.assign(changedFormat('a file could not be decoded'), { cause });
  }
}

function byField<T>(valueFor: (field: PlaceField) => T): Record<PlaceField, T> {
  return Object.fromEntries(FIELDS.map((field) => [field, valueFor(field)])) as Record<PlaceField, T>;
}

function boundsOf(column: ColumnMetaData | undefined, limit: number): [number, number] {
  const { min, max, min_value = min, max_value = max } = column?.statistics ?? {};
  return Number.isFinite(min_value) && Number.isFinite(max_value)
    ? [Number(min_value), Number(max_value)]
    : [-limit, limit];
}

function chunkOf(column: ColumnMetaData | undefined): Chunk {
  if (!column) throw changedFormat('a file has a column without its description');
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  return { start, end: start + Number(column.total_compressed_size), codec: column.codec };
}
