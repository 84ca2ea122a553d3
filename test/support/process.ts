import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEAD_END, REFUSING_DNS } from './dead-ends.js';

export const ENTRY = fileURLToPath(new URL('../../dist/leadline.js', import.meta.url));

export type Env = Record<string, string | undefined>;

const children = new Set();
const folders = [];
process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'leadline-test-'));
  folders.push(folder);
  return folder;
}

/** Inherits no setting, and points at loopback every address that would otherwise default to a real host. */
export function isolatedEnv(folder: string, env: Env) {
  const loopback = {
    APIFY_API_BASE_URL: DEAD_END,
    APIFY_API_PUBLIC_BASE_URL: env.APIFY_API_BASE_URL ?? DEAD_END,
    LEADLINE_NPPES_URL: DEAD_END,
    LEADLINE_PLACES_URL: DEAD_END,
    LEADLINE_DNS_SERVER: REFUSING_DNS,
    LEADLINE_LLM_BASE_URL: DEAD_END,
  };
  const merged = { PATH: process.env.PATH, HOME: folder, LEADLINE_DATA_DIR: join(folder, 'data'), ...env };
  for (const [name, url] of Object.entries(loopback)) merged[name] ||= url;
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined));
}

/** Starts the built program in `folder`. `ended` gives its exit code and all that it printed. */
export function launch(args: string[], folder: string, env: Env) {
  const child = spawn(process.execPath, [ENTRY, ...args], { cwd: folder, env: isolatedEnv(folder, env) });
  children.add(child);
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
    });
  }
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.once('close', (code) => {
      children.delete(child);
      resolve({ code, ...printed });
    }),
  );
  return { child, printed, ended };
}
