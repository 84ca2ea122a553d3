import { ignoreRepeatedPresses } from '../dom.js';
import { carryTokenBetweenPages, signInWith } from '../page/token.js';
import { finder } from './finder.js';

const CONFIRMATION_MS = 2000;

async function copy(button: HTMLElement): Promise<void> {
  const code = button.parentElement?.querySelector('code');
  if (!code) return;
  try {
    await navigator.clipboard.writeText(code.textContent ?? '');
    button.textContent = 'Copied';
  } catch {
    // A page served over plain HTTP to another machine has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => button.replaceChildren('Copy'), CONFIRMATION_MS);
}

for (const button of document.querySelectorAll<HTMLElement>('.copyable button')) button.onclick = () => copy(button);
for (const form of document.querySelectorAll<HTMLFormElement>('form.sign-in')) signInWith(form);
document.querySelector('#finder')?.replaceWith(...finder());
carryTokenBetweenPages();
ignoreRepeatedPresses();
