import { z } from 'zod';
import type { JsonObject } from '../base/json.js';
import { nearest } from '../base/nearest.js';
import type { Limits } from '../jobs/caller.js';
import { findTool, TOOLS } from '../tools/catalogue.js';
import type { Caller } from '../tools/tool.js';
import { HttpError } from './errors.js';

const DEFAULT_WAIT_SECS = 45;
const DEFAULT_REPLY_KB = 20;

export function decimal(min: number, max: number, expected: string): z.ZodType<number, string> {
  return z
    .string(expected)
    .regex(/^(\d+\.?\d*|\.\d+)$/, expected)
    .transform(Number)
    .refine((value) => value >= min && value <= max, expected);
}

export const dollars = decimal(0, 1_000_000, 'an amount in dollars, such as 2.5');

const toolName = z.string().refine(findTool, {
  error: ({ input }) => {
    const names = TOOLS.map(({ name }) => name);
    return `tool names; the nearest to "${String(input).slice(0, 80)}" is ${nearest(String(input), names)}`;
  },
});

const urlOptions = z.object({
  tools: z
    .string('one comma-separated list')
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(toolName).min(1, 'a comma-separated list of tool names'))
    .optional(),
  wait: decimal(0, 240, 'a number of seconds from 0 to 240').optional(),
  replyKb: decimal(4, 100, 'a number from 4 to 100').optional(),
  maxJobUsd: dollars.optional(),
  maxDayUsd: dollars.optional(),
  session: z.literal('none', '"none"').optional(),
});

export type UrlOptions = z.output<typeof urlOptions>;

const ON_EVERY_TRANSPORT = Object.keys(urlOptions.shape).filter((name) => name !== 'session');

/** Leaves alone the parameters that are not options, which a route may have uses for. */
export function readUrlOptions(query: JsonObject): UrlOptions {
  const { data, error } = urlOptions.safeParse(query);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => `The option ${String(path[0])} must be ${message}.`);
  throw new HttpError('VALIDATION_ERROR', problems.slice(0, 5).join(' '));
}

/** A misspelt limit must not pass for one that is in force. */
export function refuseUnknownOptions(query: JsonObject, alsoKnown: string[] = []): void {
  const known = [...ON_EVERY_TRANSPORT, ...alsoKnown];
  const unknown = Object.keys(query).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `"${unknown.slice(0, 20)}" is not an option; the nearest is ${nearest(unknown, known)}.`;
  throw new HttpError('VALIDATION_ERROR', message);
}

export function termsFrom(
  options: UrlOptions,
  limits: Limits,
): Pick<Caller, 'tools' | 'waitMs' | 'replyBytes' | 'limits'> {
  return {
    tools: options.tools,
    waitMs: (options.wait ?? DEFAULT_WAIT_SECS) * 1000,
    replyBytes: Math.floor((options.replyKb ?? DEFAULT_REPLY_KB) * 1000),
    limits: { jobUsd: options.maxJobUsd ?? limits.jobUsd, dayUsd: options.maxDayUsd ?? limits.dayUsd },
  };
}
