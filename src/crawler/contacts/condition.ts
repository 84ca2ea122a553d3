import { decodeHTML } from 'entities/decode';
import { anyOf } from '../wording.js';
import type { SiteIssue } from './contacts.js';
import type { PageContacts, Placeholder } from './findings.js';
import { JOINT } from './visible-text.js';

const MAX_ABOUT_CHARS = 200;
const MIN_ABOUT_CHARS = 15;
const MAX_PLACEHOLDER_CHARS = 2500;
const HEADLINE_CHARS = 200;
const OUTDATED_YEARS = 3;

// These are matched against folded text.
const HOST = '(?<![\\w@.-])[\\w-]{1,63}\\.[a-z.]{2,10}';
const THIS_DOMAIN = `\\b${anyOf('this the diese die ce (?:ce|le)_nom_de este el questo il dit deze de ta')} (?:premium )?(?:domaine?|dominio|domein|domena)(?:[ -]?(?:name|naam))?`;
const ON_OFFER = anyOf(`
  (?:(?:is|may_be|might_be)_)?(?:now_|currently_)?(?:for_sale|available_for_(?:sale|purchase)) (?:is|has_been)_parked (?:has|is)_expired
  (?:was|has_been|is)_(?:just_|recently_)?registered(?=_(?:at|with|via)|[.!]|$) kann_(?:gekauft|erworben)_werden
  (?:steht|ist)_(?:zum_verkauf|zu_verkaufen) kaufen (?:ist|wurde)_(?:\\w+_)?(?:geparkt|registriert|reserviert) (?:est_)?(?:a_vendre|en_vente)
  (?:esta_)?(?:en|a_la|a)_ven[td]a (?:e_)?in_vendita (?:is_)?te_koop is_(?:gereserveerd|geregistreerd) (?:jest_)?na_sprzedaz`);
const OFFER = anyOf(`
  (?:buy|purchase|get|interested_in)_this_domain (?:offer|inquire|enquire)_(?:on|for|about)_this_domain (?:web_?)?page_is_parked
  parked_free,?_courtesy ^parked_domain$ acheter_ce_(?:nom_de_)?domaine comprar_este_dominio diese_domain_erwerben`);
// A firm that sells domains, houses or parking uses the same words, but not of its own domain.
const PARKED = new RegExp(
  `(?:${THIS_DOMAIN}(?: ${HOST})?\\s|${HOST}\\s(?=is |may |steht |est))${ON_OFFER}\\b|(?:^domain(?: name)?|${HOST})\\s${ON_OFFER}(?! ?[a-z])|\\b${OFFER}\\b`,
  'm',
);
const HOSTS_PAGE = new RegExp(
  `^(?:\\S+ ){0,4}${anyOf(`
    account_(?:has_been_|is_)?suspended (?:web)?site_(?:has_)?expired welcome_to_nginx apache2?_\\w+_default_page default_web_site_page
    error_establishing_a_database_connection critical_error_on_(?:this|your)_website`)}\\b|^index of /`,
  'm',
);
const PARKING_CODE =
  /(?:sedoparking|parkingcrew|bodis|parklogic)\.(?:com|net)|\/parking-lander\/|location\.href ?= ?["']\/lander["']/;
const COPYRIGHT =
  /(?<!\d|(?:photo|foto|image)s?:? )(?:©|\(c\)|copyright)(?:(?!\b(?:since|seit|depuis|est|act)\b)[^\n\d]){0,40}((?:(?:19|20)\d\d\W{0,4}){1,6})(\d\d\b|present|today|heute)?|\b(20\d\d) ©/g;
const STOCK_DESCRIPTION =
  /just another wordpress|eine weitere wordpress|un site utilisant wordpress|lorem ipsum|joomla! -|create[ -](?:react|next)[ -]app|(?:html|bootstrap|website|css)\d? template|^(?:site |meta |default |your )?description\b|lovable generated|\{\{/i;

/** Both texts are folded. A real site may sell domains or mention a fault, but says much else too. */
export function placeholderOf(title: string, text: string): Placeholder | undefined {
  const isShort = text.length <= MAX_PLACEHOLDER_CHARS;
  const said = `${title}\n${(isShort ? text : text.slice(0, HEADLINE_CHARS)).replaceAll(JOINT, '')}`;
  if (PARKED.test(said)) return 'parked';
  return isShort && HOSTS_PAGE.test(said) ? 'broken' : undefined;
}

export function isParkingCode(code: string): boolean {
  return code.length < 4096 && PARKING_CODE.test(code);
}

/** The latest year of the copyright notices in a folded text, or 0. A range that is left open runs to this year. */
export function copyrightYearOf(text: string): number {
  let latest = 0;
  for (const [, following, end, leading = ''] of text.matchAll(COPYRIGHT)) {
    const years = following ?? leading;
    const isRange = /[-–—]\W?$/.test(years);
    const isOpen = (end !== undefined && !/\d/.test(end)) || /\d[-–—]\W?$/.test(years);
    const last = isRange && end && /\d/.test(end) ? 2000 + Number(end) : isOpen ? new Date().getFullYear() : 0;
    latest = Math.max(latest, last, ...(years.match(/\d{4}/g) ?? []).map(Number));
  }
  return latest;
}

/** `pages` are those that were read of one site, the first one first. */
export function siteIssuesOf(pages: PageContacts[]): SiteIssue[] {
  const [first] = pages;
  if (!first?.isHtml) return [];
  const year = Math.max(...pages.map((page) => page.copyrightYear));
  const secure = first.url.replace(/^http:(\/\/[^/]+).*/, 'https:$1');
  const knowsHttps = pages.some(({ url, canonical }) => url.startsWith('https:') || canonical?.startsWith(secure));
  const issues: [SiteIssue, boolean][] = [
    ['no-https', !knowsHttps],
    ['not-mobile', !pages.some((page) => page.hasViewport)],
    ['outdated', year > 0 && year <= new Date().getFullYear() - OUTDATED_YEARS],
  ];
  return issues.flatMap(([issue, applies]) => (applies ? issue : []));
}

/** The first description that the business wrote itself, cut at the end of a sentence or word. */
export function aboutOf(descriptions: (string | undefined)[]): string | undefined {
  const text = [...descriptions]
    .map((description = '') =>
      // Site builders often escape it twice.
      decodeHTML(description)
        .replace(/<[^<>]*>/g, ' ')
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim(),
    )
    .find((description) => description.length >= MIN_ABOUT_CHARS && !STOCK_DESCRIPTION.test(description));
  if (!text || text.length <= MAX_ABOUT_CHARS) return text;
  const sentences = /^.{60,198}[^A-Z .][.!?](?<!\b(?:Dr|Mr|Mrs|Ms|St|med|dent)\.)(?= )/.exec(text)?.[0];
  return sentences ?? `${text.slice(0, MAX_ABOUT_CHARS - 1).replace(/[ ,;:]+\S{0,30}$|[\ud800-\udbff]$/, '')}…`;
}
