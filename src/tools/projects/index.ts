import { enrichLeads } from '../leads/enrich-leads.js';
import type { Tool } from '../tool.js';
import { deleteLeads } from './delete-leads.js';
import { getProject } from './get-project.js';
import { listLeads } from './list-leads.js';
import { runSavedSearch } from './run-saved-search.js';
import { saveSearch } from './save-search.js';

export const projectTools: Tool[] = [getProject, listLeads, enrichLeads, saveSearch, runSavedSearch, deleteLeads];
