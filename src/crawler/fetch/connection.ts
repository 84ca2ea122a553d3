import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { VERSION } from '../../base/version.js';
import { type Agents, guardedAgents } from './agents.js';
import { FetchError } from './failure.js';

export const ROBOT_NAME = 'Leadline';
const MAX_HEADER_BYTES = 64 * 1024;
const GUARD_REFUSAL = /^DNS lookup .* is not allowed/;
const HEADERS = {
  'User-Agent': `Mozilla/5.0 (compatible; ${ROBOT_NAME}/${VERSION})`,
  Accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
  'Accept-Encoding': 'gzip, br',
};

export interface HttpAnswer {
  status: number;
  header(name: string): string;
  /** Already decompressed. */
  body: Readable;
}

/** Makes single requests through the address guard. With axios, a server's first crawl took a third more CPU. */
export class Connector {
  private readonly agents: Agents;

  constructor(allowPrivateHosts: boolean) {
    this.agents = guardedAgents(allowPrivateHosts);
  }

  get(url: URL, signal: AbortSignal): Promise<HttpAnswer> {
    const [client, agent] = url.protocol === 'https:' ? [https, this.agents.httpsAgent] : [http, this.agents.httpAgent];
    return new Promise((resolve, reject) => {
      let answered = false;
      const request = client.get(
        url,
        { agent, headers: HEADERS, maxHeaderSize: MAX_HEADER_BYTES, signal },
        (response) => {
          answered = true;
          resolve(answerOf(response));
        },
      );
      request.on('error', (error: NodeJS.ErrnoException) => {
        const closedWhileIdle = !answered && request.reusedSocket && error.code === 'ECONNRESET';
        if (closedWhileIdle) resolve(this.get(url, signal));
        else reject(connectionError(error));
      });
      // An answer that switches protocols ends the request with no error.
      request.on('close', () => answered || reject(new FetchError('unreachable', 'it gave no HTTP answer')));
    });
  }
}

function answerOf(response: IncomingMessage): HttpAnswer {
  const header = (name: string): string => String(response.headers[name] ?? '');
  const encoding = header('content-encoding').toLowerCase();
  // As in browsers, compressed data may lack its last bytes.
  const decompress =
    encoding === 'br'
      ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : /gzip|deflate/.test(encoding) && createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  // The body may fail while it waits its turn to be read; reading it then reports the error.
  const ignore = (): void => {};
  const body = decompress ? pipeline(response, decompress, ignore) : response;
  return { status: response.statusCode ?? 0, header, body: body.on('error', ignore) };
}

function connectionError({ message, code = '' }: NodeJS.ErrnoException): FetchError {
  if (GUARD_REFUSAL.test(message)) {
    return new FetchError('forbidden', 'it is a private address (LEADLINE_ALLOW_PRIVATE_HOSTS=1 allows those)');
  }
  // Other failures may be this machine's, and browsers mend an incomplete chain of certificates.
  const isBroken = /ENOTFOUND|ECONNREFUSED|CERT_HAS_EXPIRED|ALTNAME|ZERO_SELF_SIGNED/.test(code);
  return new FetchError('unreachable', describe(code), { unconnected: true, isBroken });
}

function describe(code: string): string {
  if (/ENOTFOUND|EAI_/.test(code)) return 'its name was not found';
  if (/CERT|SSL|TLS|EPROTO|SIGNATURE/.test(code)) return 'its HTTPS certificate or set-up is not valid';
  return code === 'ECONNREFUSED' ? 'it refused the connection' : 'the connection failed';
}
