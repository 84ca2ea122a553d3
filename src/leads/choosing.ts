import { LeadlineError } from '../base/errors.js';
import type { RowShape } from '../rows/fields.js';
import { type FilterArguments, RowSelector } from '../rows/filter.js';
import { type Lead, leadRow } from './lead.js';

const IDS_NAMED = 10;
export const NO_IDS = '"ids" is empty, so no lead was chosen. For the whole project, leave it out.';

export interface LeadChoice {
  serials: number[];
  /** How many leads there were to choose from. */
  offered: number;
  /** Why the filter may not mean what was meant: "emial missing" matches every lead. */
  doubts: string[];
  /** Whether a chosen lead still matches, when its turn comes to be changed. */
  holds(lead: Lead): boolean;
}

export async function chooseLeads(
  batches: AsyncIterable<Lead[]>,
  filter: FilterArguments & { limit?: number },
  shape: RowShape,
): Promise<LeadChoice> {
  const selector = new RowSelector(filter, shape);
  const kept: number[] = [];
  let offered = 0;
  let tag: string | undefined;
  for await (const batch of batches) {
    offered += batch.length;
    tag ??= batch[0]?.tag;
    for (const lead of batch) if (selector.offer(leadRow(lead))) kept.push(lead.serial);
  }
  return {
    serials: selector
      .chosen()
      .slice(0, filter.limit)
      .flatMap((number) => kept[number] ?? []),
    offered,
    doubts: selector.doubts(),
    holds: (lead) => lead.tag === tag && (!selector.selects || selector.matches(leadRow(lead))),
  };
}

export function unknownLeads(ids: string[]): LeadlineError {
  const named = ids.slice(0, IDS_NAMED).map((id) => JSON.stringify(id.slice(0, 40)));
  const more = ids.length > IDS_NAMED ? ` and ${ids.length - IDS_NAMED} more` : '';
  return new LeadlineError(
    'lead_not_found',
    `The project has no lead with the ID ${named.join(', ')}${more}. list_leads gives each lead's id. Nothing was changed.`,
  );
}

export function unconfirmed(...consequences: string[]): LeadlineError {
  return new LeadlineError(
    'confirmation_required',
    `${consequences.join(' ')} Nothing was changed. If the user wants that, call again with confirm: true.`,
  );
}
