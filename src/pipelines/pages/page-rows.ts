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

/** What may need saying about a page. These keys are stored with a job. */
const NOTES = {
  failed: 'could not be read; "error" in the row says why.',
  'frame missing': 'had a frame that could not be read, whose text is missing.',
  split: 'took several rows. Join their "markdown" in order.',
  'cut short':
    "passed a limit, so the end is missing: 3 million characters of text, 200,000 elements and texts, 2,000 levels of nesting, or an equal share of a job's 20,000 rows.",
  'no plans': 'had no plans that could be read with confidence, so the rows hold the page as "markdown" instead.',
  'first reading': 'had no earlier reading to compare with. This one is stored for next time.',
  changed: 'changed since the last reading; "change" in the rows says how.',
  unchanged: 'had the same plans as at the last reading.',
};

export type Remark = keyof typeof NOTES;

export function remarkNotes(remarks: Remark[]): string[] {
  return Object.entries(NOTES).flatMap(([remark, note]) => {
    const count = remarks.filter((made) => made === remark).length;
    return count ? [`${count} ${count === 1 ? 'page' : 'pages'} ${note}`] : [];
  });
}
