import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { type FileOptions, parquetFile } from './parquet.js';
import { type FakePlace, TOWNS } from './places.js';

export { type FakePlace, madeUpPlaces, TOWNS } from './places.js';

export interface PublishedFile {
  bytes: Buffer;
  /** West, south, east, north. */
  bbox: number[];
}

export interface SeenRequest {
  /** `catalogue`, or the copy of the files that was asked. */
  host: 'catalogue' | 'aws' | 'azure';
  path: string;
  /** Of the reply's body. */
  bytes: number;
}

/** A status, a reply cut in half, a closed connection, or the whole file in place of a range. */
export type Fault = number | 'cut' | 'hang-up' | 'whole-file';

/** One file for each ten degrees of longitude, sorted by position as Overture's are. */
function filesOf(places: FakePlace[], options?: FileOptions): PublishedFile[] {
  const placed = places.map((place) => ({ ...TOWNS.austin, ...place }));
  placed.sort((a, b) => Math.floor(a.longitude) - Math.floor(b.longitude) || a.latitude - b.latitude);
  const bandOf = ({ longitude }) => Math.floor(longitude / 10);
  return [...new Set(placed.map(bandOf))].map((band) => {
    const held = placed.filter((place) => bandOf(place) === band);
    const edge = (pick, axis) => held.map((place) => place[axis]).reduce((a, b) => pick(a, b));
    const bbox = [Math.min, Math.max].flatMap((pick) => [edge(pick, 'longitude'), edge(pick, 'latitude')]);
    return { bytes: parquetFile(held, options), bbox };
  });
}

/**
 * Overture's catalogue and the two copies of its files, on three ports of loopback. Give `env` to the server, and
 * `close()` it when done.
 */
export async function startFakeOverture(places: FakePlace[] = [], options?: FileOptions) {
  const releases = new Map<string, PublishedFile[]>();
  const origins = { catalogue: '', aws: '', azure: '' };
  let published = 0;

  function document(path: string) {
    if (path === '/catalog.json') return { type: 'Catalog', id: 'Overture Releases', latest: fake.latest, links: [] };
    const [, release, rest] = /^\/([^/]+)\/places\/place\/(.+)$/.exec(path) ?? [];
    const files = releases.get(release);
    if (!files) return undefined;
    const base = fake.absoluteLinks ? `${origins.catalogue}/${release}/places/place` : '.';
    if (rest === 'collection.json') {
      const items = files.map((_, at) => ({ rel: 'item', href: `${base}/${at}/${at}.json` }));
      return { type: 'Collection', id: 'place', links: [{ rel: 'root', href: '../../../catalog.json' }, ...items] };
    }
    const at = Number.parseInt(rest, 10);
    const copy = (host) => ({ href: `${origins[host]}/release/${release}/theme=places/type=place/part-${at}.parquet` });
    return files[at] && { type: 'Feature', bbox: files[at].bbox, assets: { aws: copy('aws'), azure: copy('azure') } };
  }

  function answer(host, path: string, range = '') {
    if (host === 'catalogue') {
      const json = document(path);
      return json ? { status: 200, body: Buffer.from(JSON.stringify(json)) } : { status: 404 };
    }
    const [, release, at] = /^\/release\/([^/]+)\/.*part-(\d+)\.parquet$/.exec(path) ?? [];
    const bytes = releases.get(release)?.[at]?.bytes;
    if (!bytes) return { status: 404 };
    const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(range) ?? [];
    // Azure does not know ranges that count from the end.
    if (from === undefined || (!from && host === 'azure')) return { status: 200, body: bytes };
    const first = from ? Number(from) : Math.max(0, bytes.length - Number(to));
    const last = Math.min(bytes.length - 1, from && to ? Number(to) : Infinity);
    if (first > last) return { status: 416 };
    const headers = { 'content-range': `bytes ${first}-${last}/${bytes.length}` };
    return { status: 206, headers, body: bytes.subarray(first, last + 1) };
  }

  const servers = Object.keys(origins).map((host) =>
    createServer(async (request, response) => {
      const seen = { host, path: decodeURIComponent(request.url), bytes: 0 } as SeenRequest;
      fake.requests.push(seen);
      const fault = await fake.fault?.(seen);
      if (fake.latencyMs) await delay(fake.latencyMs);
      if (fault === 'hang-up') return void request.socket.destroy();
      const range = fault === 'whole-file' ? undefined : request.headers.range;
      const reply = typeof fault === 'number' ? { status: fault } : answer(host, seen.path, range);
      const { status, headers, body = Buffer.alloc(0) } = reply;
      response.writeHead(status, { 'content-length': body.length, 'accept-ranges': 'bytes', ...headers });
      if (request.method === 'HEAD') return void response.end();
      seen.bytes = body.length;
      if (fault === 'cut') response.write(body.subarray(0, body.length >> 1), () => request.socket.destroy());
      else response.end(body);
    }).listen(0, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  for (const [at, host] of Object.keys(origins).entries())
    origins[host] = `http://127.0.0.1:${servers[at].address().port}`;

  const fake = {
    env: { LEADLINE_PLACES_URL: `${origins.catalogue}/catalog.json` },
    origins,
    latest: '',
    latencyMs: 0,
    absoluteLinks: false,
    /** Asked for each request, which waits for it. */
    fault: undefined as ((request: SeenRequest) => Fault | undefined | Promise<Fault | undefined>) | undefined,
    requests: [] as SeenRequest[],
    bytesSent: () => fake.requests.reduce((sum, { bytes }) => sum + bytes, 0),

    /** Makes these places the latest release, and gives its name. Earlier releases stay until they are withdrawn. */
    publish: (next: FakePlace[], fileOptions?: FileOptions) => fake.publishFiles(filesOf(next, fileOptions)),
    publishFiles(files: PublishedFile[]): string {
      fake.latest = `2026-10-21.${published++}`;
      releases.set(fake.latest, files);
      return fake.latest;
    },
    withdraw: (release: string) => void releases.delete(release),

    async close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
  fake.publish(places, options);
  return fake;
}

export type FakeOverture = Awaited<ReturnType<typeof startFakeOverture>>;
