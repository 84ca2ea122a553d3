import { isObject } from '../base/json.js';
import type { Reply, Row } from '../base/reply.js';

const SHORTENED_NOTE =
  'Some values were too long for a reply and are shortened, ending in "…". An export holds them whole.';
const NOTES_SHARE = 0.4;
const LONE_SURROGATE_ESCAPE = /\\ud[89a-f]/;

export interface PageRequest {
  /** Everything in the reply but the rows. Its `next` is used on the last page. */
  frame: Reply;
  /** The rows from `offset` on, in batches. Only as many are pulled as fit. */
  rows: AsyncIterable<Row[]> | Iterable<Row[]>;
  total: number;
  offset: number;
  limit?: number;
  replyBytes: number;
  nextFor(offset: number): string;
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** A reply with as many whole rows as fit, and at least one, so that paging always moves on. */
export async function fillPage({
  frame,
  rows,
  total,
  offset,
  limit = total,
  replyBytes,
  nextFor,
}: PageRequest): Promise<Reply> {
  const { status, jobId, reused, notes: givenNotes = [], next: lastNext, ...rest } = frame;
  const notes = [...givenNotes];
  const items: Row[] = [];
  const assemble = (end: number, next: string | undefined): Reply => ({
    status,
    ...(jobId && { jobId }),
    ...(reused && { reused }),
    total,
    items,
    ...(end < total && { nextOffset: end }),
    ...rest,
    ...(notes.length > 0 && { notes }),
    ...(next && { next }),
  });
  let room =
    replyBytes -
    bytesOf({
      ...assemble(total - 1, `${nextFor(total)}${lastNext ?? ''}`),
      notes: fitNotes(notes, replyBytes),
    });
  if (offset < total) {
    fill: for await (const batch of rows) {
      for (const row of batch) {
        const json = JSON.stringify(row);
        const wellFormed = LONE_SURROGATE_ESCAPE.test(json) ? (shorten(row, Number.POSITIVE_INFINITY) as Row) : row;
        const size = Buffer.byteLength(json) + 1;
        if (size > room && items.length) break fill;
        if (size > room) {
          notes.unshift(SHORTENED_NOTE);
          items.push(shortenToFit(row, room - bytesOf({ notes: [SHORTENED_NOTE] })));
          break fill;
        }
        items.push(wellFormed);
        room -= size;
        if (items.length >= limit || offset + items.length >= total) break fill;
      }
    }
  }
  const end = offset + items.length;
  // A source that ends early must not send its reader round in circles.
  return end < total && items.length ? assemble(end, nextFor(end)) : assemble(total, lastNext);
}

/** Keeps the first notes that fit in their share of a reply, and counts the rest. */
export function fitNotes(notes: string[], replyBytes: number): string[] {
  let room = replyBytes * NOTES_SHARE;
  const kept: string[] = [];
  for (const note of new Set(notes)) {
    const clipped = shorten(note, 600) as string;
    room -= bytesOf(clipped);
    if (room < 0 && kept.length) return [...kept, `${new Set(notes).size - kept.length} more notes did not fit.`];
    kept.push(clipped);
  }
  return kept;
}

function shortenToFit(row: Row, room: number): Row {
  let fits = 0;
  let tooLong = room + 1;
  while (tooLong - fits > 1) {
    const length = (fits + tooLong) >> 1;
    if (bytesOf(shorten(row, length)) <= room) fits = length;
    else tooLong = length;
  }
  return shorten(row, fits) as Row;
}

/** Cuts every text to `length` characters and every list or object in proportion, and mends broken Unicode. */
function shorten(value: unknown, length: number): unknown {
  if (typeof value === 'string') return (value.length > length ? `${value.slice(0, length)}…` : value).toWellFormed();
  if (Array.isArray(value)) {
    const kept = value.slice(0, Math.ceil(length / 20)).map((item) => shorten(item, length));
    return kept.length < value.length ? [...kept, '…'] : kept;
  }
  if (!isObject(value)) return value;
  const fields = Object.entries(value).slice(0, length);
  return Object.fromEntries(fields.map(([name, item]) => [name.toWellFormed(), shorten(item, length)]));
}
