import { button, fill, focusKey, focusOn, h, icon, notice } from '../dom.js';
import { remembered } from '../page/remembered.js';
import { host } from '../page/server.js';
import { Explorer, type ViewPosition } from '../view/explorer.js';
import { Layout, USER_COLUMN } from '../view/layout.js';
import { type Filter, Rows } from '../view/rows.js';
import { statusEditor } from '../view/status.js';
import { counted } from '../words.js';
import { type Editable, editLead, editLeads } from './editing.js';
import type { ProjectTotals } from './overview.js';
import { plotDrawer } from './plot.js';

export interface LeadsTable {
  element: HTMLElement;
  /** Reads the leads again. The search, the page and the focus stay. */
  reload(totals: ProjectTotals): Promise<void>;
}

/** A project's leads, to search, edit and download. `recount` reads the project's totals again, after an edit. */
export function leadsTable(first: ProjectTotals, recount: () => Promise<ProjectTotals | undefined>): LeadsTable {
  const project = first.name;
  const position = remembered<ViewPosition>('sessionStorage', `position in ${project}`);
  const focused = remembered<string>('sessionStorage', `focus in ${project}`);
  const chosen = remembered<string[]>('localStorage', `columns of ${project}`);
  const heading = h('h2');
  const outcome = h('div', { 'aria-live': 'polite' });
  const layout = new Layout('lead');
  const plot = plotDrawer((conditions) => explorer.narrow(conditions));
  let totals = first;
  let shownFilter: Filter | undefined;
  let focusToRestore = focused.get();

  const editable = (): Editable => ({
    project,
    ownColumns: (totals.columns ?? []).filter((field) => USER_COLUMN.test(field)),
    statuses: Object.keys(totals.statuses ?? {}),
    async onSaved(updated) {
      await reload((await recount()) ?? totals);
      fill(outcome, notice('good', `${counted(updated, 'lead')} updated.`));
    },
  });
  function reload(latest: ProjectTotals): Promise<void> {
    if (JSON.stringify(latest) !== JSON.stringify(totals)) plot.forget();
    totals = latest;
    fill(outcome);
    layout.declare(totals.columns ?? []);
    return explorer.reload();
  }
  const editShown = async (): Promise<void> => editLeads(editable(), await explorer.shownRows());
  const editAll = button({ 'data-key': 'edit all', hidden: true }, editShown);

  layout.chosen = chosen.get();
  layout.declare(['status', ...(totals.columns ?? [])]);
  const explorer: Explorer = new Explorer({
    host,
    layout,
    rows: new Rows(host, { project }, {}),
    position: position.get(),
    drawers: [plot],
    editor: {
      // The rows stay as they are, so that a lead does not leave a filter while its menu is in use.
      ...statusEditor(host, project, () => void recount()),
      actions: (lead) =>
        button({ 'data-key': `edit ${lead.id}` }, () => editLead(editable(), lead), icon('edit'), 'Edit this lead'),
    },
    onDraw({ total, filter }, current) {
      if (filter !== shownFilter) fill(outcome);
      shownFilter = filter;
      heading.textContent = counted(total, filter.where ? 'matching lead' : 'lead');
      editAll.hidden = total === 0;
      fill(editAll, icon('edit'), filter.where ? 'Edit these' : 'Edit all');
      position.set(current);
      chosen.set(layout.chosen);
      plot.follow(filter);
      if (focusToRestore && document.activeElement === document.body) focusOn(focusToRestore);
      focusToRestore = undefined;
    },
  });
  addEventListener('pagehide', () => focused.set(focusKey()));

  return {
    element: h('div', { class: 'results' }, h('div', { class: 'top' }, heading, editAll), outcome, explorer.element),
    reload,
  };
}
