import { IMPORTED_SUFFIX, OWN_PREFIX } from '../../rows/fields.js';
import { businessOf, type Lead, leadId, leadRow, ownFields, userCells } from '../lead.js';
import type { Project } from '../project.js';
import { type ExportLayout, withCredit } from './layout.js';
import { type Cells, flatten, ID_HEADER, inLeadOrder, VERSION_HEADER } from './own-columns.js';

/** They are there even while empty, so that a file has somewhere to type them. */
const USUAL_COLUMNS = 'name contactName email phone website address city region postalCode country'.split(' ');

/** A column of a project's exports. Leadline's own are named as `flatten` names them, and the user's as the project does. */
export interface ProjectColumn {
  owner: 'leadline' | 'user';
  name: string;
  header: string;
}

/**
 * The columns that a project's exports have had, in order. A new one is only ever added at the end, so that formulas and
 * saved CRM mappings keep working.
 */
export class ProjectColumns {
  readonly list: ProjectColumn[];
  /** The project was first exported with imported columns, so Leadline's own show only what those do not hold. */
  private readonly isBesideImport: boolean;

  constructor(private readonly project: Project) {
    this.list = (project.exportHeaders ?? []).map((stored) => JSON.parse(stored));
    const firstSeen = this.list.find(({ owner, name }) => owner === 'leadline' && name === 'firstSeen');
    this.isBesideImport = firstSeen
      ? firstSeen.header.startsWith(OWN_PREFIX)
      : project.columns.some(({ isImported }) => isImported);
  }

  /** Leadline's own cells of a lead, by column name. */
  ownCells(lead: Lead): Cells {
    const fields = this.isBesideImport ? ownFields(lead) : { ...businessOf(lead), source: leadRow(lead).source };
    return flatten(fields).set('firstSeen', lead.firstSeen);
  }

  /** Adds these columns of Leadline's, and the user's, where they are new. Returns whether any was. */
  extend(ownNames: Iterable<string>): boolean {
    const before = this.list.length;
    const addUsers = (columns: Project['columns']): void => {
      for (const { name, header } of columns) {
        this.add('user', name, this.has('leadline', header) ? header + IMPORTED_SUFFIX : header);
      }
    };
    const prefix = this.isBesideImport ? OWN_PREFIX : '';
    if (prefix) addUsers(this.project.columns.filter(({ isImported }) => isImported));
    for (const name of inLeadOrder(new Set([...(prefix ? [] : USUAL_COLUMNS), ...ownNames, 'firstSeen']))) {
      this.add('leadline', name, this.has('user', prefix + name) ? `${OWN_PREFIX}${prefix}${name}` : prefix + name);
    }
    addUsers(this.project.columns);
    return this.list.length > before;
  }

  private has(owner: ProjectColumn['owner'], header: string): boolean {
    return this.list.some((column) => column.owner === owner && column.header === header);
  }

  private add(owner: ProjectColumn['owner'], name: string, header: string): void {
    const isNew = !this.list.some((column) => column.owner === owner && column.name === name);
    if (isNew) this.list.push({ owner, name, header });
  }
}

/** All of a project's columns, whichever leads a filter keeps. `keep` stores them for the next export. */
export function wholeLeads(project: Project, keep: (headers: string[]) => Promise<void>): ExportLayout<Lead> {
  const columns = new ProjectColumns(project);
  const ownNames = new Set<string>();
  const ownCells = (lead: Lead): Cells => {
    const cells = columns.ownCells(lead);
    for (const name of cells.keys()) ownNames.add(name);
    return cells;
  };
  const userKeys = project.columns.map(({ name }) => [name, userKey(name)] as const);
  return {
    rowsOf(lead) {
      const cells = ownCells(lead);
      const users = userCells(lead);
      for (const [name, key] of userKeys) if (users[name]) cells.set(key, users[name]);
      return [cells.set(VERSION_HEADER, lead.version ?? 0).set(ID_HEADER, leadId(lead))];
    },
    jsonOf(lead) {
      const { sheet, cells = [] } = lead.imported ?? {};
      const imported = sheet?.headers.map((header, position) => [header, cells[position] ?? '']);
      return [{ ...withCredit(leadRow(lead)), imported }];
    },
    passOver: ownCells,
    async columns() {
      if (columns.extend(ownNames) && ownNames.size > 0) await keep(columns.list.map((each) => JSON.stringify(each)));
      return [
        ...columns.list.map(({ owner, name, header }) => ({ key: owner === 'user' ? userKey(name) : name, header })),
        ...[VERSION_HEADER, ID_HEADER].map((header) => ({ key: header, header })),
      ];
    },
  };
}

function userKey(name: string): string {
  return `user:${name}`;
}
