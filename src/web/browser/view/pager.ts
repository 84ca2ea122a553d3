import { button, h, icon } from '../dom.js';
import { formatNumber } from '../words.js';

const STEPS = ['first', 'previous', 'next', 'last'] as const;

type PagerStep = (typeof STEPS)[number];

export interface Pager {
  /** Goes above the table, so that the keyboard need not pass every row to reach it. */
  top: HTMLElement;
  /** Goes below it, and leads back to the top of the new page. */
  bottom: HTMLElement;
  show(offset: number, total: number): void;
}

export function createPager(pageSize: number, goTo: (offset: number) => Promise<void>): Pager {
  const range = h('span', { role: 'status' });
  const offsets = { first: 0, previous: 0, next: 0, last: 0 };
  const stepButton = (step: PagerStep): [PagerStep, HTMLElement] => {
    const attributes = { class: 'square', 'aria-label': `Go to the ${step} page`, 'data-key': `${step} page` };
    return [step, button(attributes, () => void goTo(offsets[step]), icon(step))];
  };
  const above = new Map(STEPS.map(stepButton));
  const returnButton = (step: PagerStep, label: string): [PagerStep, HTMLElement] => {
    const turnPage = async (): Promise<void> => {
      await goTo(offsets[step]);
      above.get(step)?.focus({ preventScroll: true });
      top.scrollIntoView();
    };
    return [step, button({}, turnPage, label)];
  };
  const below = new Map([returnButton('previous', 'Previous'), returnButton('next', 'Next')]);
  const steps = h('div', { class: 'steps', hidden: true }, [...above.values()]);
  const top = h('div', { class: 'pager' }, range, steps);
  const bottom = h('div', { class: 'steps below', hidden: true }, [...below.values()]);
  return {
    top,
    bottom,
    show(offset, total) {
      const [from, to, all] = [offset + 1, Math.min(offset + pageSize, total), total].map(formatNumber);
      range.textContent = total ? `${from}–${to} of ${all}` : 'No rows';
      for (const controls of [steps, bottom]) controls.hidden = total <= pageSize;
      offsets.last = Math.max(0, Math.ceil(total / pageSize) - 1) * pageSize;
      offsets.previous = Math.max(0, offset - pageSize);
      offsets.next = Math.min(offsets.last, offset + pageSize);
      for (const [step, element] of [...above, ...below]) element.ariaDisabled = String(offsets[step] === offset);
    },
  };
}
