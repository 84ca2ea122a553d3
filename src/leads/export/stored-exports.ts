import { randomBytes } from 'node:crypto';
import { listAll } from '../../store/list-all.js';
import type { Store } from '../../store/store.js';
import { type ExportFormat, FORMATS } from './formats.js';

export const EXPORT_KEPT_MS = 7 * 24 * 3_600_000;
export const DOWNLOADS_PATH = '/downloads';

const PREFIX = 'export.';
const KEY = new RegExp(`^export\\.(\\d{13})\\.[0-9a-f]{32}\\.([a-z0-9-]+\\.(${FORMATS.join('|')}))$`);

export interface StoredExport {
  expiresAt: number;
  fileName: string;
  format: ExportFormat;
}

/** Keys sort by expiry, so a sweep reads no record, and hold 128 random bits, so a link cannot be guessed. */
export function newExportKey(title: string, format: ExportFormat, expiresAt: number): string {
  return `${PREFIX}${expiresAt}.${randomBytes(16).toString('hex')}.${fileNameFor(title, format)}`;
}

export function fileNameFor(title: string, format: ExportFormat): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return `${words?.join('-').slice(0, 60) ?? 'leads'}.${format}`;
}

export function readExportKey(key: string): StoredExport | undefined {
  const [, expiresAt, fileName, format] = KEY.exec(key) ?? [];
  return fileName ? { expiresAt: Number(expiresAt), fileName, format: format as ExportFormat } : undefined;
}

/** Deletes the exports that have expired. */
export async function sweepExports(store: Store): Promise<void> {
  const firstLive = `${PREFIX}${Date.now()}`;
  for await (const key of listAll(store, PREFIX)) {
    if (key >= firstLive) return;
    await store.delete(key);
  }
}
