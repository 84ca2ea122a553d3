import { type DomChild, h } from '../dom.js';

const EMAIL = /^[^\s@<>,;:"]+@[\p{L}\d.-]+\.\p{L}{2,}$/u;
const PHONE = /^\+?[\d\s().-]{6,24}$/;
const BARE_SITE = /^[\p{L}\d-]+(\.[\p{L}\d-]+)*\.\p{L}{2,}(\/\S*)?$/u;

// Every link in the view is made here, and its scheme is either written here or checked to be http or https.
function anchor(href: string, text: DomChild): HTMLElement {
  return h(
    'a',
    {
      href,
      title: href.startsWith('mailto:') && String(text),
      target: href.startsWith('http') && '_blank',
      rel: 'noopener noreferrer',
    },
    text,
  );
}

/** Without `text` it shows the parsed address, so a host that hides behind a user name is seen for what it is. */
export function webLink(address: unknown, text?: DomChild): HTMLElement | undefined {
  if (typeof address !== 'string' || !/^https?:\/\/\S+$/i.test(address) || !URL.canParse(address)) return undefined;
  const { href, host, pathname } = new URL(address);
  const link = anchor(href, text || `${host.replace(/^www\./, '')}${pathname.replace(/\/$/, '')}`);
  link.title = href;
  return link;
}

export function siteLink(site: string): HTMLElement | undefined {
  return BARE_SITE.test(site) ? webLink(`https://${site}`) : webLink(site);
}

export function emailLink(address: string): HTMLElement | undefined {
  if (!EMAIL.test(address)) return undefined;
  return anchor(`mailto:${encodeURIComponent(address).replace('%40', '@')}`, address);
}

export function phoneLink(phone: string): HTMLElement | undefined {
  if (!PHONE.test(phone)) return undefined;
  return anchor(`tel:${phone.replace(/[^\d+]/g, '')}`, phone.replace(/^\+1(\d{3})(\d{3})(\d{4})$/, '+1 $1-$2-$3'));
}
