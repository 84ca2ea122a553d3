import { readFileSync } from 'node:fs';
import { LeadTable } from '../../src/leads/import/read-leads.js';
import { leadRow } from '../../src/leads/lead.js';

export const fixture = (name: string) => readFileSync(new URL(`../fixtures/files/${name}`, import.meta.url));

/** A file's leads and what a reply says of it, with nothing stored. */
export async function readLeads(content: Buffer | string, options = {}) {
  const table = await LeadTable.read(content, options);
  table.requireLeads();
  const leads = table.rows.map((row) => table.leadOf(row));
  const rows = leads.map(leadRow).map(({ source: _source, ...row }) => row);
  return { rows, cells: leads.map(({ imported }) => imported?.cells), ...table.summary() };
}

export const rowsOf = async (content: Buffer | string, options = {}) => (await readLeads(content, options)).rows;
