import { NETWORKS, ownColumns } from '../export/own-columns.js';
import { type Meaning, meaningOf, type Role } from './headers.js';
import { isBlank } from './tab.js';
import type { Table } from './table.js';
import { bare, isPlaceholder, kindOf, readCount, readRating } from './values.js';

const SAMPLED_CELLS = 100;
const CLEAR_MAJORITY = 0.6;
/** Columns whose emails, links or digits are not the lead's own contacts, and whose words are not its name. */
const NOT_CONTACTS =
  /owner|creat|modif|assign|\brep\b|\buser|source|refer|fax|logo|image|photo|avatar|map|note|comment|remark|status|descr|reason|\bid\b|[a-z_]id$|\bvat|tax/i;
const ADDRESS_ROLES: Role[] = ['address', 'street', 'city', 'region', 'postcode', 'country'];
const TITLES: Partial<Record<Role, string>> = {
  name: 'Name',
  website: 'Website',
  emails: 'Email',
  phone: 'Phone',
  contact: 'Contact',
};

export interface Column extends Meaning {
  position: number;
}

export interface Mapping {
  /** One for every column. Those of a file without a header row are named for what they hold. */
  headers: string[];
  /** The columns that fields are read from, the best first. */
  columns: Column[];
  /** For an earlier export, the names of Leadline's own columns. */
  own: (string | undefined)[];
}

/** Decides what each column holds: by its header, or else by its values. */
export function mapColumns({ headers, width, rows }: Table): Mapping {
  const given = Array.from({ length: width }, (_, position) => headers?.[position] ?? '');
  const own = ownColumns(given);
  const samples = given.map((): string[] => []);
  for (const { cells } of rows) {
    for (const [position, cell] of cells.entries()) {
      const sample = samples[position];
      if (sample && sample.length < SAMPLED_CELLS && !isBlank(cell) && !isPlaceholder(bare(cell)))
        sample.push(bare(cell));
    }
  }
  const meanings = given.map((header, position) =>
    own[position] ? undefined : checked(meaningOf(header), samples[position] ?? []),
  );
  const named = new Set(meanings.map((meaning) => meaning?.role));
  const columns = given.flatMap((header, position): Column[] => {
    const meaning = meanings[position];
    if (meaning) return [{ ...meaning, position }];
    const guess = own[position] || NOT_CONTACTS.test(header) ? undefined : guessed(header, samples[position] ?? []);
    return guess && (guess.role === 'emails' || !named.has(guess.role)) ? [{ ...guess, position }] : [];
  });

  if (!headers && width === 1 && columns.length === 0 && mostly(samples[0] ?? [], isWords))
    columns.push({ role: 'name', rank: 0, group: '', position: 0 });
  if (!columns.some(isName) && columns.some(isContact)) {
    const free = [...given.keys()].filter((at) => !own[at] && !columns.some(({ position }) => position === at));
    const position = likeliestName(free, given, samples);
    if (position !== undefined) columns.push({ role: 'name', rank: 0, group: '', position });
  }
  const titleOf = (position: number): string =>
    TITLES[columns.find((column) => column.position === position)?.role ?? 'social'] ?? `Column ${position + 1}`;
  const filled = (column: Column): boolean => samples[column.position]?.length !== 0;
  return {
    headers: headers ? given : given.map((_, position) => titleOf(position)),
    columns: withOneAddress(columns, filled).sort((a, b) => a.rank - b.rank),
    own,
  };
}

export function isContact({ role }: Meaning): boolean {
  return role === 'emails' || role === 'website' || role === 'phone' || role === 'contact';
}

export function isName({ role }: Meaning): boolean {
  return role === 'company' || role === 'name' || role === 'firstName' || role === 'lastName';
}

function mostly(sample: string[], test: (text: string) => unknown): boolean {
  return sample.filter(test).length > CLEAR_MAJORITY * sample.length;
}

/** A title is a job's where there are names, and the business's where there are none. Else a leading text column. */
function likeliestName(positions: number[], headers: string[], samples: string[][]): number | undefined {
  const fullest = Math.max(...samples.map((sample) => sample.length));
  const candidates = positions.filter((position) => {
    const sample = samples[position] ?? [];
    const isVaried = new Set(sample).size > CLEAR_MAJORITY * fullest;
    return isVaried && !NOT_CONTACTS.test(headers[position] ?? '') && mostly(sample, isWords);
  });
  const firstWordy = samples.findIndex((sample) => mostly(sample, (text) => !/^\d+$/.test(text)));
  const titled = candidates.find((position) => /^\s*title\s*$/i.test(headers[position] ?? ''));
  return titled ?? candidates.find((position) => position === firstWordy || !headers[position]);
}

function isWords(text: string): boolean {
  return text.length < 200 && /\p{L}{2}/u.test(text) && !kindOf(text);
}

/** Some headers have two meanings: Salesforce's Rating is Hot or Cold, and an Address may be an email's. */
function checked(meaning: Meaning | undefined, sample: string[]): Meaning | undefined {
  if (!meaning || sample.length === 0) return meaning;
  const { role } = meaning;
  if (role === 'rating') return mostly(sample, (text) => readRating(text) !== undefined) ? meaning : undefined;
  if (role === 'reviewCount') return mostly(sample, (text) => readCount(text) !== undefined) ? meaning : undefined;
  const mayBeContact = role === 'address' || (role === 'name' && meaning.rank > 0);
  return mayBeContact && mostly(sample, kindOf) ? undefined : meaning;
}

function guessed(header: string, sample: string[]): Meaning | undefined {
  // Digits alone under an unknown header are more often an ID or an amount than a phone.
  const kinds = sample.map((text) => (header && /^\d+$/.test(text) ? undefined : kindOf(text))).filter(Boolean);
  if (kinds.length <= CLEAR_MAJORITY * sample.length) return undefined;
  const network = NETWORKS.find((name) => mostly(sample, (text) => text.toLowerCase().includes(`${name}.com/`)));
  if (network) return { role: 'social', rank: 1000, group: network };
  return { role: (new Set(kinds).size === 1 && kinds[0]) || 'contact', rank: 1000, group: '' };
}

/** A CRM exports billing and shipping addresses side by side, and their parts must not be mixed. */
function withOneAddress(columns: Column[], isFilled: (column: Column) => boolean): Column[] {
  const parts = columns.filter((column) => ADDRESS_ROLES.includes(column.role));
  const [chosen] = parts.filter(isFilled).sort((a, b) => Number(a.rank >= 100) - Number(b.rank >= 100));
  return columns.filter((column) => !parts.includes(column) || !column.group || column.group === chosen?.group);
}
