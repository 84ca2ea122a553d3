import express from 'express';
import { z } from 'zod';
import { CONTENT_TYPES, FORMATS } from '../../leads/export/formats.js';
import { fileNameFor } from '../../leads/export/stored-exports.js';
import { MAX_IMPORT_BYTES, tooManyBytes, unreadable } from '../../leads/import/limits.js';
import { bodyReader } from '../body.js';
import { validated } from './request.js';
import type { Route, RouteCall } from './route.js';
import { projectParams, row } from './schemas.js';

const path = '/api/v1/projects/{projectId}/leads';
const readRaw = bodyReader(express.raw, MAX_IMPORT_BYTES);
const file = z.string().meta({ format: 'binary' });

const exportQuery = z.object({ format: z.enum(FORMATS).default('json') });
const importQuery = z.object({ sheet: z.string().max(100).optional().describe("The name of a workbook's sheet.") });

const importReport = z
  .object({
    added: z.int(),
    unchanged: z.int().describe('Rows identical to one that the project already held.'),
    skipped: z.array(z.object({ row: z.int(), reason: z.string() })),
    mapping: row.optional().describe('The columns that were recognised.'),
    notes: z.array(z.string()).optional(),
  })
  .meta({ id: 'ImportReport' });

export const exportRoute: Route = {
  method: 'get',
  path,
  operationId: 'exportLeads',
  summary: "Download all of a project's leads",
  description: 'A project that does not exist yet reads as empty.',
  acts: false,
  params: projectParams,
  query: exportQuery,
  answer: {
    description: 'The leads, less those on the do-not-contact list.',
    schemas: { 'application/json': z.array(row), 'text/csv': file, [CONTENT_TYPES.xlsx]: file },
  },
  errors: [],
  async handle({ req, res, services }) {
    const { projectId } = validated(projectParams, req.params);
    const { format } = validated(exportQuery, req.query);
    const { streamProject } = await import('../../leads/export/export.js');
    const project = await (await services.projects()).open(projectId);
    if (format !== 'json') res.attachment(fileNameFor(project.summary.name, format));
    await streamProject(project, format, res.type(CONTENT_TYPES[format]));
  },
};

export const importRoute: Route = {
  method: 'post',
  path,
  operationId: 'importLeads',
  summary: 'Import a file of leads',
  description: 'Creates the project on first use. A refused file changes nothing.',
  acts: true,
  params: projectParams,
  query: importQuery,
  body: {
    description: 'A CSV, TSV or XLSX file as the raw body, whatever its Content-Type.',
    maxBytes: MAX_IMPORT_BYTES,
    schemas: { 'text/csv': file, 'text/tab-separated-values': file, [CONTENT_TYPES.xlsx]: file },
  },
  answer: { description: 'What became of every row.', schemas: { 'application/json': importReport } },
  errors: ['TOO_LARGE'],
  async handle(call) {
    const { req, res, services } = call;
    const { projectId } = validated(projectParams, req.params);
    const options = validated(importQuery, req.query);
    const bytes = await uploadedFile(call);
    const { importFile } = await import('../../leads/import/import.js');
    res.json(await importFile(await services.projects(), projectId, bytes, options));
  },
};

async function uploadedFile({ req, res }: RouteCall): Promise<Buffer> {
  const how = 'Send the file itself as the body, as with curl --data-binary @FILE.';
  if (req.is('multipart')) throw unreadable(`The body is a form. ${how}`);
  const fault = await readRaw(req, res);
  if (fault === 'too_large') throw tooManyBytes();
  if (fault || !req.body.length) throw unreadable(`The body is empty or cannot be read. ${how}`);
  return req.body;
}
