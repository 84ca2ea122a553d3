import { nextCall, type Reply } from '../../base/reply.js';
import { importFile, suppressFile } from '../../leads/import/import.js';
import { rowRanges } from '../../leads/import/row-ranges.js';
import { fitNotes } from '../../rows/page.js';
import type { Caller, ToolContext } from '../tool.js';
import { readPath, readUrl } from './sources.js';

/** A skipped row takes about 50 bytes, and they get a quarter of the reply. */
const REPLY_BYTES_PER_SKIPPED_ROW = 200;

interface ImportArguments {
  project?: string;
  text?: string;
  url?: string;
  path?: string;
  sheet?: string;
  suppress?: boolean;
}

export async function runImport(args: ImportArguments, { services, caller }: ToolContext): Promise<Reply> {
  const { project = '', text, url, path, sheet, suppress } = args;
  const content = url ? await readUrl(url, await services.crawler()) : path ? await readPath(path, caller) : text;
  if (content === undefined) return whereToUpload(args, caller);
  const projects = await services.projects();
  const { skipped, notes, ...report } = suppress
    ? await suppressFile(projects, content, { sheet })
    : await importFile(projects, project, content, { sheet });

  const listed = skipped.slice(0, caller.replyBytes / REPLY_BYTES_PER_SKIPPED_ROW);
  const unlisted = skipped.slice(listed.length).map(({ row }) => row);
  if (unlisted.length) notes.unshift(`${skipped.length} rows were skipped. Those not listed: ${rowRanges(unlisted)}.`);
  if (suppress) notes.unshift('The do-not-contact list applies to every project. No project gained these rows.');
  const hasSites = Object.values(report.mapping).some((field) => field.includes('website'));
  return {
    status: 'done',
    ...report,
    skipped: listed,
    ...(notes.length > 0 && { notes: fitNotes(notes, caller.replyBytes) }),
    ...(!suppress && { next: nextCall(hasSites && report.added ? 'enrich_leads' : 'list_leads', { project }) }),
  };
}

function whereToUpload({ project = '', suppress }: ImportArguments, { baseUrl, sharesFiles }: Caller): Reply {
  const nothing = 'Nothing was imported, since no text, url or path was given.';
  if (sharesFiles) return { status: 'empty', notes: [`${nothing} Call again with "path", the file's full path.`] };
  if (suppress || !baseUrl) return { status: 'empty', notes: [`${nothing} Call again with "text" or "url".`] };
  const route = `projects/${encodeURIComponent(project)}`;
  const uploadUrl = `${baseUrl}/${route}`;
  return {
    status: 'empty',
    uploadUrl,
    notes: [
      `${nothing} Ask the user to open ${uploadUrl} and drop the CSV, TSV or XLSX file there, or to POST it as the raw body to ${baseUrl}/api/v1/${route}/leads. Both need the same credentials as this server.`,
    ],
    next: nextCall('get_project', { project }),
  };
}
