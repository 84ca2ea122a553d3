import { onTestFinished } from 'vitest';
import { startFakeApify } from '../fake-apify/index.js';
import { startServer, temporaryFolder } from '../support/server.js';

export const MAPS = 'google_maps_search';
export const LEADS = 'google_maps_leads';
export const PLACES = 'compass/crawler-google-places';
export const search = (query = 'dentists in Austin', more = {}) => ({ searchQueries: [query], ...more });

/** A fake account, and a way to start servers that share one store: Standby runs, or local processes. */
export async function openAccount({ standby = false, ...settings } = {}, whenDone = onTestFinished) {
  const apify = await startFakeApify(settings);
  const folder = temporaryFolder();
  const servers = [];
  whenDone(async () => {
    await Promise.all(servers.map((server) => server.close()));
    await apify.close();
  });
  async function serve(options = {}) {
    const server = await startServer({ apify, standby, folder, ...options });
    servers.push(server);
    return server;
  }
  return { apify, serve };
}

export const PATIENTLY = { timeout: 30_000, interval: 25 };
export const fees = (apify) => apify.charges.reduce((sum, charge) => sum + charge.count, 0);
export const distinct = (items) => new Set(items.map((item) => item.placeId)).size;
export const notesOf = (reply) => (reply.notes ?? []).join('\n');

export function followNext(server, { next }) {
  const space = next.indexOf(' ');
  return server.callAll(next.slice(0, space), JSON.parse(next.slice(space + 1)));
}
