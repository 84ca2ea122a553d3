import type { ApifyApi, ApifyEndpoints } from '../apify/api.js';
import { RequestError } from '../base/errors.js';
import { once } from '../base/once.js';
import { redact } from '../base/redact.js';
import { GUIDE, GUIDE_TEXT } from './guide.js';
import type { ResourceContents } from './proxy/body.js';
import { WIDGET_MIME_TYPE, WIDGETS } from './widgets.js';

const loadProxy = once(() => import('./proxy/read.js'));

type Described = { name: string; description: string; mimeType?: string };

export function listResources(): (Described & { uri: string })[] {
  const widgets = WIDGETS.map(({ uri, name, description, meta }) => ({
    uri,
    name,
    description,
    mimeType: WIDGET_MIME_TYPE,
    ...(meta && { _meta: meta }),
  }));
  return [GUIDE, ...widgets];
}

/** Examples for clients to fill in. Any other GET URL of the API can be read too. */
export function listResourceTemplates({ publicBaseUrl }: ApifyEndpoints): (Described & { uriTemplate: string })[] {
  const api = `${publicBaseUrl}/v2`;
  return [
    {
      uriTemplate: `${api}/datasets/{datasetId}/items{?limit,offset,fields,format}`,
      name: 'Dataset items',
      description: "A dataset's items, as the Actor stored them. Page with limit and offset.",
    },
    {
      uriTemplate: `${api}/key-value-stores/{storeId}/keys{?limit,exclusiveStartKey}`,
      name: 'Key-value store keys',
      description: "A store's keys and their sizes. Page with limit and exclusiveStartKey.",
      mimeType: 'application/json',
    },
    {
      uriTemplate: `${api}/key-value-stores/{storeId}/records/{recordKey}`,
      name: 'Key-value store record',
      description: 'One record, as text or a blob. A record over 256 KB gives a download link.',
    },
    {
      uriTemplate: `${api}/actor-runs/{runId}`,
      name: 'Actor run',
      description: "A run's status, cost and storage IDs.",
      mimeType: 'application/json',
    },
    {
      uriTemplate: `${api}/logs/{runId}`,
      name: 'Run log',
      description: 'The log of a run or build.',
      mimeType: 'text/plain',
    },
  ];
}

/** The result of `resources/read`. Throws `RequestError`. */
export async function readResource(
  uri: string,
  { apify, signal }: { apify: ApifyApi; signal?: AbortSignal },
): Promise<{ contents: ResourceContents[] }> {
  if (/^\s*https?:/i.test(uri)) {
    const { readApiResource } = await loadProxy();
    return { contents: [await readApiResource(uri, apify, signal)] };
  }
  if (uri === GUIDE.uri) return { contents: [{ uri, mimeType: GUIDE.mimeType, text: GUIDE_TEXT }] };
  const widget = WIDGETS.find((candidate) => candidate.uri === uri);
  if (!widget) {
    throw new RequestError(
      'invalid_params',
      `There is no such resource. Give a URI from resources/list, or an Apify API URL under ${apify.publicUrl('/')}.`,
      { uri: redact(uri, apify.token) },
    );
  }
  const text = await widget.html();
  return { contents: [{ uri, mimeType: WIDGET_MIME_TYPE, text, ...(widget.meta && { _meta: widget.meta }) }] };
}
