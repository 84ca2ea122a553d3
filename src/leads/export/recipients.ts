import { LRUCache } from 'lru-cache';
import type { Row } from '../../base/reply.js';
import { mailboxKindOf } from '../../crawler/contacts/emails/address.js';
import { FILE_CELLS, type RowWithCells } from '../../rows/fields.js';
import { splitName } from '../../rows/person-name.js';
import { meaningOf } from '../import/headers.js';
import type { Business, Person } from '../lead.js';

export interface Recipient {
  email?: string;
  firstName?: string;
  lastName?: string;
  role?: string;
}

/** One for each of a lead's addresses that can take mail, with the person who reads it where that is known. */
export function recipientsOf(row: Row): Recipient[] {
  const { emails = [], emailCheck } = row as Business;
  const deadDomain = emailCheck === 'no-mail-server' && emails[0]?.slice(emails[0].indexOf('@'));
  const live = emails.filter((email) => !deadDomain || !email.endsWith(deadDomain));
  const { people = [], contactName, contactRole } = row as Business;
  const known = people.find(({ name, email }) => name === contactName && live.includes(email ?? ''));
  const contactEmail = known?.email ?? live.find((email) => isNamedAfter(email, contactName)) ?? sharedInbox(row, live);
  return live.map((email) => {
    const isContact = contactName && email === contactEmail;
    const person = isContact ? { name: contactName, role: contactRole } : people.find((each) => each.email === email);
    return { email, ...(person && namesOf(person, row)) };
  });
}

/** The lead's contact, for a row that has no address. */
export function contactOf(row: Row): Recipient {
  const { contactName, contactRole } = row as Business;
  return contactName ? namesOf({ name: contactName, role: contactRole }, row) : {};
}

function isNamedAfter(email: string, name = ''): boolean {
  const local = email.slice(0, email.indexOf('@'));
  const parts =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  return parts.some((part) => local.split(/[^a-z]/).some((word) => word === part || word.endsWith(part)));
}

/** A file pairs its person with its first address. Of a found one, only the front desk's is nobody else's. */
function sharedInbox(row: Row, [first]: string[]): string | undefined {
  const local = first?.slice(0, first.indexOf('@')) ?? '';
  const business = String(row.name ?? '')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
  const isBusinesses =
    mailboxKindOf(local) === 'front' || (local.length > 5 && business.includes(local.replace(/\W|\d/g, '')));
  return row.source === 'import' || isBusinesses ? first : undefined;
}

function namesOf({ name, role }: Person, row: RowWithCells): Recipient {
  const given = namesInFile(row);
  const isAsGiven = name === [given.firstName, given.lastName].filter(Boolean).join(' ');
  return { ...(isAsGiven ? given : splitName(name)), role };
}

const subjects = new LRUCache<string, string>({ max: 2000, memoMethod: (header) => meaningOf(header)?.subject ?? '' });

/** A file that has a column for each part has split the name better than any rule can. */
function namesInFile(row: RowWithCells): Recipient {
  const names: Recipient = {};
  for (const [header, cell] of Object.entries(row[FILE_CELLS]?.() ?? {})) {
    const part = subjects.memo(header);
    if (cell && (part === 'firstName' || part === 'lastName')) names[part] ??= String(cell).trim();
  }
  return names;
}
