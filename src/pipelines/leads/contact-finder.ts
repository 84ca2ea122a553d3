import pLimit from 'p-limit';
import { compact } from '../../base/json.js';
import { nextCall } from '../../base/reply.js';
import { type Address, readSiteAddress } from '../../crawler/address.js';
import { noContacts, type SiteContacts } from '../../crawler/contacts/contacts.js';
import type { Crawler } from '../../crawler/crawler.js';
import { siteOf } from '../../crawler/site.js';
import type { JobContext } from '../../jobs/kind.js';
import type { Business } from '../../leads/lead.js';

export const SITES_AT_ONCE = 64;

export interface CrawlArguments {
  maxPagesPerSite: number;
  includeGenericEmails: boolean;
}

interface Reading {
  /** Where on its site the reading started: nothing for the home page. */
  page: string;
  contacts: Promise<SiteContacts>;
}

/** Finds the contacts of one job's leads. A site is read once, however many of them share it. */
export class ContactFinder {
  private readonly slots = pLimit(SITES_AT_ONCE);
  private readonly firstOfSite = new Map<string, Reading>();
  private readonly byPage = new Map<string, Promise<SiteContacts>>();

  constructor(
    private readonly crawler: Crawler,
    private readonly args: CrawlArguments,
    private readonly job: Pick<JobContext, 'cancelled'>,
  ) {}

  /** The fields to add to a lead. Undefined once the job has been cancelled. */
  async find(website: string): Promise<Business | undefined> {
    const address = readSiteAddress(website);
    const { status, emails, phones, socials, contactPage } = address
      ? await this.contactsAt(address, siteToRead(website))
      : noContacts('invalid');
    if (this.job.cancelled.aborted) return undefined;
    return compact({
      phone: phones[0],
      emails: emails.map((email) => email.address),
      socials,
      contactPage: emails[0]?.page ?? contactPage,
      siteStatus: status,
    });
  }

  private async contactsAt(address: Address, site: string): Promise<SiteContacts> {
    const page = pageOf(address.url);
    const first = this.firstOfSite.get(site);
    if (!first || first.page === page) {
      const contacts = this.read(site, address, this.args.maxPagesPerSite);
      this.firstOfSite.set(site, { page, contacts });
      return contacts;
    }
    // Another branch: its own page speaks for it, and the rest of the site is the head office's.
    const [own, sibling] = await Promise.all([
      this.read(site, address, page ? 1 : this.args.maxPagesPerSite),
      first.contacts,
    ]);
    if (own.emails.length || !page) return own;
    const emails = sibling.emails.filter((email) => !first.page || !isUnder(pageOf(email.page), first.page));
    const home = { ...address, url: new URL('/', address.url).href };
    const shared =
      emails.length || !first.page ? { ...sibling, emails } : await this.read(site, home, this.args.maxPagesPerSite);
    if (!shared.emails.length) return own;
    return { ...own, status: 'found', emails: shared.emails, socials: { ...shared.socials, ...own.socials } };
  }

  private read(site: string, address: Address, maxPages: number): Promise<SiteContacts> {
    const key = `${site} ${pageOf(address.url)}`;
    const options = { maxPages, includeGenericEmails: this.args.includeGenericEmails, signal: this.job.cancelled };
    const reading =
      this.byPage.get(key) ??
      this.slots(() => (options.signal.aborted ? noContacts('none') : this.crawler.readContacts(address, options)));
    this.byPage.set(key, reading);
    return reading;
  }
}

/** Equal for leads that share a site. On a shared host, each page is a site of its own. */
export function siteToRead(website: string): string {
  const address = readSiteAddress(website);
  return address ? (siteOf(new URL(address.url)) ?? address.url) : '';
}

/** A failed reading takes away nothing that an earlier one found, and a site's phone never replaces a known one. */
export function withContacts(business: Business, contacts: Business | undefined): Business {
  return compact({ ...business, ...contacts, phone: business.phone ?? contacts?.phone });
}

export function hasFailed({ siteStatus }: Business): boolean {
  return siteStatus === 'unreachable' || siteStatus === 'blocked';
}

export function siteNotes(businesses: Business[], project: string | undefined): string[] {
  const count = (status: string): number => businesses.filter(({ siteStatus }) => siteStatus === status).length;
  const retry = project ? ` To try them again: ${nextCall('enrich_leads', { project, retryFailed: true })}` : '';
  return [
    businesses.some(hasFailed) &&
      `Leads whose site could not be read: ${count('unreachable')} unreachable, ${count('blocked')} blocked (see siteStatus).${retry}`,
    count('invalid') > 0 &&
      `Leads whose website is a social page, a directory or no site, and was not read: ${count('invalid')}.`,
  ].filter((note) => note !== false);
}

/** A branch may have a path, a query or a subdomain of its own. */
function pageOf(address: string): string {
  const url = new URL(address);
  const host = url.host.replace(/^www\./, '');
  const subdomain = url.hostname.replace(/^www\./, '') === siteOf(url) || host === siteOf(url) ? '' : host;
  return `${subdomain}${url.pathname.replace(/\/$/, '')}${url.search}`;
}

function isUnder(page: string, parent: string): boolean {
  return page === parent || page.startsWith(`${parent}/`);
}
