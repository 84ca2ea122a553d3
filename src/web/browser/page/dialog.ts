import { button, type DomChild, fill, focusKey, focusOn, h, notice, whileBusy } from '../dom.js';
import { plainError } from '../plain-words.js';

interface DialogParts {
  title: string;
  content: DomChild;
  /** The main button. Its label is the caller's to change. */
  submit: HTMLElement;
  /** The dialog stays open if this gives false, or rejects. */
  accept(): Promise<boolean>;
}

export function submitButton(...label: DomChild[]): HTMLButtonElement {
  return h('button', { type: 'submit', class: 'primary' }, label);
}

export function projectInput(value = ''): HTMLInputElement {
  return h('input', { value, required: true, maxlength: '100', pattern: '.*[^\\s.].*', autocomplete: 'off' });
}

/** A form over the page. It resolves once it has closed. */
export function openDialog({ title, content, submit, accept }: DialogParts): Promise<void> {
  const trouble = h('div');
  const opener = focusKey();
  const cancel = button({}, () => dialog.close(), 'Cancel');
  const form = h('form', {}, h('h2', {}, title), content, trouble, h('div', { class: 'buttons' }, cancel, submit));
  const dialog = h('dialog', { 'aria-label': title }, form);
  form.onsubmit = (event) => {
    event.preventDefault();
    void whileBusy(submit, async () => {
      fill(trouble);
      try {
        if (await accept()) dialog.close();
      } catch (error) {
        fill(trouble, notice('bad', plainError(error)));
        trouble.scrollIntoView({ block: 'center' });
      }
    });
  };
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      // What opened it may have been drawn anew meanwhile.
      if (opener) focusOn(opener);
      resolve();
    };
  });
}
