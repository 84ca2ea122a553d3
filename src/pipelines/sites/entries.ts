import { type Address, readSiteAddress } from '../../crawler/address.js';
import { siteOf } from '../../crawler/site.js';

export interface SiteEntry {
  input: string;
  /** Undefined when the entry names no site. */
  address?: Address;
  /** The index of the first entry for the same site, when this is not it. */
  repeats?: number;
}

/** Equal for the URLs of one site. On a shared host that is the page, since the host identifies nobody. */
export function siteKeyOf(href: string): string {
  const url = new URL(href);
  return siteOf(url) ?? url.hostname.replace(/^www\./, '') + url.pathname.replace(/\/$/, '') + url.search;
}

export function siteEntriesOf(inputs: string[]): SiteEntry[] {
  const firsts = new Map<string, number>();
  return inputs.map((input, index) => {
    const address = readSiteAddress(input);
    if (!address) return { input };
    const key = siteKeyOf(address.url);
    const repeats = firsts.get(key);
    if (repeats === undefined) firsts.set(key, index);
    return { input, address, repeats };
  });
}
