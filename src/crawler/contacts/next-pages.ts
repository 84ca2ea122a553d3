import { percentDecoded } from './emails/ciphers.js';
import { GIVEN_NAMES } from './people/given-names.js';

/**
 * In the order in which they are worth reading. A `frame` stands in for the page that names it, a `part` is a menu or
 * footer that is loaded into it, `head` is about one leading person, and a `guess` is a contact page that nothing links to.
 */
export const PAGE_KINDS = [
  'frame',
  'contact',
  'imprint',
  'part',
  'head',
  'about',
  'team',
  'guess',
  'branches',
  'legal',
  'home',
] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

const NAMES = {
  contact: `contact(?:s|us|o|os|ar|a|anos|enos|ez|er|eer|form)?|kontakt(?:e|y|a|formular|daten|ieren)?|contatt(?:i|o|aci)|contatos?
    |get.in.touch|reach.us|find.us|nous.joindre|yhteystiedot|kapcsolat|iletisim`,
  imprint: `impressum|imprint|legal.notice|mentions.legales|aviso.legal|note.legali|colofon|offenlegung|anbieterkennzeichnung
    |mentions|informations.legales|informacion.legal`,
  head: `(?:meet|about|our).(?:the.|our.|your.)?(?:dr|doctors?|dentists?|owners?|founders?|attorneys?|lawyers?|chef|principal)|^dr(?=.[a-z]{2})|^maitre
    |about.me|ue?ber.mich|zur.person|inhaber(?:in)?|qui.suis.je|sobre.mi|chi.sono|over.mij|o.mnie|leadership|geschae?ftsfue?hrung`,
  about: `^about|about(?:.?us)?$|ue?ber.?uns|wir.ue?ber|who.we.are|our.story|a.propos|qui.sommes.nous|quienes.somos|nosotros|sobre.nos|quem.somos
    |chi.siamo|over.ons|o.nas|o.firmie|om.oss?|unternehmen|(?:our|the).(?:firm|practice|company|history)|^(?:die.|unsere.)?(?:praxis|kanzlei)$|^(?:le.|notre.)?cabinet$
    |presentation|notre.histoire|(?:el.despacho|la.clinica|lo.studio)$|conocenos|wie.zijn.w(?:ij|e)`,
  team: `team|staff|our.people|ansprechpartner|mitarbeiter|equipe|equipo|zespol|medewerkers|praxisteam|meet.us
    |^(?:les.|nos.|unsere.)?(?:doctors|dentists|attorneys|lawyers|providers|people|management|(?:zahn)?ae?rzte|(?:rechts)?anwae?lte|avocats|abogados|profesionales|professionisti)$`,
  branches: 'locations?|standorte?|anfahrt',
  legal: `privacy|datenschutz(?:erklae?rung)?|confidentialite|privacidade?|prywatnosci|privacybeleid|legal|terms|agb|support|help`,
};
const KINDS = Object.keys(NAMES) as (keyof typeof NAMES)[];
const NAMED = new RegExp(
  `(?<![a-z])(?:${Object.values(NAMES)
    .map((names) => `(${names.replace(/\s/g, '')})`)
    .join('|')})(?![a-z])`,
);
const NOT_A_PAGE =
  /\.(?:pdf|jpe?g|png|gif|webp|svg|zip|docx?|xlsx?|mp[34]|vcf|ics|css|js|xml)(?:[?#]|$)|\/cdn-cgi\/|contact.?lens/i;
const MAX_NAME_WORDS = 4;
const TOO_MANY_WORDS = /^(?:[a-z]+[ -]){4}[a-z]/i;
const MAX_LOADER_CHARS = 8192;
const PART = /^[\w./-]{0,80}(?:header|nav|menu|footer)[\w-]{0,20}\.(?:html?|php)$/i;
const USUAL_NAMES: Record<string, string> = {
  de: 'kontakt',
  pl: 'kontakt',
  es: 'contacto',
  pt: 'contato',
  it: 'contatti',
};

export interface PageLink {
  href: string;
  kind: PageKind;
  /** Among links of one kind, the higher the better. */
  fit: number;
}

/** What a link leads to, going by its label and the end of its path. Undefined if that is not worth reading. */
export function classifyLink(href: string, label: string): PageLink | undefined {
  if (href.startsWith('#') || href.length > 500) return undefined;
  const path = pathOf(href);
  const name = path.slice(path.lastIndexOf('/') + 1);
  const byLabel = kindIn(label);
  const byPath = kindIn(name.includes('.') ? name.replace(/\.\w{3,4}$/, '') : name);
  const best = byPath && (!byLabel || byPath.rank < byLabel.rank) ? byPath : byLabel;
  if ((!best && !isBiography(path, label)) || NOT_A_PAGE.test(href) || NOT_A_PAGE.test(label)) return undefined;
  if (!best) return { href, kind: 'team', fit: -10 };
  const agreement = byLabel?.rank === byPath?.rank ? 10 : 0;
  return { href, kind: KINDS[best.rank] ?? 'legal', fit: agreement - best.words - path.split('/').length / 10 };
}

/** Without its fragment, a closing slash or an index file. A page has hundreds of links, so this avoids patterns. */
function pathOf(href: string): string {
  const host = href.indexOf('//');
  const start = host >= 0 && host <= 'https:'.length ? href.indexOf('/', host + 2) : 0;
  const hash = href.indexOf('#');
  const path = start < 0 ? '' : href.slice(start, hash < 0 ? undefined : hash);
  if (path.endsWith('/')) return path.slice(0, -1);
  return path.includes('/index.') ? path.replace(/\/index\.\w+$/, '') : path;
}

function isBiography(path: string, label: string): boolean {
  const name = /^([A-Z][a-z]+) (?:[A-Z]\. )?([A-Z][a-z]+)(?:,|$)/.exec(label);
  if (!name) return false;
  const [, given = '', surname = ''] = name;
  return (
    GIVEN_NAMES.has(given.toLowerCase()) && path.includes(surname.toLowerCase()) && !/author|tag|product/.test(path)
  );
}

function kindIn(name: string): { rank: number; words: number } | undefined {
  if (name.length < 3 || name.length > 40 || TOO_MANY_WORDS.test(name)) return undefined;
  const lower = name.toLowerCase();
  const folded = /[^ -$&-~]/.test(lower)
    ? percentDecoded(lower).normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ł', 'l')
    : lower;
  const match = NAMED.exec(folded);
  const words = match ? (folded.match(/[a-z]+/g)?.length ?? 0) : 0;
  return match && words <= MAX_NAME_WORDS ? { rank: match.slice(1).findIndex(Boolean), words } : undefined;
}

/** A footer comes first, since it holds contacts as well as links. */
export function partAt(href: string): PageLink | undefined {
  return /\.(?:html?|php)$/.test(href) && PART.test(href)
    ? { href, kind: 'part', fit: Number(/footer/i.test(href)) }
    : undefined;
}

/** The menus and footers that a short script loads into its page. */
export function partsLoadedBy(script: string): PageLink[] {
  if (
    script.length > MAX_LOADER_CHARS ||
    !/\.(?:html?|php)["'`]/.test(script) ||
    !/fetch|load|\.get\(|include/i.test(script)
  )
    return [];
  return script.split(/["'`]/).flatMap((text) => partAt(text) ?? []);
}

/** Where a site in the page's language usually has its contact page. */
export function usualContactPages({ url, locale = '' }: { url: string; locale?: string }): PageLink[] {
  const name = USUAL_NAMES[locale.slice(0, 2).toLowerCase()] ?? 'contact';
  const paths = [name, `${name}.html`, { contact: 'contact-us', kontakt: 'impressum' }[name] ?? 'contact'];
  return paths.map((path, index) => ({ href: new URL(path, url).href, kind: 'guess', fit: -index }));
}
