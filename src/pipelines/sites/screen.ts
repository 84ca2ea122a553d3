import { compact } from '../../base/json.js';
import type { RowScreen } from '../../jobs/kind.js';
import type { DoNotContact } from '../../leads/do-not-contact.js';

// The later names in each list are those of the Actor's raw rows.
const SITE_FIELDS = ['website', 'input', 'originalStartUrl'];
const CONTACT_FIELDS = ['emails', 'phones', 'phonesUncertain'];

/** Every entry keeps its row. A listed site loses all its contacts, and any other only the listed ones. */
export function contactScreen(list: DoNotContact): RowScreen | undefined {
  if (list.isEmpty) return undefined;
  const show: RowScreen['show'] = (row) => {
    const sites = SITE_FIELDS.map((field) => row[field]);
    if (sites.some((website) => typeof website === 'string' && list.blocks({ website }))) {
      return compact({ input: row.input ?? row.originalStartUrl, status: row.status });
    }
    let shown = row;
    for (const field of CONTACT_FIELDS) {
      const values = Array.isArray(row[field]) ? row[field].map(String) : [];
      const kept = values.filter((value) => !list.blocks(field === 'emails' ? { emails: [value] } : { phone: value }));
      if (kept.length < values.length) shown = compact({ ...shown, [field]: kept });
    }
    return shown;
  };
  return { show, version: list.version };
}
