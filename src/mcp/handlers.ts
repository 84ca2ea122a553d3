import { z } from 'zod';
import { RequestError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { explain } from '../base/log.js';
import { listResources, listResourceTemplates, readResource } from '../resources/index.js';
import type { Exchange } from './connection.js';
import { complete, getPrompt, listPrompts } from './prompts.js';
import { answerToolCall } from './tool-call.js';
import { listTools } from './tool-list.js';

/** Rejects only with `RequestError`. */
type Handler = (params: unknown, exchange: Exchange) => Promise<JsonObject>;

function handler<Params>(
  schema: z.ZodType<Params>,
  answer: (params: Params, exchange: Exchange) => JsonObject | Promise<JsonObject>,
): Handler {
  return async (params, exchange) => {
    const parsed = schema.safeParse(params);
    if (!parsed.success) throw new RequestError('invalid_params', z.prettifyError(parsed.error));
    try {
      return await answer(parsed.data, exchange);
    } catch (error) {
      if (error instanceof RequestError) throw error;
      throw new RequestError(
        'internal',
        exchange.signal.aborted ? 'Cancelled.' : explain(error, exchange.terms.token).message,
      );
    }
  };
}

const anything = z.unknown();
const toolCall = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  _meta: z
    .object({
      progressToken: z.union([z.string(), z.number()]).optional(),
      'leadline/wait': z.number().min(0).optional(),
    })
    .optional(),
});
const resourceRead = z.object({ uri: z.string(), _meta: z.object({ apifyToken: z.string().nullish() }).optional() });
const promptRequest = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) });
const completionRequest = z.object({
  ref: z.object({ name: z.string().optional() }),
  argument: z.object({ name: z.string(), value: z.string() }),
});

/** Every method that is the same in all revisions and on all transports. */
export const HANDLERS = new Map<string, Handler>([
  ['tools/list', handler(anything, (_, { terms }) => ({ tools: listTools(terms.tools) }))],
  ['tools/call', handler(toolCall, answerToolCall)],
  ['prompts/list', handler(anything, () => ({ prompts: listPrompts() }))],
  ['prompts/get', handler(promptRequest, (params) => getPrompt(params.name, params.arguments))],
  ['completion/complete', handler(completionRequest, complete)],
  ['resources/list', handler(anything, () => ({ resources: listResources() }))],
  [
    'resources/templates/list',
    handler(anything, (_, { services }) => ({
      resourceTemplates: listResourceTemplates(services.apify(undefined).endpoints),
    })),
  ],
  [
    'resources/read',
    handler(resourceRead, ({ uri, _meta }, { services, terms, signal }) =>
      readResource(uri, { apify: services.apify(_meta?.apifyToken || terms.token), signal }),
    ),
  ],
]);
