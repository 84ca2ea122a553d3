import { z } from 'zod';
import { nearest } from '../base/nearest.js';
import type { Reply } from '../base/reply.js';
import { Excerpt, type Window } from './excerpt.js';
import { ANY_FIELD, fieldPicker, knownFields } from './fields.js';
import { filterArguments, RowSelector } from './filter.js';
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
  const filter = new RowSelector(query, source);
  const window = { offset, limit, characters: replyBytes, pick: fieldPicker(fields, source) };
  const { rows, total, ...read } =
    source.total !== undefined && !filter.selects && !filter.sorts
      ? await slice(source, source.total, window)
      : await selectPage(source, filter, window, JSON.stringify({ where, match, sort, fields }));

  const notes = [...(frame.notes ?? []), ...read.notes];
  const unpicked = rows.length
    ? (fields ?? []).filter((field) => field !== ANY_FIELD && rows.every((row) => !(field in row)))
    : [];
  const known = knownFields(source);
  const guesses = unpicked.map((field) =>
    known.length && !known.includes(field) ? `${field} (nearest: ${nearest(field, known)})` : field,
  );
  if (unpicked.length) notes.push(`No row on this page has a value for: ${guesses.join(', ')}.`);
  if (offset > 0 && offset >= total) notes.push(`The offset is past the end: there are ${total} rows.`);
  const page = await fillPage({ frame: { ...frame, notes }, rows: [rows], total, offset, limit, replyBytes, nextFor });
  // Leads are for a spreadsheet, so their first page is only a sample, unless the caller has set out to read them.
  const isSample =
    source.rowKind === 'lead' &&
    !!frame.jobId &&
    [query.offset, query.limit, fields, where, sort].every((part) => part === undefined);
  return isSample && frame.next ? { ...page, next: frame.next } : page;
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
