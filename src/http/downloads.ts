import { Router } from 'express';
import { CONTENT_TYPES } from '../leads/export/formats.js';
import { DOWNLOADS_PATH, readExportKey } from '../leads/export/stored-exports.js';
import type { Deployment } from './deployment.js';
import { HttpError } from './errors.js';

/** Mounted before access control: a browser brings no token, so the unguessable key is the permission. */
export function downloadsRouter({ services }: Deployment): Router {
  return Router().get(`${DOWNLOADS_PATH}/:key`, async ({ params: { key } }, res, next) => {
    const gone = new HttpError(
      'NOT_FOUND',
      'There is no such export. Exports last 7 days; call export_results to make a new one.',
    );
    const stored = readExportKey(key);
    const path = stored && stored.expiresAt > Date.now() && (await services.store.filePath(key));
    if (!stored || !path) throw gone;
    const headers = { 'Content-Type': CONTENT_TYPES[stored.format], 'Cache-Control': 'no-store' };
    // The data directory is usually under a dot folder, such as ~/.local.
    res.download(path, stored.fileName, { headers, dotfiles: 'allow' }, (error) => {
      if (error && !res.headersSent) next(gone);
    });
  });
}
