import { LRUCache } from 'lru-cache';
import robotsParser from 'robots-parser';
import { ROBOT_NAME } from './connection.js';
import { Deadline } from './deadline.js';
import { FetchError } from './failure.js';
import type { Fetcher } from './fetcher.js';
import { isChallenge, PAGE_MS } from './page.js';

// RFC 9309 asks for at least the first 500 KiB to be read.
const MAX_BYTES = 500 * 1024;

// The package is CommonJS, and its types describe an ES module.
const parseRobots = robotsParser as unknown as typeof robotsParser.default;

/** Applies robots.txt as RFC 9309 does: a missing file allows everything, and a failing server nothing. */
export class Robots {
  private readonly files = new LRUCache<string, { text: string }>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: ({ text }) => text.length + 1024,
    ttl: 60_000,
    ignoreFetchAbort: true,
    fetchMethod: async (origin) => ({ text: await this.download(origin) }),
  });

  constructor(private readonly fetcher: Fetcher) {}

  async permit(url: URL): Promise<void> {
    const { text } = await this.files.forceFetch(url.origin);
    if (text && parseRobots(url.origin, text).isAllowed(url.href, ROBOT_NAME) === false) {
      throw new FetchError('forbidden', 'its robots.txt forbids it');
    }
  }

  private async download(origin: string): Promise<string> {
    try {
      return await this.fetcher.fetch(new URL('/robots.txt', origin), {
        deadline: new Deadline(PAGE_MS),
        async arrive(arrival) {
          const { status } = arrival;
          if (status >= 500 && !isChallenge(arrival)) {
            throw new FetchError('unreachable', `it answered HTTP ${status}`, { httpStatus: status, isBroken: true });
          }
          return arrival.read(MAX_BYTES, (bytes) => (status < 300 ? rulesForUs(bytes.toString()) : ''));
        },
      });
    } catch (error) {
      if (error instanceof FetchError && error.details.endless) return '';
      throw error;
    }
  }
}

/** The parser copies each rule for each robot of its group, which a long file could make quadratic. */
function rulesForUs(text: string): string {
  const robotsOfGroup = new Set<string>();
  const lines = text.split(/[\r\n]+/).flatMap((line) => {
    const named = /^\s*user-agent\s*:\s*([^\s#/]*)/i.exec(line)?.[1]?.toLowerCase();
    if (named === undefined) {
      if (!/^\s*[a-z-]+\s*:/i.test(line)) return [];
      robotsOfGroup.clear();
      return line;
    }
    const robot = named === '*' || named === ROBOT_NAME.toLowerCase() ? named : 'other';
    if (robotsOfGroup.has(robot)) return [];
    robotsOfGroup.add(robot);
    return `user-agent: ${robot}`;
  });
  return lines.join('\n');
}
