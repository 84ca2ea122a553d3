import { isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { MAX_IMPORT_BYTES, tooManyBytes, unreadable } from './limits.js';
import { readCsv } from './read-csv.js';
import type { Tab } from './tab.js';

const ZIP = '504b0304';
const OLD_OFFICE = 'd0cf11e0';
const OTHER_FORMATS: [RegExp, string][] = [
  [/^%PDF-/, 'a PDF'],
  [/^\s*<(?:!doctype|html|head|body|table|meta|\?xml)/i, 'a web page or XML'],
  [/^\s*(?:\[\s*[{["\]]|\{\s*["}])/, 'JSON'],
  [/\0/, 'binary data, or UTF-16 without a byte-order mark'],
];

export interface LeadFile {
  tabs: Tab[];
  notes: string[];
}

/** Tells a workbook from text by its content, since names and content types are often wrong. */
export async function readFile(content: Buffer | string): Promise<LeadFile> {
  if (Buffer.byteLength(content) > MAX_IMPORT_BYTES) throw tooManyBytes();
  if (typeof content === 'string') return { tabs: [textTab(content.toWellFormed())], notes: [] };
  const signature = content.toString('hex', 0, 4);
  if (signature === ZIP) {
    return { tabs: await (await import('./read-xlsx.js')).readXlsx(content), notes: [] };
  }
  if (signature === OLD_OFFICE) {
    throw unreadable('The file is an old XLS workbook, or has a password. Save it as XLSX or CSV, without one.');
  }
  // A byte-order mark overrides the label.
  const encoding = { transportLayerEncodingLabel: isUtf8(content) ? 'utf-8' : 'windows-1252' };
  const notes = /^utf/i.test(getEncoding(content, encoding))
    ? []
    : ['The file is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as "CSV UTF-8" or XLSX.'];
  return { tabs: [textTab(decodeBuffer(content, encoding))], notes };
}

function textTab(text: string): Tab {
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(text))?.[1];
  if (other) throw unreadable(`The file is ${other}. Leadline imports CSV, TSV and XLSX.`);
  return { read: async () => readCsv(text) };
}
