import { hash } from 'node:crypto';
import pLimit from 'p-limit';
import { LeadlineError } from '../base/errors.js';
import { mapInTurns } from '../base/memory.js';
import type { Store } from '../store/store.js';
import { addBusinesses, checkRoom } from './adding.js';
import { DoNotContact, ENTRY_RULES } from './do-not-contact.js';
import { asExported } from './history.js';
import { emailKey, findBusiness, leadFiling } from './identity.js';
import type { Business, Lead, NewLead } from './lead.js';
import { Project, type ProjectSummary, summaryOf } from './project.js';
import { nameKey } from './project-name.js';
import type { ImportedLeads, ImportResult } from './reimport.js';
import type { Addition, Draft, ListRules } from './storage/draft.js';
import { KeyIndex } from './storage/key-index.js';
import { Lists, type ManifestOf } from './storage/lists.js';
import { emptyManifest, type Manifest, type SavedSearch, versionOf } from './storage/manifest.js';
import { totalsOf } from './totals.js';

const MAX_SAVED_SEARCHES = 100;
const MAX_SEARCHES_MB = 1;
const DO_NOT_CONTACT = 'do-not-contact';
const PARALLEL_READS = 8;

type Suppression = 'added' | 'unchanged' | 'unusable';

export interface Knowledge {
  (business: Business): boolean;
  /** Whether any lead has this address, wherever it is. */
  hasEmail(address: string): boolean;
}

/** The owner's projects and do-not-contact list. Each change is atomic across all processes. */
export class Projects {
  private readonly lists: Lists;

  constructor(store: Store) {
    this.lists = new Lists(store, {
      rulesOf: async (id, manifestOf) =>
        id === DO_NOT_CONTACT ? ENTRY_RULES : leadRules(await this.screenAt(manifestOf)),
      upgrade: async (id, old, draft, manifestOf) => {
        const { upgradeDoNotContact, upgradeProject } = await import('./upgrade.js');
        if (id === DO_NOT_CONTACT) await upgradeDoNotContact(old, draft, this.lists.records);
        else await upgradeProject(old, draft, this.lists.records, await this.screenAt(manifestOf));
      },
    });
  }

  open(name: string): Promise<Project> {
    return this.lists.read(async (manifestOf) => this.projectOf(name, await manifestOf(idOf(name)), manifestOf));
  }

  /** With its totals, which take one pass over the leads after each change of the do-not-contact list. */
  async openCounted(name: string): Promise<Project> {
    const project = await this.open(name);
    if (project.totals) return project;
    return this.lists.change(idOf(name), name, async (draft, manifestOf) => {
      await draft.recount(versionOf(await manifestOf(DO_NOT_CONTACT)));
      return this.projectOf(name, draft.exists ? draft.manifest : undefined, manifestOf);
    });
  }

  /** For a file that may be imported again. From now on, each lead remembers how it stands at this moment. */
  openForExport(name: string): Promise<Project> {
    return this.lists.change(idOf(name), name, async (draft, manifestOf) => {
      const { exports, revision } = draft.manifest;
      if (draft.exists && exports.revision !== revision)
        draft.note({ exports: { count: exports.count + 1, revision } });
      const { count } = draft.manifest.exports;
      const held = draft.exists ? draft.manifest : undefined;
      return this.projectOf(name, held, manifestOf, (lead) => asExported(lead, count));
    });
  }

  async keepExportHeaders(name: string, exportHeaders: string[]): Promise<void> {
    await this.change(name, async (draft) => {
      const isNew = JSON.stringify(exportHeaders) !== JSON.stringify(draft.manifest.exportHeaders);
      if (draft.exists && isNew) draft.note({ exportHeaders });
    });
  }

  /** The most recently changed first. */
  list(): Promise<ProjectSummary[]> {
    return this.lists.read(async (manifestOf, ids) => {
      const manifests = await pLimit(PARALLEL_READS).map(
        ids.filter((id) => id !== DO_NOT_CONTACT).reverse(),
        manifestOf,
      );
      const summaries = manifests.flatMap((manifest) => (manifest ? [summaryOf(manifest)] : []));
      return summaries.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    });
  }

  doNotContact(): Promise<DoNotContact> {
    return this.lists.read((manifestOf) => this.screenAt(manifestOf));
  }

  /** A test of whether the project, as it stands now, holds a business. Only `addBusinesses` has the last word. */
  knows(name: string): Promise<Knowledge> {
    return this.lists.read(async (manifestOf) => {
      const manifest = (await manifestOf(idOf(name))) ?? emptyManifest(name);
      const index = await KeyIndex.load(this.lists.records, manifest.index);
      const holds = (business: Business): boolean =>
        manifest.segments.length > 0 && findBusiness(index, business) !== undefined;
      return Object.assign(holds, { hasEmail: (address: string) => index.has(emailKey(address)) });
    });
  }

  /** Applies a file to a project: all of it, or nothing if it throws `project_full` or `too_large`. */
  async importLeads(name: string, request: ImportedLeads): Promise<ImportResult> {
    const { applyImport } = await import('./reimport.js');
    return this.change(name, (draft, doNotContact) => applyImport(draft, request, doNotContact));
  }

  /**
   * Adds the businesses that the project does not hold, and gives the lead that each became. A repeat with the same
   * `additionId` changes nothing and answers the same. Throws `project_full`.
   */
  addBusinesses(
    name: string,
    additionId: string,
    businesses: Business[],
    firstSeen: string,
  ): Promise<(NewLead | undefined)[]> {
    return this.change(name, (draft) => addBusinesses(draft, additionId, businesses, firstSeen));
  }

