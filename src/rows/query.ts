import { z } from 'zod';
import type { Reply } from '../base/reply.js';
import { Excerpt, type Window } from './excerpt.js';
import { compileFilter, filterArguments } from './filter.js';
import { fillPage } from './page.js';
import { type RowSource, type SelectedPage, selectPage } from './selection.js';

const MOST_PAGE_ROWS = 5000;

export const pageArguments = {
  offset: z.int().min(0).optional(),
  limit: z.int().min(1).optional(),
  fields: z
    .array(z.string().max(200))
    .max(100)
    .transform((fields) => fields.flatMap((field) => field.split(',').map((name) => name.trim())))
    .optional(),
  ...filterArguments,
};

export type PageQuery = z.output<z.ZodObject<typeof pageArguments>>;

export interface PageFrame {
  frame: Reply;
  replyBytes: number;
  nextFor(offset: number): string;
}

/** One page of the matching rows, as a reply. */
export async function queryRows(
  source: RowSource,
  query: PageQuery,
  { frame, replyBytes, nextFor }: PageFrame,
): Promise<Reply> {
  const { offset = 0, limit = MOST_PAGE_ROWS, fields, where, match, sort } = query;
  const filter = compileFilter(query);
  const window = { offset, limit, characters: replyBytes, fields };
  const { rows, total, ...read } =
    source.total !== undefined && !filter.selects && !filter.order
      ? await slice(source, source.total, window)
      : await selectPage(source, filter, window, JSON.stringify({ where, match, sort, fields }));

  const notes = [...(frame.notes ?? []), ...read.notes];
  const unpicked = rows.length ? (fields ?? []).filter((field) => rows.every((row) => !(field in row))) : [];
  if (unpicked.length) notes.push(`No row on this page has a value for: ${unpicked.join(', ')}.`);
  if (offset > 0 && offset >= total) notes.push(`The offset is past the end: there are ${total} rows.`);
  return fillPage({ frame: { ...frame, notes }, rows: [rows], total, offset, limit, replyBytes, nextFor });
}

async function slice(source: RowSource, total: number, window: Window): Promise<SelectedPage> {
  const excerpt = new Excerpt(window);
  let place = window.offset;
  if (place < total) {
    for await (const batch of source.read(place)) {
      for (const row of batch) excerpt.offer(place++, row);
      if (excerpt.isComplete) break;
    }
  }
  return { rows: excerpt.rows(window), total, notes: source.notes?.() ?? [] };
}
