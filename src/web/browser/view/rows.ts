import type { JsonObject } from '../../../base/json.js';
import type { Reply, Row } from '../../../base/reply.js';
import { ask, type Host } from './host.js';

/** Whose rows they are. */
export type RowOwner = { jobId: string; raw?: true } | { project: string };

export type Filter = { where?: string[]; match?: 'any'; sort?: string };

const PAGES_A_CALL = 4;

export function readRows(host: Host, owner: RowOwner, query: JsonObject): Promise<Reply> {
  return ask(host, 'jobId' in owner ? 'get_results' : 'list_leads', { ...owner, ...query });
}

export async function countRows(host: Host, owner: RowOwner, where: string): Promise<number> {
  return (await readRows(host, owner, { where: [where], limit: 1 })).total ?? 0;
}

/** The rows that a filter selects, fetched as they are looked at. A reply holds whatever fits, not one screen. */
export class Rows {
  total = Number.POSITIVE_INFINITY;
  /** What the replies have said of the rows' owner. */
  readonly notes = new Set<string>();
  private held: Row[] = [];

  constructor(
    private readonly host: Host,
    readonly owner: RowOwner,
    readonly filter: Filter,
  ) {}

  get loaded(): Row[] {
    return Object.values(this.held);
  }

  /** Whether `loaded` is every row of the owner. */
  get isEverything(): boolean {
    return !this.filter.where && this.loaded.length === this.total;
  }

  add(offset: number, { items = [], total = 0, notes = [] }: Reply): void {
    for (const note of notes) this.notes.add(note);
    // Rows have come or gone, so those held may have moved.
    if (total !== this.total) this.held = [];
    this.total = items.length ? total : Math.min(total, offset);
    for (const [index, row] of items.entries()) this.held[offset + index] = row;
  }

  /** A reply to a model leaves out a lead's lesser fields. This adds them to the first page, and forgets the rest. */
  async fillOut(): Promise<void> {
    this.held = this.held.slice(0, this.host.pageSize);
    const { items = [] } = await this.read(0);
    for (const [index, row] of this.held.entries())
      if (items[index]?.name === row.name) Object.assign(row, items[index]);
  }

  private read(offset: number): Promise<Reply> {
    const query = { ...this.filter, fields: ['*'], offset, limit: this.host.pageSize * PAGES_A_CALL };
    return readRows(this.host, this.owner, query);
  }

  /** The page at `wanted`, or the last page if the rows end before it. */
  async page(wanted: number): Promise<{ offset: number; rows: Row[] }> {
    const { pageSize } = this.host;
    for (;;) {
      const offset = Math.min(wanted, Math.max(0, Math.ceil(this.total / pageSize) - 1) * pageSize);
      const end = Math.min(offset + pageSize, this.total);
      let missing = offset;
      while (missing < end && this.held[missing]) missing++;
      if (missing === end) return { offset, rows: this.held.slice(offset, end) };
      this.add(missing, await this.read(missing));
    }
  }
}
