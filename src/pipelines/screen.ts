import { compact, isObject } from '../base/json.js';
import type { Row } from '../base/reply.js';
import type { RowScreen } from '../jobs/kind.js';
import type { DoNotContact } from '../leads/do-not-contact.js';
import type { Business, Person } from '../leads/lead.js';
import type { PipelineServices } from './services.js';

// The later names in each list are those of Actors' raw rows.
const SITE_FIELDS = ['website', 'input', 'originalStartUrl'];
const PHONE_FIELDS = ['phone', 'phoneUnformatted'];
const PHONE_LISTS = ['phones', 'phonesUncertain'];

/**
 * Applies the do-not-contact list, as it stands now, to a job's rows and to its Actor's own items. A listed business
 * loses its row. A `site` row answers an entry of the caller's list, so it stays, without its contacts.
 */
export async function doNotContactScreen(
  services: Pick<PipelineServices, 'projects'>,
  rows: 'business' | 'site',
): Promise<RowScreen | undefined> {
  const list = await (await services.projects()).doNotContact();
  if (list.isEmpty) return undefined;
  const show = rows === 'site' ? showSite : showBusiness;
  return { show: (row) => show(row, list), version: list.version };
}

function showBusiness(row: Row, list: DoNotContact): Row | undefined {
  if (hasListedSite(row, list) || textsOf(row, PHONE_FIELDS).some((phone) => list.blocks({ phone }))) return undefined;
  const shown = withoutListed(row, list);
  return shown !== row && textsOf(row, ['emails']).length && !shown.emails ? undefined : shown;
}

function showSite(row: Row, list: DoNotContact): Row {
  if (hasListedSite(row, list)) return compact({ input: row.input ?? row.originalStartUrl, status: row.status });
  return withoutListed(row, list);
}

/** The row itself when it holds no listed address, phone or person. */
function withoutListed(row: Row, list: DoNotContact): Row {
  const { contactName } = row as Business;
  const people = Array.isArray(row.people) ? (row.people as Person[]) : [];
  const phoneLists = PHONE_LISTS.map((field) => [field, textsOf(row, [field])] as const);
  const contacts = { emails: textsOf(row, ['emails']), otherPhones: textsOf(row, ['otherPhones']) };
  const emails = [...contacts.emails, ...people.flatMap(({ email }) => email ?? [])];
  if (!list.blocks({ emails, otherPhones: textsOf(row, ['otherPhones', ...PHONE_LISTS]) })) return row;
  const { phone: _unscreened, ...shown } = list.withoutListed({ ...contacts, contactName, people });
  const phones = phoneLists.map(([field, values]) => [field, values.filter((phone) => !list.blocks({ phone }))]);
  return compact({ ...row, ...shown, ...Object.fromEntries(phones) });
}

function hasListedSite(row: Row, list: DoNotContact): boolean {
  return textsOf(row, SITE_FIELDS).some((website) => list.blocks({ website }));
}

/** LinkedIn's Actor gives a phone as an object. */
function textsOf(row: Row, fields: string[]): string[] {
  return fields
    .flatMap((field) => row[field])
    .map((value) => (isObject(value) ? value.number : value))
    .filter((value) => typeof value === 'string');
}
