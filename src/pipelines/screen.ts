import { compact } from '../base/json.js';
import type { Row } from '../base/reply.js';
import type { RowScreen } from '../jobs/kind.js';
import type { DoNotContact } from '../leads/do-not-contact.js';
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
  const { emails, otherPhones, people, contactName, contactRole, emailCheck } = row;
  const contacts = compact({ emails, otherPhones, people, contactName, contactRole, emailCheck }) as Row;
  const shown = list.screenBusiness(contacts);
  if (shown === contacts) return row;
  const cleared = Object.fromEntries(Object.keys(contacts).map((field) => [field, undefined]));
  return shown && compact({ ...row, ...cleared, ...shown });
}

function showSite(row: Row, list: DoNotContact): Row {
  if (hasListedSite(row, list)) return compact({ input: row.input ?? row.originalStartUrl, status: row.status });
  let shown = row;
  for (const field of ['emails', ...PHONE_LISTS]) {
    const values = textsOf(row, [field]);
    const kept = values.filter((value) => !list.blocks(field === 'emails' ? { emails: [value] } : { phone: value }));
    if (kept.length < values.length) shown = compact({ ...shown, [field]: kept });
  }
  return shown;
}

function hasListedSite(row: Row, list: DoNotContact): boolean {
  return textsOf(row, SITE_FIELDS).some((website) => list.blocks({ website }));
}

function textsOf(row: Row, fields: string[]): string[] {
  return fields.flatMap((field) => row[field]).filter((value) => typeof value === 'string');
}
