import { absoluteUrl } from './address.js';
import { readMarkup, type TagAttributes } from './contacts/markup.js';
import type { Page } from './fetch/page.js';

const MAX_STAND_INS = 8;

/** The page that a frame or a meta refresh shows in place of the one that holds the tag, as it is written. */
export function standInOf(tag: string, attributes: TagAttributes): string | undefined {
  if (tag === 'frame') return attributes.get('src');
  const isRefresh = tag === 'meta' && attributes.get('http-equiv')?.toLowerCase() === 'refresh';
  return isRefresh ? /url\s*=\s*['"]?([^'"]+)/i.exec(attributes.get('content') ?? '')?.[1] : undefined;
}

/** The absolute addresses of a page's frames and of its meta refresh, in order. */
export async function standInsOf({ url, text }: Pick<Page, 'url' | 'text'>): Promise<string[]> {
  const found = new Set<string>();
  const ignore = (): void => {};
  const open = (tag: string, attributes: TagAttributes): void => {
    const href = found.size < MAX_STAND_INS && absoluteUrl(standInOf(tag, attributes), url);
    if (href && href !== url) found.add(href);
  };
  await readMarkup(text, { open, close: ignore, text: ignore, unrendered: ignore });
  return [...found];
}
