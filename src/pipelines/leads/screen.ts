import { compact } from '../../base/json.js';
import type { RowScreen } from '../../jobs/kind.js';
import type { Business } from '../../leads/lead.js';
import type { PipelineServices } from '../services.js';

/** Applies the do-not-contact list, as it stands now, to lead rows and to the Maps Actor's own items. */
export async function leadScreen(services: PipelineServices): Promise<RowScreen | undefined> {
  const doNotContact = await (await services.projects()).doNotContact();
  if (doNotContact.isEmpty) return undefined;
  const show: RowScreen['show'] = (row) => {
    const business: Business = compact(row);
    const { phoneUnformatted } = row;
    if (typeof phoneUnformatted === 'string' && doNotContact.blocks({ phone: phoneUnformatted })) return undefined;
    const shown = doNotContact.screenBusiness(business);
    return shown === business ? row : shown && compact(shown);
  };
  return { show, version: doNotContact.version };
}