  /** Revises what was found for the leads with these serials. Those deleted meanwhile stay deleted. */
  updateFound(name: string, serials: number[], revise: (lead: Lead) => Business | undefined): Promise<void> {
    return this.change(name, (draft) =>
      draft.revise(serials, (lead) => {
        const found = revise(lead);
        return found === lead.found ? lead : { ...lead, found };
      }),
    );
  }

  /** Commits all that `edit` does to the project, or none of it. `edit` runs again if another process was first. */
  change<T>(name: string, edit: (draft: Draft, doNotContact: DoNotContact) => Promise<T>): Promise<T> {
    return this.lists.change(idOf(name), name.trim(), async (draft, manifestOf) =>
      edit(draft, await this.screenAt(manifestOf)),
    );
  }

  /** Returns what the project held, or undefined if there was none. */
  async deleteProject(name: string): Promise<ProjectSummary | undefined> {
    const summary = await this.change(name, async (draft) => {
      if (!draft.exists) return undefined;
      draft.deleteList();
      return summaryOf(draft.manifest);
    });
    await this.lists.purge(idOf(name));
    return summary;
  }

  /** Returns whether it replaced a search of the same name. Throws `search_exists` if it may not. */
  saveSearch(name: string, search: SavedSearch, { replace }: { replace: boolean }): Promise<boolean> {
    return this.change(name, async (draft) => {
      const others = withoutSearch(draft, search.name);
      const exists = others.length < draft.manifest.searches.length;
      if (exists && !replace) {
        throw new LeadlineError(
          'search_exists',
          `The project already has a search "${search.name}". Use another name.`,
        );
      }
      const searches = [...others, search];
      if (searches.length > MAX_SAVED_SEARCHES || Buffer.byteLength(JSON.stringify(searches)) > MAX_SEARCHES_MB << 20) {
        const limit = `${MAX_SAVED_SEARCHES} saved searches, of ${MAX_SEARCHES_MB} MB in all`;
        throw new LeadlineError('too_large', `A project holds at most ${limit}. Remove one with delete_leads.`);
      }
      draft.set({ searches });
      return exists;
    });
  }

  async deleteSearch(name: string, searchName: string): Promise<void> {
    await this.change(name, async (draft) => {
      if (draft.exists) draft.set({ searches: withoutSearch(draft, searchName) });
    });
  }

  /** Lists each entry's site, addresses and phones. `unusable` means that it has none that identifies anybody. */
  suppress(entries: Business[], importId?: string): Promise<Suppression[]> {
    return this.changeDoNotContact(async (draft) => {
      const index = await draft.index();
      const earlier = new Set<number>();
      const additions: Addition[] = [];
      const outcomes = await mapInTurns(entries, ({ website, emails, phone, otherPhones }): Suppression => {
        const lead = { found: { website, emails, phone, otherPhones, importId } };
        const filing = ENTRY_RULES.filingOf(lead);
        if (!filing.hashes.length) return 'unusable';
        if (filing.hashes.every((key) => earlier.has(key) || index.find(key) !== undefined)) return 'unchanged';
        for (const key of filing.hashes) earlier.add(key);
        additions.push({ lead, filing });
        return 'added';
      });
      checkRoom('The do-not-contact list', draft.leadCount, additions.length);
      await draft.append([additions]);
      return outcomes;
    });
  }

  /** The entries of the do-not-contact list, in the order in which they were added. */
  async *suppressed(): AsyncIterable<Lead[]> {
    const manifest = await this.lists.read((manifestOf) => manifestOf(DO_NOT_CONTACT));
    if (manifest) yield* this.lists.leads(DO_NOT_CONTACT, manifest);
  }

  changeDoNotContact<T>(edit: (draft: Draft) => Promise<T>): Promise<T> {
    return this.lists.change(DO_NOT_CONTACT, DO_NOT_CONTACT, edit);
  }

  /** Removes at once what dead processes left behind, which a sweep would leave for a day. */
  purge(): Promise<void> {
    return this.lists.purge();
  }

  sweep(): Promise<void> {
    return this.lists.sweep();
  }

  private async projectOf(
    name: string,
    held: Manifest | undefined,
    manifestOf: ManifestOf,
    view?: (lead: Lead) => Lead,
  ): Promise<Project> {
    const { lists } = this;
    const manifest = held ?? emptyManifest(name);
    async function* stored(afterSerial: number): AsyncIterable<Lead[]> {
      for await (const batch of lists.leads(idOf(name), manifest, afterSerial)) yield view ? batch.map(view) : batch;
    }
    const version = versionOf(await manifestOf(DO_NOT_CONTACT));
    const load = (): Promise<DoNotContact> => this.screenAt(manifestOf).catch(() => this.doNotContact());
    return new Project(!!held, manifest, stored, { version, load });
  }

  private async screenAt(manifestOf: ManifestOf): Promise<DoNotContact> {
    const manifest = await manifestOf(DO_NOT_CONTACT);
    const version = versionOf(manifest);
    return new DoNotContact(
      manifest && version ? await KeyIndex.load(this.lists.records, manifest.index) : undefined,
      version,
    );
  }
}

/** The lists' step of the migration to format 2. A list is upgraded by being read, in one change of its own. */
export async function migrateLists(store: Store): Promise<void> {
  const projects = new Projects(store);
  await projects.doNotContact();
  await projects.list();
  await projects.purge();
}

function leadRules(doNotContact: DoNotContact): ListRules {
  return {
    filingOf: leadFiling,
    count: (leads) => ({
      under: doNotContact.version,
      totals: totalsOf(leads, (lead) => doNotContact.screenLead(lead)),
    }),
  };
}

function idOf(name: string): string {
  return `p${hash('sha256', nameKey(name)).slice(0, 23)}`;
}

function withoutSearch(draft: Draft, name: string): SavedSearch[] {
  return draft.manifest.searches.filter((search) => nameKey(search.name) !== nameKey(name));
}
