import type { JsonObject } from '../../base/json.js';
import type { SiteContacts } from '../../crawler/contacts/contacts.js';
import { emailsInText } from '../../crawler/contacts/emails/in-text.js';
import { Findings } from '../../crawler/contacts/findings.js';
import { classifyLink } from '../../crawler/contacts/next-pages.js';
import { phonesInText } from '../../crawler/contacts/phones.js';
import { SiteVisit } from '../../crawler/contacts/site-visit.js';
import { domainOf } from '../../crawler/site.js';
import type { FinishedRun, JobContext } from '../../jobs/kind.js';
import type { ContactRequest } from './request.js';
import { readingKeyOf } from './targets.js';

const PROFILE_FIELDS = 'facebooks instagrams linkedIns twitters youtubes tiktoks pinterests threads'.split(' ');
const FIELDS = ['originalStartUrl', 'scrapedUrls', 'emails', 'phones', 'phonesUncertain', ...PROFILE_FIELDS];

/** What the Actor found, by `readingKeyOf` its start URL. It does not report a site that it could not read. */
export async function readActorContacts(
  job: JobContext,
  run: FinishedRun,
  request: ContactRequest,
): Promise<Map<string, SiteContacts>> {
  const contacts = new Map<string, SiteContacts>();
  for await (const items of job.items(run, { fields: FIELDS })) {
    for (const item of items) {
      const url = item.originalStartUrl;
      if (typeof url !== 'string' || !/^https?:/.test(url) || !URL.parse(url)) continue;
      const key = readingKeyOf(url);
      if (contacts.get(key)?.status !== 'found') contacts.set(key, contactsOf(item, new URL(url), request));
    }
  }
  return contacts;
}

/** The Actor reports image names, placeholders and share links too, so its values pass the crawler's own checks. */
function contactsOf(item: JsonObject, url: URL, { includeGenericEmails }: ContactRequest): SiteContacts {
  const texts = (field: string): string[] => [item[field]].flat().filter((value) => typeof value === 'string');
  const findings = new Findings(domainOf(url));
  findings.addEmails(texts('emails').flatMap(emailsInText));
  for (const text of texts('phones')) findings.addPhone({ text, declared: true });
  for (const phone of texts('phonesUncertain').flatMap(phonesInText)) findings.addPhone(phone);
  for (const href of PROFILE_FIELDS.flatMap(texts)) findings.addProfile(href);
  for (const href of texts('scrapedUrls')) findings.addLink(classifyLink(href, ''));
  return new SiteVisit(url, findings.ofPage(url.href), { includeGenericEmails }).result();
}
