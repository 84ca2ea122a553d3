import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { serveSite, typed } from '../support/sites.js';

/** Serves the chat app of host-page.ts. */
export async function serveHost() {
  const entryPoints = [new URL('host-page.ts', import.meta.url).pathname];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, format: 'esm' });
  return serveSite({
    '/': '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"><script type="module" src="/host.js"></script>',
    '/host.js': typed('text/javascript; charset=utf-8', outputFiles[0].text),
  });
}

export async function openHost(page: Page, hostUrl: string, mcpUrl: string) {
  await page.goto(hostUrl);
  await page.evaluate((url) => window.host.connect(url), mcpUrl);
  return {
    /** Gives the widget's frame. */
    async show(name: string, args: object, options: { result?: object; delayMs?: number; holdsResult?: boolean } = {}) {
      await page.evaluate((call) => window.host.show(call), { name, args, ...options });
      return (await page.locator('iframe').elementHandle()).contentFrame();
    },
    deliver: () => page.evaluate(() => window.host.deliver()),
    cancelCall: () => page.evaluate(() => window.host.bridge.sendToolCancelled({})),
    opened: () => page.evaluate(() => window.host.opened),
    setTheme: (theme: string) =>
      page.evaluate((next) => window.host.bridge.sendHostContextChange({ theme: next }), theme),
  };
}
