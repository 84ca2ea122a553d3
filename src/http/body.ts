import type { Request, RequestHandler, Response } from 'express';
import { isObject } from '../base/json.js';
import { Allowance } from '../base/memory.js';
import { pause } from '../base/time.js';
import { whenAbandoned } from '../mcp/connection.js';

const SMALL_BYTES = 128 * 1024;
/** A body is held as it arrived, joined, and parsed. */
const COPIES = 3;

/** Apart from heavy work's allowance, which a request may go on to wait for while it holds its body. */
const largeBodies = new Allowance(48);

type Parser = (options: {
  limit: number;
  type(): boolean;
  verify(req: unknown, res: unknown, body: Buffer): void;
}) => RequestHandler;
type BodyFault = 'too_large' | 'unreadable';

/** Undefined for a compressed body, and for one of no stated length that passes what Node takes in unasked. */
async function sizeOf(req: Request): Promise<number | undefined> {
  const { 'content-length': length, 'content-encoding': encoding } = req.headers;
  if (encoding) return undefined;
  if (length) return Number(length);
  while (!req.complete && !req.destroyed && req.readableLength < req.readableHighWaterMark) await pause(2);
  return req.complete ? req.readableLength : undefined;
}

/**
 * Fills `req.body` with one of Express's parsers, and gives what is wrong with the body, if anything. A large body
 * stays unread in the network until there is room to hold it for as long as its request lasts.
 */
export function bodyReader(
  parser: Parser,
  limit: number,
): (req: Request, res: Response) => Promise<BodyFault | undefined> {
  const large = new WeakSet<object>();
  const parse = parser({
    limit,
    type: () => true,
    verify: (req, _res, body) => void (body.length > SMALL_BYTES && large.add(req as object)),
  });
  return async (req, res) => {
    const mostBytes = (await sizeOf(req)) ?? limit;
    const takesTurn = mostBytes > SMALL_BYTES && mostBytes <= limit;
    const giveBack = takesTurn && (await largeBodies.borrow((mostBytes * COPIES) / 2 ** 20, whenAbandoned(res)));
    const error = await new Promise<unknown>((resolve) => parse(req, res, resolve));
    if (giveBack && large.has(req) && !res.closed) res.once('close', giveBack);
    else if (giveBack) giveBack();
    if (isObject(error) && error.status === 413) return 'too_large';
    return error || !req.body ? 'unreadable' : undefined;
  };
}
