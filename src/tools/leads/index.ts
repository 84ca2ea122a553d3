import type { Tool } from '../tool.js';
import { findLeads } from './find-leads.js';
import { googleMapsLeads } from './google-maps-leads.js';
import { healthcareProviderLeads } from './healthcare-provider-leads.js';

export const pipelineTools: Tool[] = [findLeads, googleMapsLeads, healthcareProviderLeads];
