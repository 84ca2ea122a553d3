import pLimit from 'p-limit';
import type { Row } from '../../base/reply.js';
import type { JobContext, RowPart } from '../../jobs/kind.js';

// A batch that waits for one slow site holds only its rows, so many may be open while few items are being read.
const OPEN_BATCHES = 24;

export interface Batching<Item, Mark> {
  size: number;
  /** How many items are read at once. */
  concurrency: number;
  /** For progress, such as "sites". */
  noun: string;
  /** `mark` is a little JSON about the item, which stays in memory after its rows have been stored. */
  read(item: Item, index: number): Promise<{ rows: Row[]; mark: Mark }>;
}

export interface ReadItem<Mark> {
  index: number;
  rowCount: number;
  mark: Mark;
}

export interface Batch<Mark> {
  parts: RowPart[];
  /** In order. After a cancellation, only those that were read. */
  items: ReadItem<Mark>[];
}

/** Reads every item into stored rows, in order. A job that is carried on reads only the batches not yet stored. */
export async function readInBatches<Item, Mark>(
  job: JobContext,
  items: readonly Item[],
  { size, concurrency, noun, read }: Batching<Item, Mark>,
): Promise<Batch<Mark>[]> {
  const reading = pLimit(concurrency);
  let done = 0;
  const advance = (count: number): void => {
    done += count;
    job.report({ message: `Read ${done} of ${items.length} ${noun}`, done, total: items.length });
  };
  const readBatch = async (number: number): Promise<Batch<Mark>> => {
    let counted = 0;
    const { parts, summary } = await job.makeRows(`read-${number}`, async () => {
      const results = await reading.map(items.slice(number * size, (number + 1) * size), async (item, offset) => {
        if (job.cancelled.aborted) return [];
        const index = number * size + offset;
        const result = await read(item, index);
        if (job.cancelled.aborted) return [];
        counted++;
        advance(1);
        return [{ index, ...result }];
      });
      const finished = results.flat();
      return {
        rows: finished.flatMap(({ rows }) => rows),
        summary: finished.map(({ index, rows, mark }) => ({ index, rowCount: rows.length, mark })),
      };
    });
    advance(summary.length - counted);
    return { parts, items: summary };
  };
  advance(0);
  return pLimit(OPEN_BATCHES).map(Array(Math.ceil(items.length / size)).keys(), readBatch);
}

/** The stored rows of each of a batch's items. */
export async function rowsByItem<Mark>(job: JobContext, batch: Batch<Mark>): Promise<[ReadItem<Mark>, Row[]][]> {
  const rows = await job.readRows(batch.parts);
  return batch.items.map((item) => [item, rows.splice(0, item.rowCount)]);
}

export interface Revision<Mark> {
  touches(item: ReadItem<Mark>): boolean;
  revise(item: ReadItem<Mark>, rows: Row[]): Row[] | Promise<Row[]>;
}

/** The job's final rows: batches with an item that `touches` picks are stored anew, and the others stand. */
export async function reviseBatches<Mark>(
  job: JobContext,
  batches: Batch<Mark>[],
  { touches, revise }: Revision<Mark>,
): Promise<RowPart[]> {
  const revised = await pLimit(4).map(batches, async (batch, number) => {
    if (!batch.items.some(touches)) return batch;
    return job.makeRows(`revised-${number}`, async () => {
      const rows: Row[] = [];
      for (const [item, own] of await rowsByItem(job, batch))
        rows.push(...(touches(item) ? await revise(item, own) : own));
      return { rows };
    });
  });
  return revised.flatMap(({ parts }) => parts);
}
