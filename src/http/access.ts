import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';
import type { ServerSettings } from './deployment.js';
import { HttpError } from './errors.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
const CONTAINER_HOST = /(^|\.)runs\.apify\.net\.?$/;

export function isLoopback(hostname: string | undefined): boolean {
  return LOOPBACK.test(hostname ?? '');
}

export function presentedToken(req: Request): string | undefined {
  const bearer = /^Bearer\s+(\S+)/i.exec(req.headers.authorization ?? '')?.[1];
  if (bearer) return bearer;
  const { token } = req.query;
  return (typeof token === 'string' && token.trim()) || undefined;
}

/** Whether the request would be let in. For open routes that show the owner more. */
export function isOwner(req: Request, config: ServerSettings): boolean {
  return !(routeRefusal(req, config) ?? callerRefusal(req, config));
}

/** Judges where a request came from, which a CORS preflight shares with the request that follows it. */
export function routeRefusal(req: Request, config: ServerSettings): HttpError | undefined {
  const hostname = req.hostname?.toLowerCase() ?? '';
  if (config.onApify && CONTAINER_HOST.test(hostname)) {
    return forbidden("The run's container URL skips Apify's sign-in. Use the Actor's Standby URL, under apify.actor.");
  }
  const checksHost = isLoopback(config.host) || config.allowedHosts.length > 0;
  if (!config.onApify && checksHost && !isLoopback(hostname) && !config.allowedHosts.includes(hostname)) {
    return forbidden(`The host "${hostname}" is not allowed. To allow it, add it to LEADLINE_ALLOWED_HOSTS.`);
  }
  const { origin, host } = req.headers;
  if (origin && !allowsOrigin(origin, host, config)) {
    return forbidden(`The origin "${origin}" is not allowed. To allow it, add it to LEADLINE_ALLOWED_ORIGINS.`);
  }
  return undefined;
}

/** Judges who is asking. */
export function callerRefusal(req: Request, config: ServerSettings): HttpError | undefined {
  if (config.onApify) {
    const user = req.headers['x-apify-user-id'];
    if (!user) return unauthorized("Call the Actor's Standby URL with your Apify token");
    if (user === config.ownerId) return undefined;
    return forbidden(
      "This run belongs to another Apify user. Leadline needs the Actor's Standby setting to be single-tenant.",
    );
  }
  if (!config.exposed || isSameSecret(presentedToken(req), config.token)) return undefined;
  return unauthorized("This server is exposed beyond its machine, so send the server's own APIFY_TOKEN");
}

function allowsOrigin(
  origin: string,
  host: string | undefined,
  { allowedOrigins, publicUrl }: ServerSettings,
): boolean {
  if (allowedOrigins.includes('*') || allowedOrigins.includes(origin)) return true;
  const url = URL.parse(origin);
  return !!url && (isLoopback(url.hostname) || url.host === host || origin === URL.parse(publicUrl ?? '')?.origin);
}

function isSameSecret(given: string | undefined, secret: string | undefined): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return !!given && !!secret && timingSafeEqual(digest(given), digest(secret));
}

function forbidden(message: string): HttpError {
  return new HttpError('FORBIDDEN', message);
}

function unauthorized(remedy: string): HttpError {
  return new HttpError('UNAUTHORIZED', `${remedy}, as "Authorization: Bearer TOKEN" or ?token=TOKEN.`);
}
