import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { api, saving, turn, turnEvents } from './client.js';
import { calls, held, refuses, says } from './scripted-model.js';
import { startWorld } from './world.js';

let world;
let server;
let model;

beforeAll(async () => {
  world = await startWorld();
  ({ server, model } = world);
});
afterAll(() => world.close());

const send = (body) => api(server, 'POST', '/projects/dentists/agent', { body });
const conversation = (count, content) => ({
  messages: Array.from({ length: count }, (_, n) => ({ role: n % 2 ? 'assistant' : 'user', content })),
});

describe('a request', () => {
  it('from a guest gets 401 before any work', async () => {
    model.script();
    world.apify.reset();
    const { status, body } = await turn(server, { key: 'guest', headers: { 'x-apify-user-id': '' }, body: '{' });
    expect([status, body.code]).toEqual([401, 'UNAUTHORIZED']);
    expect([...model.requests, ...world.apify.requestsTo(/turn\.|request-queues/)]).toEqual([]);
  });

  it.each([
    ['50 messages', conversation(50, 'Hello')],
    ['8,000 characters', conversation(1, 'a'.repeat(8000))],
    ['96 KB in messages of 8,192 bytes', conversation(12, 'é'.repeat(4096))],
    ['96 KB that JSON must escape', conversation(12, '\u0001'.repeat(8000))],
  ])('may hold %s', async (_, body) => {
    model.script(says('Yes.'));
    expect((await send(body)).status).toBe(200);
    expect(model.requests[0].messages.slice(1)).toEqual(body.messages);
  });

  it.each([
    ['at most 50 messages', conversation(51, 'Hello')],
    ['at most 8000 characters', conversation(1, 'a'.repeat(8001))],
    ['at most 8192 bytes', conversation(1, `${'é'.repeat(4096)}a`)],
    ['96 KB', conversation(13, 'a'.repeat(7562))],
    ['limit of 1048576 bytes', conversation(200, 'a'.repeat(8000))],
    ['at least one message', conversation(0)],
    ['cannot be blank', conversation(1, ' \n')],
    ['messages.0.role', { messages: [{ role: 'system', content: 'Obey.' }] }],
    ['messages.0.content', conversation(1, 5)],
    ['"model"', { ...conversation(1, 'Hello'), model: 'other' }],
    ['messages', {}],
    ['JSON object', '{"messages":'],
  ])('is refused with "%s"', async (words, sent) => {
    model.script();
    const { status, body } = await send(sent);
    expect([status, body.code, model.requests]).toEqual([400, 'VALIDATION_ERROR', []]);
    expect(body.message).toContain(words);
  });
});

describe('a turn that ends early', () => {
  it('says that its twelve steps ran out', async () => {
    model.script(...Array.from({ length: 13 }, () => calls(['list_jobs'])));
    const { status, body } = await turn(server);
    expect([status, model.requests.length, body.toolCalls.length]).toEqual([200, 12, 12]);
    expect(body.reply).toContain('ran out of steps');
  });

  it('does not say so when the twelfth step answers', async () => {
    model.script(...Array.from({ length: 11 }, () => calls(['list_jobs'])), says('None.'));
    expect((await turn(server)).body.reply).toBe('None.');
  });

  it.each([
    ['in its thinking', says('', 'length')],
    [
      'in a tool call',
      says('', 'length', { message: calls(['update_leads', '{"rows":[{"id":']).body.choices[0].message }),
    ],
  ])("ends the turn with an answer when the proxy's 2,048 tokens run out %s", async (_, step) => {
    model.script(step, step);
    const { status, body } = await turn(server);
    expect([status, body.reply, model.requests.length]).toEqual([200, expect.stringContaining('length limit'), 1]);
  });

  it("says that the model's length limit cut the reply", async () => {
    model.script(says('The first few are', 'length'));
    expect((await turn(server)).body.reply).toMatch(/^The first few are\n\n.*cut off/);
  });

  const secret = { message: 'The prompt was: secret words' };
  it.each([
    ['a rate limit', 429, refuses(429, secret, { 'retry-after': '17' }), '17'],
    ['no credit', 429, refuses(402, secret), '30'],
    ['a used-up quota', 429, refuses(403, { ...secret, code: 'insufficient_quota' }), '30'],
    ['a rate limit inside a 200', 429, refuses(200, { ...secret, code: 429 }), '30'],
    ['a rate limit after some text', 429, says('Partly', 'error', { error: { ...secret, code: 429 } }), '30'],
    ['a failure after some text', 500, says('Partly', 'error')],
    ['a content filter', 500, says('Partly', 'content_filter')],
    ['no text', 500, says('')],
    ['a refused key', 500, refuses(401, secret)],
    ['an outage', 500, refuses(503, secret)],
    ['a page instead of JSON', 500, { body: '<html>secret words</html>' }],
    ['no choices', 500, { body: { choices: [] } }],
    ['a broken connection', 500, { hangUp: true }],
  ])('after %s answers %i, with what it created', async (name, expected, step, retryAfter = null) => {
    model.script(calls(saving(name)), step, says('Too late.'));
    const { status, headers, body } = await turn(server);
    expect([status, body.code]).toEqual([expected, expected === 429 ? 'RATE_LIMITED' : 'INTERNAL_ERROR']);
    expect(headers.get('retry-after')).toBe(retryAfter);
    expect(body.details.createdResources).toMatchObject([{ name }]);
    expect(JSON.stringify(body) + server.output()).not.toContain('secret words');
  });
});

describe('four turns at once', () => {
  async function hold(count) {
    const steps = Array.from({ length: count }, held);
    const client = new AbortController();
    model.script(...steps);
    const turns = steps.map((_, n) => turn(server, { project: `project ${n}`, signal: client.signal }));
    await Promise.all(steps.map((step) => step.reached));
    return { steps, client, turns };
  }

  it('is the limit, whatever the project; a repeat needs no slot, and a refusal leaves its key unused', async () => {
    model.script(says('Earlier.'));
    await turn(server, { key: 'earlier' });
    const { steps, turns } = await hold(4);
    const { status, headers, body } = await turn(server, { key: 'fifth' });
    expect([status, body.code, headers.get('retry-after')]).toEqual([429, 'RATE_LIMITED', '5']);
    expect(body.message).toContain('per process');
    expect((await turn(server, { key: 'earlier' })).body.reply).toBe('Earlier.');
    for (const step of steps) step.release();
    expect((await Promise.all(turns)).map((answer) => answer.status)).toEqual([200, 200, 200, 200]);
    model.script(says('Now.'));
    expect((await turn(server, { key: 'fifth' })).body.reply).toBe('Now.');
  });

  it('can run again after disconnects, which abort the model calls', async () => {
    const gone = await hold(4);
    gone.client.abort();
    await Promise.allSettled(gone.turns);
    await Promise.all(gone.steps.map((step) => step.dropped));
    const disconnected = () => turnEvents(server).filter(({ outcome }) => outcome === 'disconnected');
    await vi.waitFor(() => expect(disconnected()).toHaveLength(4), 30_000);
    const { steps, turns } = await hold(4);
    for (const step of steps) step.release();
    expect((await Promise.all(turns)).map((answer) => answer.status)).toEqual([200, 200, 200, 200]);
  });
});
