import type { ContactOptions } from '../../src/crawler/contacts/contacts.js';
import { readSite } from '../../src/crawler/contacts/site-reader.js';

/** The contacts of a site whose pages are given by path, with the paths that were asked for. */
export async function readHtml(
  pages: string | Record<string, string>,
  { url = 'https://acme.example/', ...options }: Partial<ContactOptions> & { url?: string } = {},
) {
  const asked: string[] = [];
  const byPath = typeof pages === 'string' ? { [new URL(url).pathname]: pages } : pages;
  const contacts = await readSite(
    { url, bare: false },
    { maxPages: 4, includeGenericEmails: true, ...options },
    async (address, use) => {
      const path = new URL(address.url).pathname;
      asked.push(path);
      const text = byPath[path];
      if (text === undefined)
        return { ok: false, kind: 'unreachable', reason: '', url: address.url, httpStatus: 404, isBroken: true };
      return { ok: true, value: await use({ url: address.url, contentType: 'text/html', text, header: () => '' }) };
    },
  );
  return { ...contacts, addresses: contacts.emails.map(({ address }) => address), asked };
}
