import { z } from 'zod';
import { quoted } from '../../../jobs/scrapes/scrape.js';

const LONGEST_TEXT = 2000;

/** Text on one line. Pasted text brings line breaks, which some Actors read as further queries. */
export const phrase = z
  .string()
  .max(LONGEST_TEXT)
  .overwrite((text) => text.replace(/\s+/g, ' ').trim());

/** Text that `read` turns into its one standard spelling, so that two spellings of a call are the same job. */
export function readAs(
  read: (text: string) => string | undefined,
  expected: string,
  schema: z.ZodType<string, string | undefined> = phrase,
): z.ZodType<string, string | undefined> {
  return schema.transform((text, context) => {
    const standard = read(text);
    if (standard === undefined) context.addIssue({ code: 'custom', message: `${quoted(text)} is not ${expected}` });
    return standard ?? z.NEVER;
  });
}

/** A list without repeats, which would be paid for twice. */
export function listOf(
  entry: z.ZodType<string, string | undefined>,
  identity = (text: string): string => text,
): z.ZodType<string[]> {
  return z
    .array(entry)
    .min(1)
    .transform((entries) => [...new Map(entries.map((text) => [identity(text), text])).values()]);
}

export function ignoringCase(text: string): string {
  return text.toLowerCase();
}

export const phrases = listOf(phrase, ignoringCase);

export function limit(usual: number, most: number): z.ZodDefault<z.ZodNumber> {
  return z.number().int().min(1).max(most).default(usual);
}

export function atLeastOneOf(...names: string[]): [(args: Record<string, unknown>) => boolean, string] {
  return [(args) => names.some((name) => args[name] !== undefined), `give at least one of ${names.join(', ')}`];
}

/** A web address, with or without its scheme, whose host matches. */
export function linkOn(host: RegExp, text: string): URL | undefined {
  if (/\s/.test(text)) return undefined;
  const url = URL.parse(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  return url && !url.username && host.test(url.hostname) ? url : undefined;
}

export const starRatings = z
  .array(z.number().int().min(1).max(5))
  .transform((stars) => [...new Set(stars)].sort())
  .optional();

/** One of a shop's national sites, given as `amazon.co.uk`, a link to it, or its country's code. */
export function marketplace(shop: string, endings: string[]): z.ZodType<string, string | undefined> {
  const sites = endings.map((ending) => `${shop}.${ending}`);
  const read = (text: string): string | undefined => {
    const typed = text.toLowerCase();
    const ending = { us: 'com', gb: 'uk' }[typed] ?? typed;
    const host = linkOn(/./, typed)?.hostname.replace(/^www\./, '');
    return sites.find((site) => site === host || site.endsWith(`.${ending}`));
  };
  return readAs(read, `one of ${sites.join(', ')}`, phrase.default(`${shop}.com`));
}
