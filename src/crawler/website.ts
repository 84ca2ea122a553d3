import { readAddress } from './address.js';
import { profileOf } from './contacts/socials.js';
import { hostKindOf } from './site.js';

export interface CleanWebsite {
  website?: string;
  socials?: Record<string, string>;
  siteIssues?: ['social-only'];
}

/**
 * A business's own site among the addresses that a listing gives for it, without tracking parameters. A directory's
 * page is no website, and nor is a social one, whose profile is kept.
 */
export function cleanWebsite(...listed: (string | null | undefined)[]): CleanWebsite {
  const addresses = listed.flatMap((text) => readAddress(text ?? '') ?? []);
  const ofKind = (kind: string) => addresses.filter(({ url }) => hostKindOf(new URL(url)) === kind);
  const social = ofKind('social');
  const profiles = social.flatMap(({ url }) => profileOf(url) ?? []);
  const socials = profiles.length && {
    socials: Object.fromEntries(profiles.map(({ network, url }) => [network, url])),
  };
  const [own] = [...ofKind('own'), ...ofKind('shared')];
  // Without a scheme, the crawler stays free to try plain HTTP and "www.".
  if (own) return { website: own.bare ? own.url.replace(/^https:\/\/|\/$/g, '') : own.url, ...socials };
  return social.length ? { ...socials, siteIssues: ['social-only'] } : {};
}
