import { LeadlineError } from '../base/errors.js';
import { mapInTurns } from '../base/memory.js';
import type { Row } from '../base/reply.js';
import { DAY_MS } from '../base/time.js';
import { BusinessIndex, findBusiness, leadFiling } from './identity.js';
import { type Business, dayOf, type NewLead } from './lead.js';
import type { Addition, Draft } from './storage/draft.js';
import type { Receipt } from './storage/manifest.js';

export const MAX_PROJECT_LEADS = 200_000;
const BATCH_LEADS = 1000;
// Longer than any job lives, and so longer than any addition can be replayed.
const RECEIPTS_KEPT_MS = 31 * DAY_MS;
const MOST_RECEIPTS = 2000;

export function checkRoom(list: string, held: number, more: number): void {
  if (held + more <= MAX_PROJECT_LEADS) return;
  const [limit, holds, adds] = [MAX_PROJECT_LEADS, held, more].map((count) => count.toLocaleString('en'));
  throw new LeadlineError(
    'project_full',
    `${list} holds ${holds} leads, and ${adds} more would pass its limit of ${limit}. Nothing was added.`,
  );
}

export async function addBusinesses(
  draft: Draft,
  additionId: string,
  businesses: Business[],
  firstSeen: string,
): Promise<(NewLead | undefined)[]> {
  const { tag, receipts } = draft.manifest;
  const receipt =
    receipts.find(({ id }) => id === additionId) ?? (await addUnknown(draft, additionId, businesses, firstSeen));
  const bits = Buffer.from(receipt.added, 'base64');
  let serial = receipt.firstSerial;
  return businesses.map((found, position) => {
    if (!((bits[position >> 3] ?? 0) & (1 << (position & 7)))) return undefined;
    return { found, firstSeen, ...(serial && { tag, serial: serial++ }) };
  });
}

/** Adds the rows of a scraper that knows nothing of projects, but ran as a project's saved search. */
export async function adoptRows(
  projects: {
    addBusinesses(name: string, additionId: string, businesses: Business[], firstSeen: string): Promise<unknown>;
  },
  project: string,
  jobId: string,
  startedAt: number,
  rows: () => AsyncIterable<Row[]>,
): Promise<void> {
  const seen = new BusinessIndex<true>();
  const businesses: Business[] = [];
  for await (const batch of rows()) {
    for (const business of batch as Business[]) {
      if (seen.find(business)) continue;
      seen.add(business, true);
      businesses.push(business.placeId ? { source: 'maps', ...business } : business);
    }
  }
  if (businesses.length) await projects.addBusinesses(project, jobId, businesses, dayOf(startedAt));
}

async function addUnknown(draft: Draft, id: string, businesses: Business[], firstSeen: string): Promise<Receipt> {
  const index = await draft.index();
  const isNew = await mapInTurns(
    businesses,
    (business) => !draft.leadCount || findBusiness(index, business) === undefined,
  );
  const leads = businesses.filter((_, position) => isNew[position]).map((found) => ({ found, firstSeen }));
  checkRoom('The project', draft.leadCount, leads.length);
  const receipt = { id, at: Date.now(), added: asBits(isNew), firstSerial: draft.manifest.lastSerial + 1 };
  await draft.append(filed(leads));
  const recent = draft.manifest.receipts.filter(({ at }) => Date.now() - at < RECEIPTS_KEPT_MS);
  draft.set({ receipts: [...recent, receipt].slice(-MOST_RECEIPTS) });
  return receipt;
}

function* filed(leads: NewLead[]): Iterable<Addition[]> {
  for (let start = 0; start < leads.length; start += BATCH_LEADS) {
    yield leads.slice(start, start + BATCH_LEADS).map((lead) => ({ lead, filing: leadFiling(lead) }));
  }
}

function asBits(flags: boolean[]): string {
  const bits = Buffer.alloc(Math.ceil(flags.length / 8));
  for (const [position, isSet] of flags.entries()) {
    if (isSet) bits.writeUInt8(bits.readUInt8(position >> 3) | (1 << (position & 7)), position >> 3);
  }
  return bits.toString('base64');
}
