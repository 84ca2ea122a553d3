import type { Reply } from '../base/reply.js';
import type { FilterArguments } from '../rows/filter.js';
import { chooseLeads, type LeadChoice, NO_IDS, unconfirmed, unknownLeads } from './choosing.js';
import type { Project } from './project.js';
import type { Projects } from './projects.js';
import type { Draft } from './storage/draft.js';
import { serialOf } from './storage/manifest.js';

const FORGOTTEN = 'A later search reports deleted leads as new. To keep one out, use import_leads with suppress.';
const UNLISTED = 'They can be contacted again, also where a later import repeated them and was left out as unchanged.';

export interface DeletionTerms {
  confirm?: boolean;
  dryRun?: boolean;
}

type DeletionChoice = FilterArguments & { limit?: number } & DeletionTerms;

export async function deleteById(
  projects: Projects,
  project: Project,
  ids: string[],
  { dryRun }: DeletionTerms,
): Promise<Reply> {
  if (!ids.length) return { status: 'empty', deleted: 0, notes: [NO_IDS] };
  return projects.change(project.summary.name, async (draft) => {
    const held = draft.leadCount;
    const serialsOf = new Map(ids.map((id) => [id, serialOf(draft.manifest, id) ?? 0]));
    const unmet = new Set(serialsOf.values());
    const total = unmet.size;
    await draft.revise([...unmet], (lead) => {
      unmet.delete(lead.serial);
      return dryRun ? lead : undefined;
    });
    if (unmet.size) throw unknownLeads([...serialsOf].flatMap(([id, serial]) => (unmet.has(serial) ? id : [])));
    if (dryRun) return { status: 'estimate', total, notes: [`This would delete ${total} of the ${held} leads.`] };
    return { status: 'done', deleted: total, remaining: draft.leadCount, notes: [FORGOTTEN] };
  });
}

/** Withheld leads can be chosen too. */
export async function deleteMatching(projects: Projects, project: Project, filter: DeletionChoice): Promise<Reply> {
  const choice = await chooseLeads(project.stored(0), filter, project.shape);
  const isBlind = !filter.where && (!filter.sort || choice.serials.length === choice.offered);
  const terms = { ...filter, confirm: filter.confirm || !(isBlind || choice.doubts.length) };
  return (
    answerUndone(choice, 'leads', terms) ??
    projects.change(project.summary.name, (draft) => removeChosen(draft, choice, FORGOTTEN))
  );
}

export async function unsuppress(projects: Projects, filter: DeletionChoice): Promise<Reply> {
  const choice = await chooseLeads(projects.suppressed(), filter, { rowKind: 'lead', columns: ['importId'] });
  return (
    answerUndone(choice, 'do-not-contact entries', filter) ??
    projects.changeDoNotContact((draft) => removeChosen(draft, choice, UNLISTED))
  );
}

export async function deleteSearch(
  projects: Projects,
  project: Project,
  search: string,
  { dryRun }: DeletionTerms,
): Promise<Reply> {
  const { name } = project.search(search);
  if (dryRun) return { status: 'estimate', notes: [`This would delete the saved search "${name}".`] };
  await projects.deleteSearch(project.summary.name, name);
  return { status: 'done', notes: [`Deleted the saved search "${name}". Remove any schedule that runs it.`] };
}

/** The answer when nothing is to be deleted, or not yet. Throws `confirmation_required`. */
function answerUndone({ serials, offered, doubts }: LeadChoice, noun: string, terms: DeletionTerms): Reply | undefined {
  const outcome = `This would delete ${serials.length} of the ${offered} ${noun}.`;
  if (terms.dryRun) return { status: 'estimate', total: serials.length, notes: [...doubts, outcome] };
  if (!serials.length)
    return { status: 'empty', deleted: 0, remaining: offered, notes: [...doubts, 'No lead matches.'] };
  if (!terms.confirm) throw unconfirmed(...doubts, outcome);
  return undefined;
}

async function removeChosen(draft: Draft, { serials, holds }: LeadChoice, afterwards: string): Promise<Reply> {
  const held = draft.leadCount;
  await draft.revise(serials, (lead) => (holds(lead) ? undefined : lead));
  await draft.refile(new Map());
  return { status: 'done', deleted: held - draft.leadCount, remaining: draft.leadCount, notes: [afterwards] };
}
