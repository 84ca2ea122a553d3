import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LeadlineError } from '../../base/errors.js';
import { readAddress } from '../../crawler/address.js';
import type { Crawler } from '../../crawler/crawler.js';
import { MAX_IMPORT_BYTES, tooManyBytes, unreadable } from './limits.js';

const SHEET = /^(?:https?:\/\/)?docs\.google\.com\/spreadsheets\/(?:u\/\d+\/)?d\/(e\/)?([\w-]+)(\/gviz\/)?/i;
const DRIVE_FILE = /^(?:https?:\/\/)?drive\.google\.com\/file\/(?:u\/\d+\/)?d\/([\w-]+)/i;
const DROPBOX_PREVIEW = /^(https:\/\/(?:www\.)?dropbox\.com\/.*[?&]dl=)0/i;
const PRIVATE_SHEET =
  'This Google Sheet is private or does not exist. In Sheets, choose Share and set General access to "Anyone with the link", or download it as CSV or XLSX and upload that.';

export async function readUrl(typed: string, crawler: Pick<Crawler, 'download'>): Promise<Buffer> {
  const sheet = googleSheetExport(typed);
  const address = readAddress(sheet ?? sharedFileUrl(typed));
  if (!address)
    throw new LeadlineError('invalid_arguments', '"url" must be an http or https address, without a password.');
  const outcome = await crawler.download(address, MAX_IMPORT_BYTES);
  // Google answers for a private sheet with a refusal, or by redirecting to its sign-in page.
  const isDenied = outcome.ok
    ? outcome.value.contentType === 'text/html'
    : [401, 403, 404].includes(outcome.httpStatus ?? 0);
  if (sheet && isDenied) throw downloadFailed(PRIVATE_SHEET);
  if (!outcome.ok) throw downloadFailed(`The file could not be fetched: ${outcome.reason}.`);
  return outcome.value.bytes;
}

/** Where a shared or published Google Sheet can be downloaded: the tab that the link names, or else the workbook. */
function googleSheetExport(link: string): string | undefined {
  const [, published, id, isQuery] = SHEET.exec(link.trim()) ?? [];
  if (!id) return undefined;
  if (isQuery) return link;
  const tab = /[#?&]gid=(\d+)/.exec(link)?.[1];
  const format = tab ? `csv&gid=${tab}` : 'xlsx';
  const path = published ? `e/${id}/pub?output=${format}` : `${id}/export?format=${format}`;
  return `https://docs.google.com/spreadsheets/d/${path}`;
}

/** The file behind a Google Drive or Dropbox link, which by itself opens a preview page. */
function sharedFileUrl(link: string): string {
  const id = DRIVE_FILE.exec(link.trim())?.[1];
  return id
    ? `https://drive.google.com/uc?export=download&id=${id}`
    : link.trim().replace(DROPBOX_PREVIEW, (_, start: string) => `${start}1`);
}

function downloadFailed(problem: string): LeadlineError {
  return new LeadlineError('download_failed', `${problem} Nothing was imported.`);
}

export async function readPath(typed: string, sharesFiles: boolean): Promise<Buffer> {
  if (!sharesFiles) {
    throw new LeadlineError(
      'invalid_arguments',
      '"path" works only over stdio and on the command line. Call import_leads with only "project" to learn where to upload the file.',
    );
  }
  const refuse = (error: NodeJS.ErrnoException): never => {
    const { code, path = typed } = error;
    throw unreadable(code === 'ENOENT' ? `There is no file ${path}.` : `${path} cannot be read (${code}).`);
  };
  const path = await localPath(typed).catch(refuse);
  const entry = await stat(path).catch(refuse);
  if (!entry.isFile()) throw unreadable(`${path} is not a file.`);
  if (entry.size > MAX_IMPORT_BYTES) throw tooManyBytes();
  return readFile(path).catch(refuse);
}

async function localPath(typed: string): Promise<string> {
  const unquoted = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  return unquoted.startsWith('file://') ? fileURLToPath(unquoted) : resolve(unquoted.replace(/^~(?=[/\\])/, homedir));
}
