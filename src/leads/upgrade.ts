import type { NewLead } from './lead.js';
import type { Addition, Draft } from './storage/draft.js';
import type { Format1Lead, Format1Manifest } from './storage/format-1.js';
import type { Records } from './storage/records.js';

export async function upgradeList(old: Format1Manifest, draft: Draft, records: Records): Promise<void> {
  const sheets = new Map(old.sheets.map((sheet) => [sheet.id, sheet]));
  async function* additions(): AsyncIterable<Addition[]> {
    for (const { key } of old.segments) {
      yield (await records.read<{ leads: Format1Lead[] }>(key)).leads.map(({ id, imported, ...rest }) => {
        const sheet = imported && sheets.get(imported.sheet);
        const lead: NewLead = { ...rest, imported: sheet && { ...imported, sheet } };
        return { lead, serial: id, filing: draft.rules.filingOf(lead) };
      });
    }
  }
  await draft.append(additions());
  const { createdAt, updatedAt, searches, receipts, lastId } = old;
  draft.note({ createdAt, updatedAt, searches, receipts, lastSerial: lastId });
}
