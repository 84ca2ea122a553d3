import { LeadlineError } from '../base/errors.js';
import { once } from '../base/once.js';
import type { Row } from '../base/reply.js';
import type { RowShape } from '../rows/fields.js';
import type { DoNotContact } from './do-not-contact.js';
import { type Lead, leadRow, type Sheet } from './lead.js';
import { nameKey } from './project-name.js';
import { leadCount, type Manifest, type SavedSearch, serialOf, type UserColumn } from './storage/manifest.js';
import { sumOf, type Totals } from './totals.js';

/** About a page, so that little is converted for nothing. */
const BATCH_ROWS = 50;

export interface ProjectSummary {
  name: string;
  /** With those that the do-not-contact list withholds. */
  leadCount: number;
  searches: SavedSearch[];
  createdAt: string;
  updatedAt: string;
}

export function summaryOf(manifest: Manifest): ProjectSummary {
  const { name, searches, createdAt, updatedAt } = manifest;
  return { name, leadCount: leadCount(manifest), searches, createdAt, updatedAt };
}

export function shapeOf({ columns }: Pick<Manifest, 'columns'>): RowShape {
  return { rowKind: 'lead', columns: columns.flatMap(({ name }) => [name, `extra.${name}`]) };
}

export function noProject(name: string): LeadlineError {
  return new LeadlineError('project_not_found', `There is no project "${name}". get_project {} lists the projects.`);
}

/** The do-not-contact list, which is read only if a lead is. */
export interface LazyScreen {
  version: string;
  load(): Promise<DoNotContact>;
}

/** A project as it stood when it was opened. One that does not exist reads as empty. */
export class Project {
  readonly summary: ProjectSummary;
  /** The columns of the files that its leads came from, oldest first. */
  readonly sheets: Sheet[];
  /** All of the user's columns, in the order in which they were first used. */
  readonly columns: UserColumn[];
  readonly exportHeaders: string[] | undefined;
  /** The most leads that the do-not-contact list withheld from any one reading. */
  withheld = 0;
  private trimmed = 0;
  private readonly doNotContact: () => Promise<DoNotContact>;
  /** Each segment's, unless the do-not-contact list has changed since one was counted. */
  private readonly segmentTotals: Totals[] | undefined;

  constructor(
    readonly exists: boolean,
    private readonly manifest: Manifest,
    /** Every lead after that serial, with those that are withheld. */
    readonly stored: (afterSerial: number) => AsyncIterable<Lead[]>,
    private readonly screen: LazyScreen,
  ) {
    this.summary = summaryOf(manifest);
    this.sheets = manifest.sheets;
    this.columns = manifest.columns;
    this.exportHeaders = manifest.exportHeaders;
    this.doNotContact = once(screen.load);
    const counted = manifest.segments.flatMap(({ counted }) =>
      counted?.under === screen.version ? counted.totals : [],
    );
    if (counted.length === manifest.segments.length) this.segmentTotals = counted;
  }

  /** The number of leads that a reading gives, where that is known without one. */
  get total(): number | undefined {
    return this.screen.version ? this.sum('leads') : this.summary.leadCount;
  }

  /** Always known for a project from `Projects.openCounted`. */
  get totals(): Totals | undefined {
    return this.segmentTotals && sumOf(this.segmentTotals);
  }

  get shape(): RowShape {
    return shapeOf(this.manifest);
  }

  /** Changes whenever a reading would. */
  get version(): string {
    const { tag, revision } = this.manifest;
    return `${tag} ${revision} ${this.screen.version}`;
  }

  /** Changes when a lead is added, deleted or given another website, but not when one is enriched. */
  get membership(): string {
    const { createdAt, lastSerial, siteChanges = '' } = this.manifest;
    return `${createdAt} ${lastSerial} ${this.summary.leadCount} ${siteChanges}`.trimEnd();
  }

  /** Whether one of its leads has, or had, this ID. */
  issued(id: string): boolean {
    return serialOf(this.manifest, id) !== undefined;
  }

  /** Throws `search_not_found`. */
  search(name: string): SavedSearch {
    const { searches } = this.summary;
    const search = searches.find((saved) => nameKey(saved.name) === nameKey(name));
    if (search) return search;
    const names = searches.slice(0, 20).map((saved) => `"${saved.name}"`);
    const help = names.length ? `It has: ${names.join(', ')}.` : 'Save one with save_search.';
    throw new LeadlineError('search_not_found', `The project "${this.summary.name}" has no search "${name}". ${help}`);
  }

  /** In the order in which they were added, less what is withheld. It may be called any number of times. */
  async *leads(afterSerial = 0): AsyncIterable<Lead[]> {
    const doNotContact = await this.doNotContact();
    let withheld = 0;
    let trimmed = 0;
    for await (const batch of this.stored(afterSerial)) {
      const shown: Lead[] = [];
      for (const lead of batch) {
        const screened = doNotContact.screenLead(lead);
        if (screened) shown.push(screened);
        else this.withheld = Math.max(this.withheld, ++withheld);
        if (screened && screened !== lead) this.trimmed = Math.max(this.trimmed, ++trimmed);
      }
      if (shown.length) yield shown;
    }
  }

  /** An `offset` is only for a project with a `total`. */
  async *rows(offset = 0): AsyncIterable<Row[]> {
    let afterSerial = 0;
    let skipped = offset;
    for (const [position, { count, lastSerial }] of this.manifest.segments.entries()) {
      const shown = this.segmentTotals?.[position]?.leads ?? count;
      if (shown > skipped) break;
      skipped -= shown;
      afterSerial = lastSerial;
    }
    for await (const batch of this.leads(afterSerial)) {
      for (let at = skipped; at < batch.length; at += BATCH_ROWS) yield batch.slice(at, at + BATCH_ROWS).map(leadRow);
      skipped = 0;
    }
  }

  /** What a reply should say once the leads have been read. */
  get notes(): string[] {
    if (!this.exists) return [`There is no project "${this.summary.name}" yet. It is created on first use.`];
    const withheld = this.total === undefined ? this.withheld : this.summary.leadCount - this.total;
    const trimmed = this.sum('trimmed') ?? this.trimmed;
    return [
      withheld > 0 && `Leads withheld by the do-not-contact list: ${withheld}.`,
      trimmed > 0 && `Leads with an address or phone withheld by the do-not-contact list: ${trimmed}.`,
    ].filter((note) => note !== false);
  }

  private sum(count: 'leads' | 'trimmed'): number | undefined {
    return this.segmentTotals?.reduce((sum, totals) => sum + totals[count], 0);
  }
}
