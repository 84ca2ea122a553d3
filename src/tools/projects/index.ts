import { enrichLeads } from '../leads/enrich-leads.js';
import type { Tool } from '../tool.js';
import { deleteLeads } from './delete-leads.js';
import { getProject } from './get-project.js';
import { listLeads } from './list-leads.js';
import { runSavedSearch, saveSearch } from './saved-searches.js';
import { updateLeads } from './update-leads.js';

export const projectTools: Tool[] = [
  getProject,
  listLeads,
  updateLeads,
  enrichLeads,
  saveSearch,
  runSavedSearch,
  deleteLeads,
];
