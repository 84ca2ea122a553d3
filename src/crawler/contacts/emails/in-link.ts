import { decodeHTML } from 'entities/decode';
import { isMailDomain, partsOf } from './address.js';
import { percentDecoded } from './ciphers.js';
import { emailsInText } from './in-text.js';

// RFC 5322's dot-atom, with the letters that RFC 6531 adds.
const ADDRESS = /^(?=[^@]{1,64}@)[\w!#$%&'*+/=?^`{|}~À-ž-]+(?:\.[\w!#$%&'*+/=?^`{|}~À-ž-]+)*@[^@\s]+$/;

/** The recipients of a `mailto:` link, given without its scheme. Those of its copies and body are not the page's. */
export function emailsInMailto(link: string): string[] {
  const [path = '', query = ''] = link.replace(/^\/+/, '').split('?');
  const recipients = path.replace(/&(?:subject|body|cc|bcc)=.*/i, '') || /(?:^|&)to=([^&]*)/i.exec(query)?.[1] || '';
  const decoded = percentDecoded(recipients).replaceAll('’', "'");
  const listed = decoded.split(/[,;]/).map((recipient) => (/<([^<>]*)>\s*$/.exec(recipient)?.[1] ?? recipient).trim());
  // The repairs that prose needs could turn a valid address into a stranger's.
  if (listed.every((email) => !email || (ADDRESS.test(email) && isMailDomain(partsOf(email)[1])))) {
    return listed.flatMap((email) => email.toLowerCase() || []);
  }
  return emailsInText(`mailto: ${decodeHTML(decoded).trim()}`);
}

/** The addresses in a value that was decoded: a link, a piece of markup or a bare address. */
export function emailsInDecoded(decoded: string): string[] {
  const links = decodeHTML(decoded).split(/mailto:/i);
  const linked = links.slice(1).flatMap((link) => emailsInMailto(link.split(/[">]|'(?![\w.-]*@)/, 1)[0] ?? ''));
  return linked.length || links.length > 1 ? linked : emailsInText(links[0] ?? '');
}
