import { createWriteStream } from 'node:fs';
import { LeadlineError } from '../../base/errors.js';
import { nextCall, type Reply } from '../../base/reply.js';
import { type Export, projectExport, rowsExport, writeExport } from '../../leads/export/export.js';
import { CONTENT_TYPES, type ExportFormat } from '../../leads/export/formats.js';
import { withTemporaryFile } from '../../leads/export/spool.js';
import { DOWNLOADS_PATH, EXPORT_KEPT_MS, newExportKey } from '../../leads/export/stored-exports.js';
import { compileFilter, type FilterArguments, type RowFilter } from '../../rows/filter.js';
import { fitNotes } from '../../rows/page.js';
import type { FileLocation } from '../../store/store.js';
import type { Caller, ToolContext } from '../tool.js';

interface ExportArguments extends FilterArguments {
  jobId?: string;
  project?: string;
  format: ExportFormat;
}

type Save = <Item>(source: Export<Item>, title: string) => Promise<Reply>;

export async function runExport(args: ExportArguments, context: ToolContext): Promise<Reply> {
  const { jobId, project = '', format } = args;
  const filter = compileFilter(args);
  const save: Save = (source, title) => saveExport(source, title, filter, format, context);
  const { notes = [], ...reply } = jobId
    ? await exportJob(jobId, save, context)
    : await exportProject(project, save, context);
  return {
    ...reply,
    ...(notes.length > 0 && { notes: fitNotes(notes, context.caller.replyBytes) }),
    ...(reply.status === 'running' && { next: nextCall('export_results', args) }),
  };
}

async function exportProject(name: string, save: Save, { services }: ToolContext): Promise<Reply> {
  const project = await (await services.projects()).open(name);
  if (!project.exists) {
    throw new LeadlineError('project_not_found', `There is no project "${name}". get_project {} lists the projects.`);
  }
  return withNotes(await save(projectExport(project), name), project.notes);
}

async function exportJob(jobId: string, save: Save, context: ToolContext): Promise<Reply> {
  const { services, caller } = context;
  const { tool, project } = await services.jobs.describe(jobId);
  // Reading a row earns the job's fee, which is due only if a file comes of it.
  const earned: (() => Promise<void>)[] = [];
  const { reply, rows } = await services.jobs.allRows(jobId, { ...caller, afterReply: (task) => earned.push(task) });
  if (!rows || reply.status === 'failed') return reply;

  let exported: Reply;
  if (tool === 'enrich_leads' && project) {
    for await (const batch of rows()) if (batch.length) break;
    const whole = 'This is the whole project, so that imported columns are kept.';
    exported = withNotes(await exportProject(project, save, context), [whole]);
  } else exported = await save(rowsExport(rows()), project ?? tool);
  if (exported.total) for (const task of earned) caller.afterReply(task);

  const { next: _next, notes = [], ...job } = reply;
  // A file is no more complete than its job.
  const status = job.status === 'done' || job.status === 'empty' ? exported.status : job.status;
  return { ...job, ...withNotes(exported, notes), status };
}

function saveExport<Item>(
  source: Export<Item>,
  title: string,
  filter: RowFilter,
  format: ExportFormat,
  { services, caller }: ToolContext,
): Promise<Reply> {
  return withTemporaryFile(async (path) => {
    const { scanned, total } = await writeExport(source, filter, format, () => createWriteStream(path));
    const notes = filter.notes(total, scanned);
    if (total === 0) return { status: 'empty', total, notes: [...notes, 'There are no rows, so no file was made.'] };
    const expiry = Date.now() + EXPORT_KEPT_MS;
    const key = newExportKey(title, format, expiry);
    const location = await services.store.putFile(key, { path, contentType: CONTENT_TYPES[format] });
    if (location.kind === 'console') {
      notes.push(
        `Apify gave no signed link. Open the url in Apify Console, signed in, and download the record ${key}.`,
      );
    }
    const expiresAt = new Date(expiry).toISOString();
    return { status: 'done', total, format, ...addressOf(location, key, caller), expiresAt, notes };
  });
}

function withNotes(reply: Reply, more: string[]): Reply {
  return { ...reply, notes: [...(reply.notes ?? []), ...more] };
}

function addressOf(location: FileLocation, key: string, { baseUrl }: Caller): { url: string } | { path: string } {
  if (location.kind !== 'local') return { url: location.url };
  return baseUrl ? { url: `${baseUrl}${DOWNLOADS_PATH}/${key}` } : { path: location.path };
}
