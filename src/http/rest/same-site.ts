import type { Request } from 'express';
import { baseUrlOf } from '../caller.js';
import type { ServerSettings } from '../deployment.js';
import { HttpError } from '../errors.js';

/**
 * Stricter than the server's rule for origins, which lets in any loopback port, any origin on Apify, and an image or
 * a link, which sends no `Origin` at all.
 */
export function refuseOtherSites(req: Request, config: ServerSettings): void {
  const origin = req.get('origin');
  if (origin && origin !== '*' && config.allowedOrigins.includes(origin)) return;
  const site = req.get('sec-fetch-site');
  if (site ? site === 'same-origin' || site === 'none' : !origin || isOwn(origin, req, config)) return;
  throw new HttpError(
    'FORBIDDEN',
    'A page of another site cannot use this route. To allow one, name its origin in LEADLINE_ALLOWED_ORIGINS.',
  );
}

function isOwn(origin: string, req: Request, config: ServerSettings): boolean {
  const host = URL.parse(origin)?.host;
  return !!host && [req.headers.host, URL.parse(baseUrlOf(req, config))?.host].includes(host);
}
