import { compact } from '../../base/json.js';
import type { Row } from '../../base/reply.js';
import type { PageDocument } from '../../crawler/markdown/document.js';
import { splitText } from '../../crawler/markdown/split.js';

const MAX_TITLE_CHARS = 200;
const LEAST_TEXT_BYTES = 400;

/** A page as rows of at most `rowBytes` each. There are none for a page without text. */
export function documentRows(
  url: string,
  document: PageDocument,
  rowBytes: number,
  maxRows: number,
): { rows: Row[]; isWhole: boolean } {
  const head = compact({ url, title: document.title.slice(0, MAX_TITLE_CHARS).trim() });
  const room = rowBytes - Buffer.byteLength(JSON.stringify({ ...head, markdown: '' }));
  const rows: Row[] = [];
  for (const markdown of splitText(
    /\S/.test(document.markdown) ? document.markdown : '',
    Math.max(room, LEAST_TEXT_BYTES),
  )) {
    if (rows.length === maxRows) return { rows, isWhole: false };
    rows.push({ ...head, markdown });
  }
  return { rows, isWhole: !document.cutShort };
}
