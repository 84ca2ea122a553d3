import { h, icon } from '../dom.js';

/** A button that takes files. They may be dropped anywhere, since a near miss would make the browser open them. */
export function fileChooser(take: (files: File[]) => void): HTMLElement {
  const input = h('input', {
    type: 'file',
    class: 'unseen',
    multiple: true,
    accept: '.csv,.tsv,.txt,.xlsx',
    'data-key': 'import',
  });
  input.onchange = () => {
    take([...(input.files ?? [])]);
    input.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop' && !document.querySelector('dialog')) take([...event.dataTransfer.files]);
    });
  }
  return h('label', { class: 'button file' }, input, icon('upload'), 'Import a file');
}
