import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Frame, type Page } from 'playwright-core';

export const WIDE = { width: 1280, height: 900 };
export const NARROW = { width: 360, height: 740 };
export const PATIENTLY = { timeout: 30_000 };

export function launchChromium(): Promise<Browser> {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  // A sandboxed frame would otherwise get a process of its own, each time it is shown.
  return chromium.launch({
    executablePath,
    args: ['--disable-features=IsolateSandboxedIframes', '--disable-lcd-text'],
  });
}

/** A page, and everything that it reports as wrong: console errors, exceptions and dialogs. */
export async function openPage(browser: Browser, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: WIDE, reducedMotion: 'reduce', ...options });
  page.setDefaultTimeout(PATIENTLY.timeout);
  const problems: string[] = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  return { page, problems };
}

/** Saves what is on show into the folder that SCREENSHOTS names, if it is set. */
export async function photograph(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  await page.waitForTimeout(200);
  await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

/** Every accessibility violation, anything that scrolls sideways, words meant for a model, and small phone controls. */
export async function faultsOf(frame: Frame, name: string, onlyRules?: string[]): Promise<string[]> {
  await photograph(frame.page(), name);
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  return frame.evaluate(async (runOnly) => {
    // A table chooses its columns in the frame after a change of width.
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    // A widget is a part of its host's page, which has the top heading.
    const rules = { 'page-has-heading-one': { enabled: window === top } };
    // Later rows repeat the first, and what lies behind a dialog is inert. Both would only cost time.
    const scope = { include: document.querySelector('dialog') ?? document, exclude: 'tbody tr:nth-child(n + 5)' };
    const { violations } = await window.axe.run(scope, {
      ...(runOnly ? { runOnly } : { rules }),
      resultTypes: ['violations'],
    });
    const boxes = [document.documentElement, ...document.querySelectorAll('.rows, dialog')];
    const controls =
      innerWidth < 650
        ? [...document.querySelectorAll('button, select, summary, .button, .tick, .field input, .search input')]
        : [];
    const isSmall = (control) => control.checkVisibility() && control.getBoundingClientRect().height < 43.9;
    const said = [...document.querySelectorAll('.notice, .notes, .caption, .progress')].map((part) => part.textContent);
    return [
      ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ...boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `too wide: ${box.className}`),
      ...controls.filter(isSmall).map((control) => `too small: ${control.outerHTML}`),
      ...said.filter((text) => /\{"|: true|curl|\b(get|list|find|export|enrich|run)_[a-z]+/.test(text)),
    ];
  }, onlyRules);
}

/** The faults in both themes, at a phone's width and a desktop's. */
export async function faultsInEveryLook(page: Page, name: string): Promise<string[]> {
  const faults = [];
  for (const [width, viewport] of Object.entries({ narrow: NARROW, wide: WIDE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      // The themes differ only in their colours.
      const onlyRules = colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined;
      faults.push(...(await faultsOf(page.mainFrame(), `${name}-${width}-${colorScheme}`, onlyRules)));
    }
  }
  return faults;
}

export async function dropFile(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
}

export const column = (frame: Frame | Page, field: string) =>
  frame.locator(`td[data-field="${field}"] .value`).allTextContents();

export const press = (frame: Frame | Page, name: string | RegExp) =>
  frame.getByRole('button', { name, exact: true }).click();

export const seen = (frame: Frame | Page, text: string | RegExp) =>
  frame.getByText(text).filter({ visible: true }).first().waitFor();

export const linksOf = (frame: Frame | Page) =>
  frame.locator('a').evaluateAll((links) => links.map((link) => link.href));
