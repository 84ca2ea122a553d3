import { bearsName, reachesBusiness } from '../outsiders.js';
import { domainOf, hostKindOf, siteOfEmail } from '../site.js';
import { aboutOf, siteIssuesOf } from './condition.js';
import { type ContactOptions, noContacts, type SiteContacts } from './contacts.js';
import { closenessOf, isGeneric, rankEmails, type SeenEmail } from './emails/ranking.js';
import { MAX_EMAILS, type PageContacts } from './findings.js';
import { PAGE_KINDS, type PageKind, type PageLink, usualContactPages } from './next-pages.js';
import { Roster } from './people/roster.js';
import { phonesOfSite } from './site-phones.js';
import { chooseProfiles } from './socials.js';

const MAX_OUTSIDERS = 20;
const BRANCH_PAGE_SCORE = 20;
const CONTACT_PAGE_SCORE = 3;
/** How many pages of a kind are read in search of the head. */
const PAGES_ABOUT_PEOPLE: Partial<Record<PageKind, number>> = { imprint: 1, head: 2, about: 2, team: 2 };

const pageKey = (url: string): string => url.replace(/^https?:\/\/(?:www\.)?|\/$/g, '');

/** What is known of one site so far, and which of its pages to read next. */
export class SiteVisit {
  private readonly start: URL;
  private readonly ownSites: Set<string>;
  private readonly pages: PageContacts[] = [];
  private readonly emails = new Map<string, SeenEmail>();
  private readonly outsiders = new Set<string>();
  private readonly roster: Roster;
  private readonly seen = new Set<string>();
  private readonly kindsRead: PageKind[] = [];
  private links: PageLink[] = [];
  private contactPage?: string;

  constructor(
    askedFor: URL,
    private readonly first: PageContacts,
    private readonly options: Pick<ContactOptions, 'includeGenericEmails' | 'country'>,
  ) {
    this.start = new URL(first.url);
    this.ownSites = new Set([askedFor, this.start, new URL(first.canonical ?? first.url)].map(domainOf));
    this.roster = new Roster(first.ownName);
    this.seen.add(pageKey(askedFor.href));
    const isDeep = this.start.pathname !== '/';
    if (isDeep) this.links.push({ href: `${this.start.origin}/`, kind: 'home', fit: 0 });
    const isContactPage = first.links.some(({ href, kind }) => kind === 'contact' && href === first.url);
    this.add(first, isContactPage ? 'contact' : undefined, isDeep && askedFor.pathname !== '/' ? BRANCH_PAGE_SCORE : 0);
    // A script may draw the menu.
    if (first.hasScripts && !first.hasMenu) this.links.push(...usualContactPages(first));
  }

  /** On a shared host, only the pages under the first one are the business's. */
  owns(href: string): boolean {
    const url = new URL(href);
    if (domainOf(url) !== domainOf(this.start)) return false;
    return hostKindOf(url) === 'own' || url.pathname.startsWith(this.start.pathname.replace(/\/?$/, '/'));
  }

  add(page: PageContacts, kind?: PageKind, pageScore = kind === 'contact' ? CONTACT_PAGE_SCORE : 0): void {
    this.pages.push(page);
    this.seen.add(pageKey(page.url));
    if (kind && kind !== 'frame' && kind !== 'part') this.kindsRead.push(kind);
    if (kind === 'contact' || (kind === 'guess' && page.emails.length)) this.contactPage ??= page.url;
    for (const site of page.creditedSites) this.outsiders.add(site);
    for (const address of page.emails) {
      const wanted = this.options.includeGenericEmails || !isGeneric(address);
      if (!this.reachesOwner(address, page)) this.outsiders.add(address);
      else if (wanted && !this.emails.has(address)) this.emails.set(address, { address, page: page.url, pageScore });
    }
    for (const mention of page.mentions) this.roster.add(mention);
    this.links.push(...page.links);
  }

  /** Undefined when no page is left that is likely to add anything. */
  takeNext(): PageLink | undefined {
    const link = this.unread().find(({ kind }) => this.wants(kind));
    if (link) this.seen.add(pageKey(link.href));
    return link;
  }

  result(): SiteContacts {
    const emails = rankEmails([...this.emails.values()], this.ownSites).slice(0, MAX_EMAILS);
    const addresses = emails.map(({ address }) => address);
    const phones = this.phones();
    const profiles = this.pages.flatMap((page) => page.profiles);
    const own = new Set([...this.ownSites, ...addresses, ...addresses.map(siteOfEmail)]);
    const outsiders = [...this.outsiders].filter((outsider) => !own.has(outsider)).slice(0, MAX_OUTSIDERS);
    const about = aboutOf(this.first.descriptions);
    const siteIssues = siteIssuesOf(this.pages);
    return noContacts(emails.length || phones.length || profiles.length ? 'found' : 'none', {
      website: this.first.url,
      emails,
      phones,
      socials: chooseProfiles(profiles, domainOf(this.start)),
      contactPage: this.contactPage ?? this.unread().find(({ kind }) => kind === 'contact')?.href,
      ...this.roster.result(addresses),
      ...(about && { about }),
      ...(siteIssues.length > 0 && { siteIssues }),
      ...(outsiders.length > 0 && { outsiders }),
      techStack: [...new Set(this.pages.flatMap((page) => page.techStack))],
      fallbackCouldHelp: !phones.length && this.pages.every((page) => page.scriptOnly && !page.emails.length),
    });
  }

  private reachesOwner(email: string, page: PageContacts): boolean {
    const closeness = closenessOf(email, this.ownSites);
    if (closeness < 2 && page.creditedEmails.includes(email) && !bearsName(email, this.first.ownName)) return false;
    const website = closeness === 2 ? siteOfEmail(email) : this.first.url;
    return reachesBusiness(email, { name: this.first.ownName, website });
  }

  private unread(): PageLink[] {
    const order = ({ kind, fit, href }: PageLink): number =>
      100 * PAGE_KINDS.indexOf(kind !== 'contact' && this.kindsRead.includes(kind) ? 'guess' : kind) -
      fit -
      (href.startsWith(this.first.url) ? 20 : 0);
    this.links = this.links.filter(({ href }) => !this.seen.has(pageKey(href)) && this.owns(href));
    return this.links.sort((a, b) => order(a) - order(b));
  }

  private wants(kind: PageKind): boolean {
    const hasEmail = this.hasOwnEmail();
    if (kind === 'guess') return !hasEmail && !this.contactPage;
    if (kind === 'part') return !hasEmail || !this.phones().length || !this.contactPage;
    const read = this.kindsRead.filter((other) => other === kind).length;
    if (kind === 'contact') return !read || !hasEmail;
    if (read < (PAGES_ABOUT_PEOPLE[kind] ?? 0) && !this.roster.hasHead()) return true;
    if (read) return false;
    if (kind === 'imprint' || kind === 'about' || kind === 'frame') return !hasEmail || !this.phones().length;
    return !hasEmail;
  }

  // A site at an IP address has no domain for its addresses to be on.
  private hasOwnEmail(): boolean {
    const nameless = !/[a-z]\.[a-z]/.test(this.start.hostname);
    return [...this.emails.keys()].some((email) => nameless || closenessOf(email, this.ownSites) > 0);
  }

  private phones(): string[] {
    return phonesOfSite(this.pages, this.options.country);
  }
}
