import type { Business } from '../lead.js';
import type { Manifest } from './manifest.js';

export interface Format1Manifest extends Pick<Manifest, 'name' | 'createdAt' | 'updatedAt' | 'searches' | 'receipts'> {
  lastId: number;
  segments: { key: string }[];
  index: { key: string }[];
  sheets: { id: string; headers: string[]; extra: number[] }[];
}

export interface Format1Lead {
  id: number;
  firstSeen: string;
  imported?: { sheet: string; cells: string[]; fields: Business };
  found?: Business;
}

export function isFormat1(manifest: Manifest | Format1Manifest): manifest is Format1Manifest {
  return 'lastId' in manifest;
}
