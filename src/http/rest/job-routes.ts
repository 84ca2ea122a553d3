import { z } from 'zod';
import { nameArgument } from '../../leads/project-name.js';
import { callTool } from '../../tools/call.js';
import { spendingArguments } from '../../tools/job-tool.js';
import { getResults } from '../../tools/jobs/get-results.js';
import { afterWritten } from '../caller.js';
import { httpErrorOf } from '../errors.js';
import { jsonBody, MAX_JSON_BYTES, validated } from './request.js';
import type { Route, RouteCall } from './route.js';
import { projectParams, toolReply } from './schemas.js';

const waiting = {
  wait: z.number().min(0).max(240).optional().describe('Seconds to wait for the job before answering "running".'),
  replyKb: z.number().min(4).max(100).optional().describe('The largest reply, in KB.'),
};

const runRequest = z.strictObject({ name: nameArgument, ...spendingArguments }).meta({ id: 'RunRequest' });

const jobAnswer = {
  description: 'How the job stands, with a page of its rows. A job that failed is reported here too, in status.',
  schemas: { 'application/json': toolReply },
};

async function answerWithTool(name: string, args: object, { res, services, options }: RouteCall): Promise<void> {
  const { reply, text, delivered } = await callTool(services, name, args, options);
  if (reply.error && !reply.jobId) throw httpErrorOf(reply.error);
  afterWritten(res, delivered);
  res.type('json').send(text);
}

export const runRoute: Route = {
  method: 'post',
  path: '/api/v1/projects/{projectId}/runs',
  operationId: 'runSavedSearch',
  summary: 'Run a saved search',
  description:
    'The only route that starts a job. A repeat joins the running job, or gets the rows of one that finished in the last 15 minutes.',
  acts: true,
  params: projectParams,
  query: z.object({
    ...waiting,
    maxJobUsd: z.number().min(0).optional().describe('Overrides LEADLINE_MAX_JOB_USD.'),
    maxDayUsd: z.number().min(0).optional().describe('Overrides LEADLINE_MAX_DAY_USD.'),
  }),
  body: { description: 'The search.', maxBytes: MAX_JSON_BYTES, schemas: { 'application/json': runRequest } },
  answer: jobAnswer,
  errors: ['OVER_BUDGET', 'NOT_FOUND', 'EXPIRED', 'TOO_LARGE', 'FEATURE_NOT_SUPPORTED', 'RATE_LIMITED'],
  async handle(call) {
    const { projectId } = validated(projectParams, call.req.params);
    const request = await jsonBody(runRequest, call.req, call.res);
    await answerWithTool('run_saved_search', { ...request, project: projectId }, call);
  },
};

export const jobRoute: Route = {
  method: 'get',
  path: '/api/v1/jobs/{jobId}',
  operationId: 'getJob',
  summary: 'Wait for a job and read its rows',
  description: 'As the get_results tool. It carries on a job whose process has gone.',
  acts: true,
  params: getResults.input.pick({ jobId: true }),
  query: getResults.input.omit({ jobId: true }).extend(waiting),
  answer: jobAnswer,
  errors: ['NOT_FOUND', 'EXPIRED', 'FEATURE_NOT_SUPPORTED', 'RATE_LIMITED'],
  handle(call) {
    const { wait: _wait, replyKb: _replyKb, token: _token, ...query } = call.req.query;
    return answerWithTool('get_results', { ...query, ...call.req.params }, call);
  },
};
