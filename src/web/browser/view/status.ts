import type { Row } from '../../../base/reply.js';
import { type Choice, h, select } from '../dom.js';
import { plainError } from '../plain-words.js';
import { capitalised } from '../words.js';
import { ask, type Host } from './host.js';
import { readRows } from './rows.js';
import type { RowEditor } from './table.js';

export const USUAL_STATUSES = ['contacted', 'replied', 'interested', 'not interested', 'customer'];

/** A menu in each lead's Status cell, which saves as soon as it is changed. */
export function statusEditor(host: Host, project: string, onSaved?: () => void): RowEditor {
  const offered = new Set(USUAL_STATUSES);
  // Arrow keys change a menu once for each step, and the last step must be the last saved.
  let saving = Promise.resolve();

  function menuFor(lead: Row): HTMLElement {
    const saved = (): string => String(lead.status ?? '');
    if (saved()) offered.add(saved());
    const choices = [...offered].map((status): Choice => [status, capitalised(status)]);
    const attributes = { 'aria-label': `Status of ${lead.name ?? 'this lead'}`, 'data-key': `status ${lead.id}` };
    const menu = select(attributes, [['', 'No status'], ...choices], saved());
    const outcome = h('div', { class: 'problem', role: 'status' });
    const save = async (status: string): Promise<void> => {
      try {
        await ask(host, 'update_leads', { project, ids: [lead.id], set: { status: status || null } });
        if (status) lead.status = status;
        else delete lead.status;
        outcome.textContent = '';
        onSaved?.();
      } catch (error) {
        menu.value = saved();
        outcome.textContent = `Not saved. ${plainError(error)}`;
      }
    };
    menu.onchange = () => {
      const { value } = menu;
      saving = saving.then(() => save(value));
    };
    return h('div', { class: 'status' }, menu, outcome);
  }
  return { control: (row, field) => field === 'status' && row.id !== undefined && menuFor(row) };
}

/** A job's rows are as they were found, so their statuses are read from the project. */
export function jobStatusEditor(host: Host, project: string): RowEditor {
  const { control } = statusEditor(host, project);
  const current = new WeakSet<Row>();
  return {
    control: (row, field) => current.has(row) && control(row, field),
    async refresh(rows) {
      const stale = rows.filter((row) => row.id !== undefined && !current.has(row));
      if (!stale.length) return;
      const query = { where: stale.map(({ id }) => `id=${id}`), match: 'any', fields: ['id', 'status'] };
      // Without the project the rows are still worth showing, and have no menu.
      const reply = await readRows(host, { project }, query).catch(() => undefined);
      for (const lead of reply?.items ?? []) {
        const row = stale.find(({ id }) => id === lead.id);
        if (row) current.add(Object.assign(row, lead));
      }
    },
  };
}
