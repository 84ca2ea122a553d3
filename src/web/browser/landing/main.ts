import { carryTokenBetweenPages, signInWith } from '../page/token.js';
import { copy } from './copy.js';
import { finder } from './finder.js';

for (const button of document.querySelectorAll<HTMLElement>('.copyable button')) button.onclick = () => copy(button);
for (const form of document.querySelectorAll<HTMLFormElement>('form.sign-in')) signInWith(form);
document.querySelector('#finder')?.replaceWith(...finder());
carryTokenBetweenPages();
