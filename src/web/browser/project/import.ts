import { messageOf } from '../../../base/errors.js';
import { MAX_IMPORT_BYTES, tooManyBytes } from '../../../leads/import/limits.js';
import { type Child, fill, h, icon, list, notice } from '../dom.js';
import { counted } from '../words.js';
import { type ImportReport, upload } from './server.js';

const SKIPPED_LISTED = 20;

/** A file may be dropped anywhere on the page, since a near miss would make the browser open it instead. */
export function importPanel(onImported: () => void): HTMLElement {
  const input = h('input', { type: 'file', class: 'unseen', multiple: true, accept: '.csv,.tsv,.txt,.xlsx' });
  const zone = h(
    'label',
    { class: 'drop' },
    input,
    icon('upload'),
    h('b', {}, 'Drop a file, or choose one'),
    h('span', { class: 'sub' }, 'CSV, TSV or Excel. Every column is kept.'),
  );
  const outcomes = h('div', { class: 'outcomes', 'aria-live': 'polite' });

  async function importAll(files: File[]): Promise<void> {
    for (const file of files) {
      const outcome = h('div', {}, notice('plain', `Importing ${file.name}…`));
      outcomes.prepend(outcome);
      try {
        if (file.size > MAX_IMPORT_BYTES) throw tooManyBytes();
        fill(outcome, reportOf(file.name, await upload(file)));
        onImported();
      } catch (error) {
        fill(outcome, notice('bad', h('b', {}, file.name), h('p', {}, messageOf(error))));
      }
    }
  }

  input.onchange = () => {
    void importAll([...(input.files ?? [])]);
    input.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      zone.classList.toggle('over', type === 'dragover');
      if (type === 'drop') void importAll([...event.dataTransfer.files]);
    });
  }
  return h('section', { class: 'card' }, h('h2', {}, 'Import'), zone, outcomes);
}

function reportOf(fileName: string, { added, unchanged, skipped, notes = [] }: ImportReport): Child {
  const counts = [
    `${counted(added, 'lead')} added`,
    unchanged && `${counted(unchanged, 'row')} already here`,
    skipped.length && `${counted(skipped.length, 'row')} skipped`,
  ];
  const reasons = skipped.slice(0, SKIPPED_LISTED).map(({ row, reason }) => `Row ${row}: ${reason}.`);
  if (skipped.length > SKIPPED_LISTED) reasons.push(`And ${counted(skipped.length - SKIPPED_LISTED, 'more row')}.`);
  return notice(
    skipped.length ? 'warn' : 'good',
    h('b', {}, fileName),
    h('p', {}, `${counts.filter(Boolean).join(', ')}.`),
    list([...reasons, ...notes]),
  );
}
