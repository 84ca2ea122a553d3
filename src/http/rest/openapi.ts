import { OpenApiGeneratorV3, type ResponseConfig, type RouteConfig } from '@asteasolutions/zod-to-openapi';
import { ERRORS, type ErrorCode } from '../errors.js';
import type { Route } from './route.js';
import { type Content, errorReply } from './schemas.js';

const ON_EVERY_ROUTE: ErrorCode[] = ['VALIDATION_ERROR', 'UNAUTHORIZED', 'FORBIDDEN', 'INTERNAL_ERROR', 'UNAVAILABLE'];
const RETRY_AFTER = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } } as const;

function described({ description, schemas }: Content): Required<Pick<ResponseConfig, 'description' | 'content'>> {
  const content = Object.entries(schemas).map(([mediaType, schema]) => [mediaType, { schema }]);
  return { description, content: Object.fromEntries(content) };
}

function errorResponse(code: ErrorCode): [number, ResponseConfig] {
  const { status, meaning } = ERRORS[code];
  const response = described({ description: `${code}: ${meaning}`, schemas: { 'application/json': errorReply } });
  return [status, code === 'RATE_LIMITED' || code === 'CONFLICT' ? { ...response, headers: RETRY_AFTER } : response];
}

function operationOf(route: Route): RouteConfig {
  const { method, path, operationId, summary, description, params, query, headers, body } = route;
  return {
    method,
    path,
    operationId,
    summary,
    description,
    request: {
      params,
      query,
      headers,
      body: body && {
        ...described({ ...body, description: `${body.description} At most ${body.maxBytes} bytes.` }),
        required: true,
      },
    },
    responses: {
      200: described(route.answer),
      ...Object.fromEntries([...ON_EVERY_ROUTE, ...route.errors].map(errorResponse)),
    },
  };
}

export function openApiDocument(routes: Route[]): object {
  const generator = new OpenApiGeneratorV3([
    {
      type: 'component',
      componentType: 'securitySchemes',
      name: 'bearer',
      component: { type: 'http', scheme: 'bearer' },
    },
    {
      type: 'component',
      componentType: 'securitySchemes',
      name: 'queryToken',
      component: { type: 'apiKey', in: 'query', name: 'token' },
    },
    ...routes.map((route) => ({ type: 'route' as const, route: operationOf(route) })),
  ]);
  return generator.generateDocument({
    openapi: '3.0.3',
    info: {
      title: 'Leadline',
      version: '1',
      description:
        'Projects, saved searches, jobs and an assistant, for clients without MCP (which is served at /mcp). The token is your Apify token; a server on loopback needs none.',
    },
    security: [{ bearer: [] }, { queryToken: [] }],
  });
}
