import type { Page } from '../fetch/page.js';
import { keepMainContent } from './main-content.js';
import { type ParsedPage, parsePage } from './parse.js';
import { findAll, textOf } from './tree.js';
import { writeMarkdown } from './write.js';

const SHELL_CHARS = 300;
const APP_MOUNT = /^(?:root|app|app-root|_+(?:next|nuxt|gatsby))$/;
const WAITING_TEXT = /javascript|^loading\W*$/i;

export type PageSource = Pick<Page, 'url' | 'contentType' | 'text'>;

export interface PageDocument {
  title: string;
  markdown: string;
  /** Scripts draw the page, so its markup holds nothing to read. */
  scriptOnly?: boolean;
  /** The page has more elements, or nests them deeper, than are read. */
  cutShort?: boolean;
}

export function isHtml({ contentType }: PageSource): boolean {
  return contentType.includes('html');
}

/** A page's main content as Markdown. Anything that is not HTML passes through. */
export async function readDocument(source: PageSource, { seekArticle = true } = {}): Promise<PageDocument> {
  if (!isHtml(source)) return { title: '', markdown: source.text };
  const page = await parsePage(source.text, source.url);
  const title = titleOf(page);
  if (isScriptOnly(page)) return { title, markdown: '', scriptOnly: true };
  keepMainContent(page, seekArticle);
  return { title, markdown: writeMarkdown(page.body, page.baseUrl), cutShort: page.cutShort };
}

function titleOf({ title, body }: ParsedPage): string {
  return title || textOf(findAll(body, ({ tag }) => tag === 'h1')[0] ?? '');
}

function isScriptOnly({ body, hasScripts }: ParsedPage): boolean {
  if (!hasScripts || body.chars > SHELL_CHARS) return false;
  const notices = findAll(body, ({ tag }) => tag === 'noscript');
  const text = notices.reduce((rest, notice) => rest.replace(textOf(notice), ''), textOf(body)).trim();
  const mounts = findAll(body, ({ tag, attributes, chars }) => !chars && APP_MOUNT.test(attributes.id ?? tag));
  return !text || mounts.length > 0 || (text.length < SHELL_CHARS / 3 && WAITING_TEXT.test(text));
}
