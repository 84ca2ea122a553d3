import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '../support/server.js';

let server;
let document;

beforeAll(async () => {
  server = await startServer();
  document = await (await server.fetch('/openapi.json')).json();
});
afterAll(() => server.close());

describe('the OpenAPI document', () => {
  it("is the Actor's webServerSchema (after a change, run this file with -u)", async () => {
    await expect(`${JSON.stringify(document, null, 2)}\n`).toMatchFileSnapshot('../../.actor/openapi.json');
    expect(JSON.parse(readFileSync('.actor/actor.json', 'utf8')).webServerSchema).toBe('./openapi.json');
  });

  it('lists the public routes, and each path takes exactly the methods listed', async () => {
    const served = {};
    for (const [path, operations] of Object.entries(document.paths)) {
      const response = await server.fetch(path.replace(/\{\w+\}/, 'x'), { method: 'PUT' });
      expect(response.status).toBe(405);
      served[path] = response.headers.get('allow');
      expect(Object.keys(operations).join(', ').toUpperCase()).toBe(served[path]);
    }
    expect(served).toEqual({
      '/api/v1/projects/{projectId}/agent': 'POST',
      '/api/v1/projects/{projectId}/leads': 'GET, POST, PATCH, DELETE',
      '/api/v1/projects/{projectId}/runs': 'POST',
      '/api/v1/jobs/{jobId}': 'GET, DELETE',
      '/api/v1/erasures': 'POST',
      '/api/v1/jobs/{jobId}/export': 'GET',
    });
    const other = await server.fetch('/api/v1/projects');
    expect([other.status, (await other.json()).code]).toEqual([404, 'NOT_FOUND']);
  });

  it('gives every status of a turn, and its limits in bytes', () => {
    const { responses } = document.paths['/api/v1/projects/{projectId}/agent'].post;
    expect(Object.keys(responses).join(' ')).toBe('200 400 401 403 409 422 429 500 503 504');
    expect(document.components.schemas.TurnRequest.properties.messages).toMatchObject({
      maxItems: 50,
      'x-max-bytes': 98_304,
      items: { properties: { content: { maxLength: 8000, 'x-max-bytes': 8192 } } },
    });
  });
});
