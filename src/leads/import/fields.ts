import { compact } from '../../base/json.js';
import { toE164 } from '../../base/phone.js';
import type { Business } from '../lead.js';
import { countryCode } from './countries.js';
import type { Role } from './headers.js';
import { type Column, isContact } from './mapping.js';
import { bare, type ContactKind, contactsIn, isPlaceholder, kindOf, readCount, readRating } from './values.js';

const FIELD_OF: Partial<Record<Role, string>> = {
  company: 'name',
  firstName: 'name',
  lastName: 'name',
  street: 'address',
  city: 'address',
  region: 'address',
  postcode: 'address',
  country: 'address',
  social: 'socials',
  contact: 'emails, website or phone',
};

export interface RowFields {
  fields: Business;
  /** Those after the first. */
  otherSites: string[];
  /** A cell that should be an email, site or phone is none. */
  hasUnreadable: boolean;
}

export function fieldOfRole(role: Role): string {
  return FIELD_OF[role] ?? role;
}

/** Reads Leadline's fields from a row. The cells themselves are never changed. */
export function fieldReader(columns: Column[]): (cells: string[]) => RowFields {
  const positions = new Map<Role, number[]>();
  for (const { role, position } of columns) positions.set(role, [...(positions.get(role) ?? []), position]);
  const contactColumns = columns.filter(isContact);
  const socialColumns = columns.filter(({ role }) => role === 'social');

  return (cells) => {
    const all = (role: Role): string[] =>
      positions
        .get(role)
        ?.map((at) => bare(cells[at]))
        .filter(Boolean) ?? [];
    const first = (role: Role): string => all(role)[0] ?? '';
    const { emails, website, phone, hasUnreadable } = readContacts(contactColumns, cells);
    const country = phone.length && first('country') ? countryCode(first('country')) : undefined;
    const phones = [...new Set(phone.map((typed) => international(typed, country) ?? typed))];
    const socials: Record<string, string> = {};
    for (const { group, position } of socialColumns) {
      if (!isPlaceholder(bare(cells[position]))) socials[group] ??= bare(cells[position]);
    }
    const fields = compact({
      name: first('company') || personName(first('name'), first('firstName'), first('lastName')),
      category: first('category'),
      address: addressOf(
        [...all('address'), ...all('street')],
        first('city'),
        first('region'),
        first('postcode'),
        first('country'),
      ),
      phone: phones[0],
      otherPhones: phones.slice(1),
      website: website[0],
      rating: readRating(first('rating')),
      reviewCount: readCount(first('reviewCount')),
      placeId: /^[\w-]{6,}$/.exec(first('placeId'))?.[0],
      npi: /^\d{10}$/.exec(first('npi'))?.[0],
      emails: [...new Set(emails)],
      socials,
    });
    return { fields, otherSites: website.slice(1), hasUnreadable };
  };
}

function readContacts(columns: Column[], cells: string[]): Record<ContactKind, string[]> & { hasUnreadable: boolean } {
  const contacts = { emails: [] as string[], website: [] as string[], phone: [] as string[], hasUnreadable: false };
  const add = (text: string, kind: ContactKind | undefined): boolean =>
    kind !== undefined && contacts[kind].length < contacts[kind].push(...contactsIn(text, kind));
  const strays: string[] = [];
  for (const { role, position } of columns) {
    const text = bare(cells[position]);
    if (!isPlaceholder(text) && (role === 'contact' || !add(text, role as ContactKind))) strays.push(text);
  }
  for (const text of strays) if (!add(text, kindOf(text))) contacts.hasUnreadable = true;
  return contacts;
}

function international(typed: string, country: string | undefined): string | undefined {
  if (/^\+\d+$/.test(typed)) return typed;
  return country || typed.includes('+') ? toE164(typed, country) : undefined;
}

function personName(full: string, first: string, last: string): string {
  return first && last ? `${first} ${last}` : full || first || last;
}

/** Joins the parts, less those that a full address already holds. */
function addressOf(lines: string[], ...places: string[]): string {
  const [line = ''] = lines;
  const held = line
    .split(/,\s*/)
    .slice(1)
    .flatMap((part) => [part, ...part.split(' ')]);
  const [city, region, postcode, country] = places.map((place) => (held.includes(place) ? '' : place));
  const more = lines.slice(1).filter((other) => !line.includes(other));
  return [line, ...more, city, `${region} ${postcode}`.trim(), country].filter(Boolean).join(', ');
}
