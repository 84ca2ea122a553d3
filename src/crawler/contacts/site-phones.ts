import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/min';
import type { PageContacts } from './findings.js';
import { resolvePhone, type WrittenPhone } from './phones.js';

const MAX_PHONES = 10;
const SOLD_WORLDWIDE = new Set('ai cc co fm gg io la ly me nu sh so to tv ws'.split(' '));
const LANGUAGE_HOMES = new Map(
  'de-DE fr-FR es-ES it-IT nl-NL pt-PT pl-PL sv-SE da-DK nb-NO no-NO fi-FI cs-CZ sk-SK hu-HU ro-RO el-GR tr-TR ja-JP'
    .split(' ')
    .map((locale) => [locale.slice(0, 2), locale.slice(3)]),
);

/** The phones of a site's pages in E.164, each page's declared ones first. `hint` is the business's country. */
export function phonesOfSite(pages: PageContacts[], hint: string | undefined): string[] {
  const certainty = ({ declared, use }: WrittenPhone): number => Number(declared) + Number(use === 'link');
  const written = pages.flatMap((page) => page.phones.toSorted((a, b) => certainty(b) - certainty(a)));
  if (!written.length) return [];
  const country = countryOf(pages, written, hint);
  const uses = new Map<string, Set<WrittenPhone['use']>>();
  for (const phone of written) {
    const number = uses.size < 2 * MAX_PHONES && numberOf(phone, country);
    if (number) uses.set(number, (uses.get(number) ?? new Set()).add(phone.use));
  }
  return [...uses]
    .flatMap(([number, use]) => (use.has('fax') && !use.has(undefined) ? [] : number))
    .slice(0, MAX_PHONES);
}

/** Beside a foreign postcode, a number that could be of either country is left out. */
function numberOf(phone: WrittenPhone, country: CountryCode | undefined): string | undefined {
  const abroad = phone.near && phone.near !== country && resolvePhone({ ...phone, declared: false }, phone.near);
  if (!abroad) return resolvePhone(phone, country);
  const atHome = resolvePhone({ ...phone, declared: false }, country);
  return !atHome || atHome === abroad ? abroad : undefined;
}

/** The country whose numbers a site writes without a prefix, by the strongest clue that there is. */
function countryOf(pages: PageContacts[], phones: WrittenPhone[], hint: string | undefined): CountryCode | undefined {
  const suffix =
    URL.parse(pages[0]?.url ?? '')
      ?.hostname.split('.')
      .at(-1) ?? '';
  const international = phones.find(({ text, declared }) => declared && text.startsWith('+'));
  const [language = '', region] = (pages[0]?.locale ?? '').toLowerCase().split(/[-_]/);
  return [
    hint,
    pages.find((page) => page.statedCountry)?.statedCountry,
    SOLD_WORLDWIDE.has(suffix) ? undefined : suffix,
    international && parsePhoneNumberFromString(international.text)?.country,
    phones.find(({ near }) => near)?.near,
    region,
    LANGUAGE_HOMES.get(language),
  ]
    .map((code = '') => code.toUpperCase().replace(/^UK$/, 'GB').replace(/^USA$/, 'US'))
    .find((code) => isSupportedCountry(code));
}
