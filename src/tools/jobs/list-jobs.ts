import { z } from 'zod';
import { LeadlineError } from '../../base/errors.js';
import { compact } from '../../base/json.js';
import { nextCall, type Row } from '../../base/reply.js';
import { DAY_MS, HOUR_MS } from '../../base/time.js';
import type { JobRecord } from '../../jobs/record.js';
import { fillPage } from '../../rows/page.js';
import { defineTool } from '../tool.js';

const ARGUMENTS_SHARE = 0.01;
const UNIT_MS: Record<string, number> = { m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

function timeOf(since: string): number {
  const [, amount, unit = ''] = /^(\d{1,4}) ?(m(?!o)|h|d|w)[a-z]*( ago)?$/i.exec(since.trim()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  const time = /^\d{4}-\d\d/.test(since.trim()) ? Date.parse(since.trim()) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new LeadlineError(
    'invalid_arguments',
    '"since" must be a date such as 2026-12-31, an ISO time, or an age such as 2h or 7d.',
  );
}

function rowOf({ id, tool, outcome, startedAt, args }: JobRecord, replyBytes: number): Row {
  const shown = Math.floor(replyBytes * ARGUMENTS_SHARE);
  const text = JSON.stringify(args);
  return compact({
    jobId: id,
    tool,
    status: outcome?.status ?? 'running',
    total: outcome?.total,
    startedAt: new Date(startedAt).toISOString(),
    arguments: text.length > shown ? `${text.slice(0, shown)}…` : text,
  });
}

export const listJobs = defineTool({
  name: 'list_jobs',
  title: 'List jobs',
  description: 'Find earlier jobs, newest first. Their rows can be read again without a second scrape.',
  effect: 'reads',
  input: z.object({
    project: z.string().trim().optional(),
    since: z.string().optional().describe('Date, or age such as 7d'),
    text: z.string().trim().max(200).optional().describe('Words in the tool name or arguments'),
    before: z
      .string()
      .regex(/^[0-9a-z]{15}$/, 'must be a job ID')
      .optional()
      .describe('Job ID'),
    limit: z.int().min(1).max(100).default(20),
  }),
  async call(args, { services, caller }) {
    const since = args.since === undefined ? undefined : timeOf(args.since);
    const { jobs, continueBefore } = await services.jobs.list({ ...args, since }, caller);
    const nextBefore = (before: string | undefined): string => nextCall('list_jobs', { ...args, before });
    const { nextOffset: _pagedByJobId, ...reply } = await fillPage({
      frame: { status: jobs.length ? 'done' : 'empty', next: continueBefore && nextBefore(continueBefore) },
      rows: [jobs.map((job) => rowOf(job, caller.replyBytes))],
      total: jobs.length,
      offset: 0,
      replyBytes: caller.replyBytes,
      nextFor: (shown) => nextBefore(jobs[shown - 1]?.id),
    });
    return reply;
  },
});
