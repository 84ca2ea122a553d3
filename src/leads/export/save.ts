import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { LeadlineError } from '../../base/errors.js';
import type { Reply } from '../../base/reply.js';
import type { FileLocation, Store } from '../../store/store.js';
import { CONTENT_TYPES, type ExportFormat } from './formats.js';
import type { SpooledExport } from './spooled-export.js';
import { DOWNLOADS_PATH, EXPORT_KEPT_MS, type ExportOrigin, fileNameFor, newExportKey } from './stored-exports.js';

const SAMPLED_ROWS = 2000;

export interface ExportName {
  origin: ExportOrigin;
  title: string;
  format: ExportFormat;
  /** The REST route that streams the same rows. */
  route: string;
}

/** Stores an export and says where it is. One that no record can hold becomes several whole files. */
export async function saveExport(
  spooled: SpooledExport,
  { origin, title, format, route }: ExportName,
  store: Store,
  baseUrl: string | undefined,
): Promise<Reply> {
  const expiry = Date.now() + EXPORT_KEPT_MS;
  const stored: { key: string; location: FileLocation }[] = [];
  const total = spooled.positions.length;
  const put = async (positions: number[]): Promise<void> => {
    const suffix = positions.length < total ? `-part-${stored.length + 1}` : '';
    const key = newExportKey(origin, fileNameFor(title, format, suffix), expiry);
    const open = (): Readable => Readable.from(spooled.write(positions), { objectMode: false });
    try {
      stored.push({ key, location: await store.putFile(key, { open, contentType: CONTENT_TYPES[format] }) });
    } catch (error) {
      const isTooLarge = error instanceof LeadlineError && error.code === 'too_large';
      if (!isTooLarge || positions.length === 1 || !store.maxFileBytes) throw error;
      for (const half of split(positions, 2)) await put(half);
    }
  };
  try {
    for (const part of split(spooled.positions, await partsNeeded(spooled, store))) await put(part);
  } catch (error) {
    await Promise.allSettled(stored.map(({ key }) => store.delete(key)));
    throw error;
  }

  const addresses = stored.map(({ key, location }) => {
    if (location.kind !== 'local') return { url: location.url };
    return baseUrl ? { url: `${baseUrl}${DOWNLOADS_PATH}/${key}` } : { path: location.path };
  });
  const unsigned = stored.filter(({ location }) => location.kind === 'console');
  const notes = unsigned.map(
    ({ key }) => `Apify gave no signed link. Open the url in Apify Console, signed in, and download the record ${key}.`,
  );
  if (stored.length > 1) {
    notes.unshift(
      `One Apify record cannot hold these rows, so "urls" has them in ${stored.length} files with the same columns. "url" streams them as one, and needs this server's credentials.`,
    );
  }
  const where =
    stored.length > 1 ? { url: baseUrl && baseUrl + route, urls: addresses.map(({ url }) => url) } : addresses[0];
  return { status: 'done', total, format, ...where, expiresAt: new Date(expiry).toISOString(), notes };
}

/** Judged by a sample, since writing the whole file only to find it too large would double the work. */
async function partsNeeded({ positions, bytes, write }: SpooledExport, { maxFileBytes }: Store): Promise<number> {
  if (!maxFileBytes || bytes < maxFileBytes) return 1;
  const stride = Math.ceil(positions.length / SAMPLED_ROWS);
  const sample = positions.filter((_, at) => at % stride === 0);
  const packed = gzipSync(await buffer(Readable.from(write(sample), { objectMode: false })));
  return Math.ceil(((packed.length / sample.length) * positions.length) / maxFileBytes);
}

function split(positions: number[], parts: number): number[][] {
  const size = Math.ceil(positions.length / parts);
  const starts = Array.from({ length: Math.ceil(positions.length / size) }, (_, part) => part * size);
  return starts.map((start) => positions.slice(start, start + size));
}
