import { createStorageContentSignature } from '@apify/utilities';
import { type Account, forbidden } from './account.js';
import { data, type FakeRequest, isOn, type Json, type Routes } from './http.js';
import { Storage, type StorageOptions, storageAccess } from './storage.js';

export class Dataset extends Storage {
  /** The token that started its run. */
  starter: string | undefined;
  private readonly pushed: { at: number; item: Json }[] = [];

  /** `scraped` gives the rows that its run had stored by a time. */
  constructor(
    account: Account,
    options?: StorageOptions,
    private readonly scraped: (at: number) => Json[] = () => [],
  ) {
    super(account, options);
    account.datasets.set(this.id, this);
  }

  get items(): Json[] {
    return this.itemsAt(this.account.clock.now());
  }

  get laggingCount(): number {
    return this.itemsAt(this.account.clock.now() - this.account.settings.countLagMs).length;
  }

  push(items: Json[]): void {
    for (const item of items) this.pushed.push({ at: this.account.clock.now(), item });
  }

  override toJSON() {
    const itemCount = this.laggingCount;
    return { ...super.toJSON(), itemCount, cleanItemCount: itemCount, fields: Object.keys(this.items[0] ?? {}) };
  }

  private itemsAt(time: number): Json[] {
    return this.scraped(time).concat(this.pushed.filter(({ at }) => at <= time).map(({ item }) => item));
  }
}

function shape(item: Json, query: FakeRequest['query']): Json {
  const skipsHidden = isOn(query.clean) || isOn(query.skipHidden);
  if (!query.fields && !query.omit && !skipsHidden) return item;
  const omitted = query.omit?.split(',') ?? [];
  const names = (query.fields ? query.fields.split(',') : Object.keys(item)).filter(
    (name) => name in item && !omitted.includes(name) && !(skipsHidden && name.startsWith('#')),
  );
  return Object.fromEntries(names.map((name) => [name, item[name]]));
}

function isSigned(dataset: Dataset, signature: string, now: number): boolean {
  const expiresAt = Number(Buffer.from(signature, 'base64url').toString().split('.')[1]);
  const lasting = createStorageContentSignature({ resourceId: dataset.id, urlSigningSecretKey: dataset.signingKey });
  return signature === lasting || expiresAt > now;
}

export function datasetRoutes(account: Account): Routes {
  const { open, routes } = storageAccess(account, '/datasets', account.datasets, (as) => new Dataset(account, as));
  return {
    ...routes,
    'GET /datasets/:id/items': (request) => {
      const { query } = request;
      const dataset = open(request, (signed) => isSigned(signed, query.signature ?? '', Date.now()));
      if (!query.signature) account.authorizeStarter(request, dataset.starter);
      const offset = Number(query.offset ?? 0);
      const limit = Number(query.limit) || 999_999_999_999;
      const page = (isOn(query.desc) ? dataset.items.reverse() : dataset.items).slice(offset, offset + limit);
      const items = page
        .map((item) => shape(item, query))
        .filter((item) => !(isOn(query.clean) || isOn(query.skipEmpty)) || Object.keys(item).length);
      const headers = {
        'x-apify-pagination-offset': offset,
        'x-apify-pagination-limit': limit,
        'x-apify-pagination-count': page.length,
        'x-apify-pagination-total': dataset.laggingCount,
        'x-apify-pagination-desc': String(isOn(query.desc)),
      };
      if (query.format !== 'jsonl') return { headers, json: items };
      const body = items.map((item) => `${JSON.stringify(item)}\n`).join('');
      return { headers: { ...headers, 'content-type': 'application/jsonl; charset=utf-8' }, body };
    },
    'PUT /datasets/:id': (request) => {
      const dataset = open(request);
      account.authorizeStarter(request, dataset.starter);
      if (account.settings.refuseNames) throw forbidden();
      return data(Object.assign(dataset, { name: request.json.name ?? undefined }));
    },
    'POST /datasets/:id/items': (request) => {
      open(request).push([request.json].flat());
      return { status: 201, json: {} };
    },
  };
}
