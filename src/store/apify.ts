import { buffer } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import pRetry from 'p-retry';
import { type ApifyApi, ApifyError, type ApiRequest } from '../apify/api.js';
import { LeadlineError, OutageError } from '../base/errors.js';
import { once } from '../base/once.js';
import { FORMAT_KEY, type StoredFormat, type VersionedStore } from './format.js';
import { type FileLocation, FORMAT_VERSION } from './store.js';

const STORAGE_NAME = 'leadline';
const MAX_PAYLOAD_BYTES = 9_437_184;

interface Storages {
  storeId: string;
  records: string;
  requests: string;
}

type OpenedStorage = Storages & { format: StoredFormat };

interface Registration {
  requestId: string;
  wasAlreadyPresent: boolean;
}

function tooLarge(): LeadlineError {
  return new LeadlineError(
    'too_large',
    'The file is larger than the 9 MB that an Apify record holds. Export it in parts with "where", or fetch a project from GET /api/v1/projects/NAME/leads.',
  );
}

async function openNamed(api: ApifyApi, name: string): Promise<Storages> {
  const open = async (kind: string): Promise<string> =>
    (await api.send<{ data: { id: string } }>(`/${kind}`, { method: 'POST', query: { name } })).data.id;
  const [storeId, queueId] = await Promise.all([open('key-value-stores'), open('request-queues')]);
  return { storeId, records: `/key-value-stores/${storeId}/records`, requests: `/request-queues/${queueId}/requests` };
}

async function listKeys(api: ApifyApi, storeId: string, query: ApiRequest['query']): Promise<string[]> {
  const { data } = await api.send<{ data: { items: { key: string }[] } }>(`/key-value-stores/${storeId}/keys`, {
    query,
  });
  return data.items.map((item) => item.key);
}

function unlessForbidden(error: unknown): undefined {
  if (!(error instanceof ApifyError && error.status === 403)) throw error;
}

/**
 * A limited run cannot open a named storage that the user or another Actor made. Where the usual name is taken, the
 * Actor's ID is added to it, and the data stays there even if the usual name comes free.
 */
async function connect(api: ApifyApi, actorId: string): Promise<OpenedStorage> {
  const ownName = `${STORAGE_NAME}-${actorId.toLowerCase()}`;
  const formatIn = async (records: string): Promise<StoredFormat | undefined> => {
    const format = await api.find<StoredFormat>(`${records}/${FORMAT_KEY}`).catch(unlessForbidden);
    return format?.version ? format : undefined;
  };
  const markAsNew = async (storages: Storages): Promise<OpenedStorage> => {
    const format = { version: FORMAT_VERSION };
    await api.send(`${storages.records}/${FORMAT_KEY}`, { method: 'PUT', json: format });
    return { ...storages, format };
  };

  const usual = await openNamed(api, STORAGE_NAME).catch(unlessForbidden);
  if (usual) {
    let format = await formatIn(usual.records);
    if (format) return { ...usual, format };
    const [keys, ownFormat] = await Promise.all([
      listKeys(api, usual.storeId, { limit: 1 }).catch(unlessForbidden),
      formatIn(`/key-value-stores/~${ownName}/records`),
    ]);
    if (keys?.length === 0 && !ownFormat) return markAsNew(usual);
    // Another run may have marked it just now.
    format = await formatIn(usual.records);
    if (format) return { ...usual, format };
  }
  const own = await openNamed(api, ownName);
  const format = await api.find<StoredFormat>(`${own.records}/${FORMAT_KEY}`);
  return format ? { ...own, format } : markAsNew(own);
}

/** Records are a named key-value store. Claims are requests in a named queue, which admits each `uniqueKey` once. */
export function openApifyStore(api: ApifyApi, actorId = 'actor'): VersionedStore {
  const connection = once(() => connect(api, actorId));

  async function using<T>(task: (storages: OpenedStorage) => Promise<T>): Promise<T> {
    try {
      return await task(await connection());
    } catch (error) {
      if (!(error instanceof ApifyError)) throw error;
      throw new OutageError('store_unavailable', `Leadline cannot reach its storage. ${error.message}`);
    }
  }

  async function register(requests: string, key: string, value: unknown): Promise<Registration> {
    const json = { uniqueKey: key, url: `https://leadline.invalid/${key}`, userData: { json: JSON.stringify(value) } };
    return (await api.send<{ data: Registration }>(requests, { method: 'POST', json })).data;
  }

  async function locate(storeId: string, key: string): Promise<FileLocation> {
    const client = await api.client();
    const url = await client
      .keyValueStore(storeId)
      .getRecordPublicUrl(key)
      .catch(() => undefined);
    // Without the store's signing key the client returns an unsigned link, which would not open.
    if (url && new URL(url).searchParams.has('signature')) return { kind: 'signed', url };
    return { kind: 'console', url: `https://console.apify.com/storage/key-value-stores/${storeId}` };
  }

  return {
    formatWhenOpened: () => using(async ({ format }) => format),
    get: (key) => using(({ records }) => api.find(`${records}/${key}`)),
    put: (key, json) => using(({ records }) => api.send(`${records}/${key}`, { method: 'PUT', json })),
    delete: (key) => using(({ records }) => api.find(`${records}/${key}`, { method: 'DELETE' })),
    list: (prefix, { after, limit }) =>
      using(({ storeId }) => listKeys(api, storeId, { prefix, exclusiveStartKey: after, limit })),

    claim: <T>(key: string, value: T) =>
      using(async ({ requests }): Promise<T> => {
        const { requestId, wasAlreadyPresent } = await register(requests, key, value);
        if (!wasAlreadyPresent) return value;
        // Apify does not promise that a request can be read the moment another client has added it.
        const { data } = await pRetry(
          () => api.send<{ data: { userData: { json: string } } }>(`${requests}/${requestId}`),
          {
            retries: 4,
            minTimeout: 100,
            shouldRetry: ({ error }) => error instanceof ApifyError && error.status === 404,
          },
        );
        return JSON.parse(data.userData.json);
      }),
    // Adding the key again is the only documented way to learn its request's ID.
    dropClaim: (key) =>
      using(async ({ requests }) => {
        const { requestId } = await register(requests, key, null);
        await api.find(`${requests}/${requestId}`, { method: 'DELETE' });
      }),

    maxFileBytes: MAX_PAYLOAD_BYTES,
    putFile: (key, file) =>
      using(async ({ storeId, records }) => {
        const body = await buffer(file.open().compose<NodeJS.ReadableStream>(createGzip()));
        if (body.length > MAX_PAYLOAD_BYTES) throw tooLarge();
        const upload = { body, headers: { 'content-type': file.contentType, 'content-encoding': 'gzip' } };
        await api.send(`${records}/${key}`, { method: 'PUT', upload, timeoutMs: 60_000 }).catch((error) => {
          throw error instanceof ApifyError && error.status === 413 ? tooLarge() : error;
        });
        return locate(storeId, key);
      }),
    filePath: async () => undefined,
    scrub: async () => {},
  };
}
