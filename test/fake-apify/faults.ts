import type { ServerResponse } from 'node:http';
import type { TestClock } from '../support/clock-control.js';
import type { Settings } from './account.js';
import { type FakeRequest, Refusal, type Reply, writeReply } from './http.js';

export interface Fault {
  /** Waits this long, on the fake's clock, before acting. */
  delayMs?: number;
  /** Waits this long between acting and answering, so that the answer is stale. */
  replyDelayMs?: number;
  /** Answers with this error instead of acting. */
  status?: number;
  type?: string;
  message?: string;
  /** With `status` or `hang`: carries out the request first. */
  afterActing?: boolean;
  /** With `status`: answers at once, as a gateway that gave up would, and carries out the request this much later. */
  actsLateMs?: number;
  /** Closes the connection without an answer, before or after acting. */
  drop?: 'before' | 'after';
  /** Never answers. */
  hang?: boolean;
  /** Breaks the connection half-way through the body. */
  cut?: boolean;
  /** Awaited before acting, and between acting and answering: the places to kill a process or hold a request. */
  before?(request: FakeRequest): unknown;
  after?(request: FakeRequest): unknown;
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid-input',
  401: 'invalid-token',
  403: 'insufficient-permissions',
  404: 'record-not-found',
  429: 'rate-limit-exceeded',
};

interface Exchange extends Pick<Settings, 'dateHeader'> {
  request: FakeRequest;
  response: ServerResponse;
  clock: TestClock;
}

export async function answerWithFault(
  { request, response, clock, dateHeader }: Exchange,
  fault: Fault,
  act: () => Promise<Reply | undefined>,
): Promise<void> {
  if (fault.delayMs) await clock.sleep(fault.delayMs);
  await fault.before?.(request);
  const acts = fault.drop ? fault.drop === 'after' : fault.afterActing || !(fault.status || fault.hang);
  let reply = acts ? await act() : undefined;
  if (fault.actsLateMs) void clock.sleep(fault.actsLateMs).then(act);
  await fault.after?.(request);
  if (fault.replyDelayMs) await clock.sleep(fault.replyDelayMs);
  if (fault.drop) response.destroy();
  if (fault.drop || fault.hang) return;
  if (fault.status) {
    const type = fault.type ?? ERROR_TYPES[fault.status] ?? 'internal-server-error';
    reply = new Refusal(fault.status, type, fault.message ?? `Injected ${type}`).reply;
  }
  if (!reply) return;
  request.status = reply.status ?? 200;
  if (dateHeader === 'own') response.setHeader('date', new Date(clock.now()).toUTCString());
  response.sendDate = dateHeader !== 'none';
  writeReply(response, reply, fault.cut);
}
