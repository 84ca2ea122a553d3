import { nearest } from '../../base/nearest.js';
import type { Row } from '../../base/reply.js';
import { NETWORKS, OWN_PREFIX } from '../../rows/fields.js';
import { cellReader } from '../export/layout.js';
import { flatten, listItemOf } from '../export/own-columns.js';
import { PLACEHOLDER, presetOfHeaders, presetRows } from '../export/presets.js';
import { type ProjectColumn, ProjectColumns } from '../export/project-layout.js';
import { FIELD_VALUES } from '../field-values.js';
import { exportedStates, leadAt } from '../history.js';
import { businessOf, type Lead, leadRow, userCells } from '../lead.js';
import type { Project } from '../project.js';
import type { LeadTable } from './read-leads.js';
import { isSameCell } from './same-cell.js';
import { bare } from './values.js';

const EDITABLE = [...FIELD_VALUES.keys(), ...NETWORKS].filter((field) => field !== 'people');
const NOT_EDITABLE = /^(?:id|version|firstSeen|mapsUrl|credit|Data Credit|leftOut)$/;

/** A column of a file that was exported from the project, or added to such a file. */
interface EditedColumn {
  position: number;
  header: string;
  /** What a change in it sets. Undefined where Leadline alone decides the value. */
  key: string | undefined;
  /** The column of the project's full exports that it is. */
  exported?: ProjectColumn;
  /** A preset's First Name or Last Name. */
  isNamePart: boolean;
}

/** Reads what the user changed in the rows of a project's export. */
export class RevisionReader {
  private readonly layout: ProjectColumns;
  private readonly columns: EditedColumn[];
  private readonly preset;
  /** A job's export shows leads as they were found, whatever has been set since. */
  private readonly mayBeOfJob: boolean;

  constructor(project: Project, { headers, mapping, continued }: LeadTable) {
    this.layout = new ProjectColumns(project);
    const hasVersion = mapping.own.includes('version');
    this.mayBeOfJob = !hasVersion && headers.includes('firstSeen');
    const isFull = hasVersion || headers.includes(`${OWN_PREFIX}firstSeen`);
    this.preset = isFull ? undefined : presetOfHeaders(headers);
    const unmatched = isFull ? [...this.layout.list] : [];
    this.columns = headers.flatMap((typed, position) => {
      const header = typed.trim();
      const at = unmatched.findIndex((column) => column.header.trim() === header);
      const [exported] = at < 0 ? [] : unmatched.splice(at, 1);
      if (continued.includes(position) || NOT_EDITABLE.test(mapping.own[position] ?? '')) return [];
      const field = this.preset?.columns[header];
      const isNamePart = field === 'firstName' || field === 'lastName';
      const name = isNamePart ? header : (field?.replace('company', 'name').replace('role', 'contactRole') ?? header);
      const key = exported ? keyOfExported(exported) : keyOfName(name || `Column ${position + 1}`, project);
      return { position, header, key, exported, isNamePart };
    });
  }

  /** A preset has a row for each of a lead's addresses. Any other export has one for the lead. */
  get repeatsLeads(): boolean {
    return this.preset !== undefined;
  }

  /** What to set, as `update_leads` takes it. Undefined when no cell differs from what was exported. */
  changes(lead: Lead, rows: string[][], version: number | undefined): Row | undefined {
    const exact = version === undefined ? undefined : leadAt(lead, version);
    const states = exact
      ? [exact]
      : [...exportedStates(lead), ...(this.mayBeOfJob ? [{ ...lead, edits: undefined }] : [])];
    const isRemembered = exact !== undefined || version === undefined;
    const readers = states.map((state) => this.exportedCells(state));
    const changes: Row = Object.create(null);
    for (const cells of rows) {
      for (const column of this.columns) {
        const { key, position, exported } = column;
        const cell = cells[position] ?? '';
        // Only a cell that is known to have been exported can have been cleared.
        if (!key || (!cell.trim() && !(exported && isRemembered))) continue;
        const before = readers.flatMap((read) => read(column));
        if (before.some((value) => isSameCell(value, cell))) continue;
        const item = listItemOf(key);
        // Where a lead has several rows or people, the name may not be its contact's, and stays a column.
        if (column.isNamePart && rows.length === 1 && (businessOf(lead).people?.length ?? 0) < 2) {
          changes.contactName = this.nameIn(cells);
        } else if (!item) changes[key] = cell.trim() ? cell : null;
        else {
          const list = (changes[item.list] ?? businessOf(lead)[item.list] ?? []) as string[];
          const typed = item.list === 'emails' ? bare(cell).toLowerCase() : bare(cell);
          // Where a lead has several rows, a correction is of the missing address that it is most like.
          const gone = before.filter((value) => !rows.some((other) => other[position] === value));
          const replaced = gone.length > 1 ? nearest(typed, gone) : (gone[0] ?? '');
          const taken = lead.past?.find((past) => past.version === version)?.taken?.[item.list] as string[] | undefined;
          const isTaken = taken && !taken.includes(replaced) && (!typed || taken.includes(typed));
          if (!isTaken) changes[item.list] = withItem(list, replaced, typed, item.index);
        }
      }
    }
    return Object.keys(changes).length ? { ...changes } : undefined;
  }

  private nameIn(cells: string[]): string {
    const parts = this.columns.filter(({ isNamePart }) => isNamePart).map(({ position }) => bare(cells[position]));
    return parts.filter((part) => part && part !== PLACEHOLDER).join(' ');
  }

  /** Every cell that an export of the lead in this state may have had in a column. */
  private exportedCells(lead: Lead): (column: EditedColumn) => string[] {
    const [own, users] = [this.layout.ownCells(lead), userCells(lead)];
    let row: Row | undefined;
    return ({ exported, header }) => {
      if (exported) return [String((exported.owner === 'user' ? users[exported.name] : own.get(exported.name)) ?? '')];
      row ??= leadRow(lead);
      const cells = this.preset?.columns[header]
        ? presetRows(this.preset, row).map((each) => each.get(header))
        : [flatten(row).get(header), cellReader(header)(row)];
      return cells.flatMap((cell) => (cell === undefined ? [] : String(cell)));
    };
  }
}

function keyOfExported({ owner, name }: ProjectColumn): string | undefined {
  if (owner === 'user') return `extra.${name}`;
  return EDITABLE.includes(name) || listItemOf(name) || name.startsWith('socials.') ? name : undefined;
}

/** A header that names a field sets that field, and any other is a column of the user's. */
function keyOfName(header: string, project: Project): string | undefined {
  if (project.columns.some(({ name }) => name === header)) return `extra.${header}`;
  if (header.startsWith('extra.')) return header;
  const name = header.startsWith(OWN_PREFIX) ? header.slice(OWN_PREFIX.length) : header;
  const field = EDITABLE.find((each) => each.toLowerCase() === name.toLowerCase());
  const item = [name, name.toLowerCase()].find(listItemOf);
  if (field || item) return field ?? item;
  const isLeadlines = NOT_EDITABLE.test(name) || /^(?:source|people|siteStatus)$/.test(name);
  return isLeadlines ? undefined : `extra.${header}`;
}

/** Changes one value of a list and no other, since the others may have changed after the export. */
function withItem(list: string[], before: string, after: string, index: number): string[] {
  const others = list.filter((value) => value !== before && value !== after);
  const at = list.includes(before) ? list.indexOf(before) : index;
  return after ? others.toSpliced(at, 0, after) : others;
}
