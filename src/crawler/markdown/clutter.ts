import { type Element, findAll, removeAll, textOf, wordsOfName } from './tree.js';

const PROSE_CHARS = 80;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDING_CLASS = /(?:^| )(?:sr-only|screen-reader-text|visually-?hidden|headerlink|linenos?)(?: |$)/;
const OVERLAY = /\b(?:modal|dialog|alertdialog|noscript)\b/;
/** These also name what a business sells: biscuits, advertising, skip hire, privacy advice. So the text must agree. */
const CONSENT_LABEL = /cookie|consent|gdpr/;
const CONSENT_TEXT =
  /\b(?:(?:uses?|using) cookies|cookie[ -](?:policy|settings|preferences|notice)|accept|agree|consent|got it|third.party|necessary|browser)|akzeptier|zustimm|einverstanden|einwillig|datenschutz|utili[sz]|acept|accett|gebruik|używa|verwende|(?:this|our|diese|unsere) (?:web)?se?ite/i;
const NOTICE_LABEL = /\b(?:ads?|popup|skip)\b|advert/;
const NOTICE_TEXT = /newsletter|subscri|sign up|sponsored|advertisement|anzeige|publici/i;
const LONGEST_CHECKED_CHARS = 3_000;
const NAVIGATION = /\b(?:nav|navi|navbar|subnav|menu|menubar|toolbar|pager|topbar|toc)\b|navigation|breadcrumb|paginat/;

/** Words for what stands around an article. On other pages the same words can name the content. */
const SURROUNDINGS = new RegExp(
  '\\b(?:aside|complementary|contentinfo|meta|tags?|author|bio|promo|promotion|banner|cta|credits?|legend|licen[cs]e|loading|prev|' +
    'previous|next|print|rating|search|login|widget|copyright|categories|byline|share(?!hold)\\w*|sharing|social|donat\\w+)\\b|' +
    'footer|sidebar|caption|newsletter|shariff|related|subscri|signup|' +
    'sponsor|paywall|postmeta|metadata|disclaimer|outbrain|taboola|breadcrumb',
);
/** Words for links to other pages, which also name a lead paragraph or a favourite plan. */
const TEASERS = /\b(?:teasers?|more|tiles?|latest|recent)\b|recommend|similar|popular|trending/;
const COMMENTS = /\b(?:comments?|respond|replies)\b|commentlist|kommentar|disqus/;

/** Classes that describe a post or a style, such as `tag-social`, `has-sidebar` or `print:hidden`, and name nothing. */
const DESCRIBING_CLASS = /(?<!\S)(?:(?:tag|category|has|with|no)-|[^\s:[]*[:[])\S*/g;

/** Text that is in the markup but not on the screen. A closed tab or fold is one click away, so it counts as shown. */
export function isHidden({ attributes }: Element): boolean {
  const { hidden, style = '', class: classes = '', role, id = '' } = attributes;
  if (HIDING_CLASS.test(classes)) return true;
  // React streams finished parts of a page in hidden elements with such IDs, and a script moves them into place.
  const opensLater = role === 'tabpanel' || role === 'region' || hidden === 'until-found' || id.startsWith('S:');
  return !opensLater && (hidden !== undefined || HIDING_STYLE.test(style));
}

/** Every word that the author used to say what the element is: its tag, role, classes and ID. */
export function labelOf(element: Element): string {
  const { class: classes = '', id = '', role = '' } = element.attributes;
  if (!classes && !id && !role) return element.tag;
  element.label ??= wordsOfName(
    `${element.tag} ${role} ${classes.replace(DESCRIBING_CLASS, '')} ${isAnchor(element, id) ? '' : id}`,
  );
  return element.label;
}

/** An ID made from a heading, as in `<section id="search"><h2>Search</h2>`, names a topic. */
function isAnchor(element: Element, id: string): boolean {
  if (!id || element.isHeading) return true;
  const heading = element.children.find((child) => typeof child !== 'string' && child.chars > 0);
  if (typeof heading !== 'object' || !heading.isHeading || heading.chars > 200) return false;
  return wordsOfName(textOf(heading)).trim() === wordsOfName(id).trim();
}

export function plainChars(element: Element): number {
  return element.chars - element.linkChars;
}

export function isMostlyLinks(element: Element): boolean {
  return element.linkChars > element.chars / 2;
}

export function isProse(passage: Element): boolean {
  return plainChars(passage) >= PROSE_CHARS && !isMostlyLinks(passage);
}

export function isVerbatim({ tag }: Element): boolean {
  return tag === 'pre' || tag === 'table';
}

/** Removes what is content on no kind of page. A wrapper may carry any name, so what holds most of the text stays. */
export function removeFrame(body: Element): void {
  const half = plainChars(body) / 2;
  const nearlyAll = body.chars * 0.9;
  removeAll(body, (element) => {
    if (!element.chars && element.tag !== 'img' && !element.children.length) return false;
    if (element.chars > nearlyAll || (plainChars(element) > half && element.hasBlocks)) return false;
    if (isHidden(element) || isControl(element)) return true;
    if (!element.isBlock && element.tag !== 'noscript' && !element.attributes.href?.startsWith('#')) return false;
    const label = labelOf(element);
    if (isOverlay(element, label)) return true;
    if (!element.isBlock || !NAVIGATION.test(label) || !(element.tag === 'nav' || isMostlyLinks(element))) return false;
    const phones = phoneLinksIn(element);
    element.children = phones.flatMap((link) => [link, ' ']);
    return phones.length === 0;
  });
}

export function phoneLinksIn(element: Element): Element[] {
  const isPhoneLink = ({ attributes, chars }: Element): boolean => chars > 0 && /^tel:/i.test(attributes.href ?? '');
  return isPhoneLink(element) ? [element] : findAll(element, isPhoneLink);
}

function isOverlay(element: Element, label: string): boolean {
  if (OVERLAY.test(label)) return true;
  const words = (): string => textOf(element).slice(0, LONGEST_CHECKED_CHARS);
  if (CONSENT_LABEL.test(label))
    return CONSENT_TEXT.test(words()) || (!hasOwnText(element) && /banner|bar|notice|consent/.test(label));
  return NOTICE_LABEL.test(label) && (!hasOwnText(element) || NOTICE_TEXT.test(words()));
}

function hasOwnText(element: Element): boolean {
  return (
    !isMostlyLinks(element) &&
    (plainChars(element) >= PROSE_CHARS || findAll(element, (inner) => inner.isHeading).length > 0)
  );
}

/** Buttons, and anchors such as ¶. A button that is a heading or a question opens a fold, and belongs to the text. */
function isControl(element: Element): boolean {
  const { tag, chars, parent, attributes } = element;
  if (tag === 'a') return chars < 3 && !!attributes.href?.startsWith('#') && !/\w/.test(textOf(element));
  if (tag !== 'button' && tag !== 'label') return false;
  return chars < 30 && !(parent?.isHeading && parent.chars === chars) && !textOf(element).endsWith('?');
}

export function surroundsArticle(element: Element, pageChars: number): boolean {
  const label = labelOf(element);
  const share = plainChars(element) / pageChars;
  if (COMMENTS.test(label) && !holdsHeadline(element) && share < 0.95) return true;
  if (share > 0.5) return false;
  if (element.linkChars > element.chars / 5 && TEASERS.test(label)) return true;
  return SURROUNDINGS.test(label) && !((share > 0.2 || /banner|hero/.test(label)) && holdsHeadline(element));
}

function holdsHeadline(element: Element): boolean {
  return findAll(element, ({ tag }) => tag === 'h1').length > 0;
}
