import type { Address } from '../address.js';
import type { Failure, Outcome } from '../fetch/failure.js';
import type { Page } from '../fetch/page.js';
import { isBrokersSite } from '../outsiders.js';
import { domainOf, hostKindOf } from '../site.js';
import { type ContactOptions, noContacts, type SiteContacts } from './contacts.js';
import type { PageContacts } from './findings.js';
import { readPageContacts } from './page-reader.js';
import { SiteVisit } from './site-visit.js';
import { profileOf } from './socials.js';

export type ReadPage = <T>(address: Address, use: (page: Page) => T | Promise<T>) => Promise<Outcome<T>>;

export async function readSite(address: Address, options: ContactOptions, readPage: ReadPage): Promise<SiteContacts> {
  const askedFor = new URL(address.url);
  const refusal = notASite(askedFor);
  if (refusal) return refusal;
  const read = (target: Address, shownAt?: string): Promise<Outcome<PageContacts>> =>
    readPage(target, (page) => readPageContacts({ ...page, url: shownAt ?? page.url }, options.detectTechStack));

  let pagesLeft = options.maxPages - 1;
  let first = await read(address);
  if (!first.ok && pagesLeft > 0 && isStaleLink(askedFor, first)) {
    pagesLeft--;
    first = await read({ url: `${askedFor.origin}/`, bare: address.bare });
  }
  if (!first.ok) return unread(first);
  const instead = notASite(new URL(first.value.url)) ?? placeholderAt(first.value, askedFor);
  if (instead) return instead;

  const visit = new SiteVisit(askedFor, first.value, options);
  let metForbidden = false;
  for (; pagesLeft > 0; pagesLeft--) {
    const link = visit.takeNext();
    if (!link) break;
    // The links in a part are relative to the page that it is loaded into.
    const page = await read({ url: link.href, bare: false }, link.kind === 'part' ? first.value.url : undefined);
    if (page.ok && link.kind === 'frame' && page.value.placeholder)
      return placeholderAt(page.value, askedFor) ?? visit.result();
    if (page.ok && visit.owns(page.value.url)) visit.add(page.value, link.kind);
    if (page.ok) continue;
    metForbidden ||= page.kind === 'forbidden';
    if (page.kind === 'blocked' || page.timedOut) break;
  }
  const contacts = visit.result();
  return metForbidden ? { ...contacts, fallbackCouldHelp: false } : contacts;
}

/** The result for a page on a social network or in a directory, whose contacts would be the host's own. */
export function notASite(url: URL): SiteContacts | undefined {
  const kind = hostKindOf(url);
  if (kind !== 'social' && kind !== 'directory') return undefined;
  const profile = profileOf(url.href);
  const socials = profile ? { [profile.network]: profile.url } : {};
  return noContacts('invalid', {
    reason: `it is a ${kind} page, not a business's own site`,
    socials,
    ...(kind === 'social' && { siteIssues: ['social-only'] }),
  });
}

/** The result for a page that stands where the site should be, whose contacts would be a broker's or the host's. */
function placeholderAt({ url, placeholder }: PageContacts, askedFor: URL): SiteContacts | undefined {
  if (placeholder === 'broken')
    return noContacts('unreachable', {
      reason: "it shows its host's notice in place of a site",
      siteIssues: ['broken'],
    });
  const site = domainOf(new URL(url));
  const isParked = placeholder === 'parked' || (site !== domainOf(askedFor) && isBrokersSite(site));
  return isParked
    ? noContacts('parked', { reason: 'its domain is parked or for sale', siteIssues: ['parked'] })
    : undefined;
}

export function unread({ kind, reason, url, isBroken }: Failure): SiteContacts {
  const status = kind === 'blocked' || kind === 'forbidden' ? 'blocked' : 'unreachable';
  if (isBroken) return noContacts(status, { reason, siteIssues: ['broken'] });
  return noContacts(status, kind === 'blocked' ? { reason, website: url, fallbackCouldHelp: true } : { reason });
}

function isStaleLink(url: URL, { httpStatus }: Failure): boolean {
  return (httpStatus === 404 || httpStatus === 410) && url.pathname !== '/' && hostKindOf(url) === 'own';
}
