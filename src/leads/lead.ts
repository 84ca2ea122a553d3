import { compact } from '../base/json.js';
import type { Row } from '../base/reply.js';

export interface Person {
  name: string;
  role?: string;
  email?: string;
}

/** What is known of a business. A pipeline may add fields of its own, such as a provider's licence. */
export interface Business {
  name?: string;
  category?: string;
  address?: string;
  street?: string;
  city?: string;
  region?: string;
  postalCode?: string;
  /** The two-letter code. */
  country?: string;
  latitude?: number;
  longitude?: number;
  closed?: string | true;
  source?: 'overture' | 'maps' | 'npi' | 'import';
  /** Overture's ID. */
  openId?: string;
  /** E.164, or as typed when it has no country. */
  phone?: string;
  otherPhones?: string[];
  website?: string;
  rating?: number;
  reviewCount?: number;
  placeId?: string;
  npi?: string;
  emails?: string[];
  /** For the first address. */
  emailCheck?: 'ok' | 'no-mail-server' | 'unchecked';
  contactName?: string;
  contactRole?: string;
  /** The owner or head first. */
  people?: Person[];
  about?: string;
  siteIssues?: string[];
  socials?: Record<string, string>;
  /** The page that the first of the emails came from. */
  contactPage?: string;
  /** How the last reading of its site ended, in the words of `website_contacts`. Absent until it has been read. */
  siteStatus?: string;
  [otherField: string]: unknown;
}

/** The columns of an imported file. All of its rows share one object. */
export interface Sheet {
  /** Untouched, so they may repeat or be empty. */
  headers: string[];
  /** The positions of the columns that no field was read from. Rows show these under `extra`. */
  extra: number[];
}

export interface ImportedRow {
  sheet: Sheet;
  /** Untouched, in the order of the headers. */
  cells: string[];
  /** What the cells say, in Leadline's fields. */
  fields: Business;
}

/** The user's own row and what Leadline found are kept apart, so that neither can overwrite the other. */
export interface NewLead {
  imported?: ImportedRow;
  found?: Business;
  /** YYYY-MM-DD. Today, unless given. */
  firstSeen?: string;
}

export interface Lead extends NewLead {
  /** Ascends in the order in which leads were added. */
  id: number;
  firstSeen: string;
}

/** Both halves of a lead as one. The user's values win, and lists are joined. */
export function businessOf({ imported, found }: NewLead): Business {
  if (!imported || !found) return imported?.fields ?? found ?? {};
  const own = compact(imported.fields);
  const phone = own.phone ?? found.phone;
  const joined = (...lists: (string[] | undefined)[]): string[] => [...new Set(lists.flatMap((list) => list ?? []))];
  return {
    ...own,
    ...found,
    ...own,
    otherPhones: joined(own.otherPhones, found.phone ? [found.phone] : [], found.otherPhones).filter(
      (other) => other !== phone,
    ),
    emails: joined(own.emails, found.emails),
    socials: { ...found.socials, ...own.socials },
  };
}

/** A lead as replies, filters and JSON exports see it. */
export function leadRow(lead: NewLead): Row {
  return compact({ ...businessOf(lead), firstSeen: lead.firstSeen, extra: lead.imported && extraOf(lead.imported) });
}

function extraOf({ sheet, cells }: ImportedRow): Record<string, string> {
  const extra = new Map<string, string>();
  for (const column of sheet.extra) {
    const header = sheet.headers[column]?.trim() || `Column ${column + 1}`;
    const cell = cells[column];
    if (cell) extra.set(extra.has(header) ? `${header} (column ${column + 1})` : header, cell);
  }
  return Object.fromEntries(extra);
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
