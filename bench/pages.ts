import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import buildServer from '../test/support/build.js';
import { startServer } from '../test/support/server.js';
import { siteFarm } from '../test/support/sites.js';
import { cpuMs, installInScratch, median, memoryMb, printTable } from './measure.js';

const USAGE = 'Usage: npm run bench:pages -- DIR [--part all|tuning|held-out] [--tool NAME] [--rounds 5] [--no-rivals]';
const RIVALS = [
  'jsdom@31.3.0',
  '@mozilla/readability@0.6.0',
  'turndown@7.2.5',
  '@crawlee/utils@3.18.2',
  'encoding-sniffer@1.0.2',
];
const PAGES_PER_CALL = 500;
const OUTLIER_MS = 1000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: 'string', default: 'all' },
    tool: { type: 'string' },
    rounds: { type: 'string', default: '5' },
    'no-rivals': { type: 'boolean' },
  },
});
const isHeldOut = ({ file }) => Number.parseInt(file, 10) % 3 === 0;
const inPart = { all: () => true, tuning: (page) => !isHeldOut(page), 'held-out': isHeldOut }[options.part];
if (positionals.length !== 1 || !inPart || !(Number(options.rounds) >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const folder = resolve(positionals[0]);
const readJson = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const pages = readJson('labels.json')
  .filter(inPart)
  .map((page) => ({ ...page, path: join(folder, page.file) }));
const emailLabels = readJson('emails.json');
const { score } = await import(pathToFileURL(join(folder, 'score.mjs')).href);

function scoreEmails(outputs: (string[] | undefined)[]) {
  const counts = { right: 0, reported: 0, labelled: 0 };
  for (const [index, { file }] of pages.entries()) {
    const { emails = [], unsure = [] } = emailLabels[file] ?? {};
    const hashes = (outputs[index] ?? []).map((email) =>
      createHash('sha256').update(email.toLowerCase()).digest('hex').slice(0, 12),
    );
    const reported = [...new Set(hashes)].filter((hash) => !unsure.includes(hash));
    counts.right += reported.filter((hash) => emails.includes(hash)).length;
    counts.reported += reported.length;
    counts.labelled += emails.length;
  }
  const { right, reported, labelled } = counts;
  return { precision: right / reported, recall: right / labelled, f1: (2 * right) / (reported + labelled) };
}

const CONTESTS = [
  {
    tool: 'web_page_markdown',
    rival: ['markdown', 'Readability + jsdom + turndown'],
    args: (urls) => ({ urls }),
    outputOf: (rows, url) => rows.flatMap((row) => (row.url === url && row.markdown) || []).join(''),
    score: (outputs) => score(pages, outputs),
  },
  {
    tool: 'website_contacts',
    rival: ['contacts', 'Crawlee parseHandlesFromHtml'],
    args: (domains) => ({ domains, maxPagesPerDomain: 1 }),
    outputOf: (rows, url) => rows.find((row) => row.input === url)?.emails,
    score: scoreEmails,
  },
];
type Contest = (typeof CONTESTS)[number];

/** Each round serves every page as a new site, so that no job, robots.txt or connection is used twice. */
async function runServer(contest: Contest) {
  const server = await startServer({ env: { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' } });
  const sites = siteFarm();
  const bodies = pages.map(({ path }) => gunzipSync(readFileSync(path)));
  const roundsMs: number[] = [];
  let outputs = [];
  for (let round = 0; round <= Number(options.rounds); round++) {
    const urls = await Promise.all(bodies.map(async (body) => `${(await sites.serve({ '/page': body })).url}/page`));
    const before = cpuMs(server.pid);
    const rows = [];
    for (let from = 0; from < urls.length; from += PAGES_PER_CALL) {
      const reply = await server.callAll(contest.tool, {
        ...contest.args(urls.slice(from, from + PAGES_PER_CALL)),
        fresh: true,
      });
      if (reply.status !== 'done') throw new Error(`${contest.tool}: ${JSON.stringify(reply.error ?? reply.notes)}`);
      rows.push(...reply.items);
    }
    roundsMs.push(cpuMs(server.pid) - before);
    outputs = urls.map((url) => contest.outputOf(rows, url));
    await sites.close();
  }
  const peakMb = memoryMb(server.pid, 'VmHWM');
  await server.close();
  return { outputs, firstMs: roundsMs[0], laterMs: median(roundsMs.slice(1)), peakMb };
}

function runRival(name: string): { output: unknown; cpuMs: number }[] {
  const scratch = installInScratch('pages', RIVALS);
  copyFileSync(new URL('pages-rivals.mjs', import.meta.url), join(scratch, 'rivals.mjs'));
  writeFileSync(join(scratch, 'pages.json'), JSON.stringify(pages));
  const printed = execFileSync(process.execPath, ['rivals.mjs', name, 'pages.json'], {
    cwd: scratch,
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(String(printed));
}

if (!options['no-rivals'] && Number.parseInt(process.versions.node, 10) < 24) {
  console.error('The rivals need Node 24. Use it, or pass --no-rivals.');
  process.exit(2);
}
buildServer();
console.log(`${pages.length} pages (${options.part}), Node ${process.versions.node}, ${cpus()[0].model}\n`);
const table = [];
for (const contest of CONTESTS.filter(({ tool }) => tool === (options.tool ?? tool))) {
  const addRow = (name: string, outputs: unknown[], count: number, ms: number) => {
    const { precision, recall, f1 } = contest.score(outputs);
    table.push([name, ...[precision, recall, f1].map((value) => value.toFixed(3)), ((count / ms) * 1000).toFixed(1)]);
  };
  const { outputs, firstMs, laterMs, peakMb } = await runServer(contest);
  addRow(`${contest.tool}, a new server's first call`, outputs, pages.length, firstMs);
  addRow(`${contest.tool}, later calls (peak ${Math.round(peakMb)} MB)`, outputs, pages.length, laterMs);
  if (options['no-rivals']) continue;
  const results = runRival(contest.rival[0]);
  // A rival's few pathological pages would flatter Leadline, so they are left out of its speed.
  const usual = results.filter((result) => result.cpuMs < OUTLIER_MS);
  const usualMs = usual.reduce((sum, result) => sum + result.cpuMs, 0);
  const name = `${contest.rival[1]} (timed on ${usual.length} pages)`;
  addRow(
    name,
    results.map(({ output }) => output),
    usual.length,
    usualMs,
  );
}
printTable(['Reader', 'Precision', 'Recall', 'F1', 'Pages per CPU second'], table);
