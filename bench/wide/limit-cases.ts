import { type Case, toolCase } from './case.js';
import { csvImport, ofJob, ofProject, xlsxImport } from './data-cases.js';
import { ANY_ROW, manyPages, onePage, openLeads, websiteContacts } from './job-cases.js';
import { leadsDownload } from './route-cases.js';

const FULL_PROJECT: Case['size'] = [200_000, 'leads'];

/** The largest calls that Leadline accepts. */
export const LIMIT_CASES: Case[] = [
  toolCase('get_results, sorted', [20_000, 'rows'], ofJob({ sort: 'name' })),
  toolCase('find_leads', [20_000, 'leads'], openLeads('Austin, TX'), { share: 0.9 }),
  toolCase('website_contacts', [5000, 'sites'], websiteContacts),
  toolCase('web_page_markdown', [500, 'pages'], manyPages),
  toolCase('web_page_markdown, one page', [9500, 'KB'], onePage, ANY_ROW),
  toolCase('import_leads, CSV', [100_000, 'leads'], csvImport, { counted: 'added' }),
  toolCase('import_leads, XLSX', [100_000, 'leads'], xlsxImport, { counted: 'added' }),
  toolCase('list_leads, sorted', FULL_PROJECT, ofProject({ sort: 'name' })),
  { ...leadsDownload('xlsx'), size: FULL_PROJECT },
];
