import { brandOf } from '../../hosts.js';
import { siteOfEmail } from '../../site.js';
import { mailboxKindOf, partsOf } from './address.js';

const ROLE_SCORES = { front: 12, person: 8, department: 4, back: -30 };

export interface SeenEmail {
  address: string;
  page: string;
  /** How much the page speaks for the business: a branch's own page most, then its contact page. */
  pageScore: number;
}

/** 2 on the site's own domain, 1 on its name under another suffix or on free mail, 0 on somebody else's. */
export function closenessOf(email: string, ownSites: ReadonlySet<string>): number {
  const site = siteOfEmail(email);
  if (!site) return 1;
  if (ownSites.has(site)) return 2;
  const brand = brandOf(site);
  return brand && [...ownSites].some((own) => brandOf(own) === brand) ? 1 : 0;
}

export function isGeneric(email: string): boolean {
  return mailboxKindOf(partsOf(email)[0]) !== 'person';
}

export function rankEmails(emails: SeenEmail[], ownSites: ReadonlySet<string>): { address: string; page: string }[] {
  return emails
    .map(({ address, page, pageScore }) => ({
      email: { address, page },
      score: 100 * closenessOf(address, ownSites) + ROLE_SCORES[mailboxKindOf(partsOf(address)[0])] + pageScore,
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ email }) => email);
}
