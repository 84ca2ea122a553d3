import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import buildServer from '../test/support/build.js';
import { startServer } from '../test/support/server.js';
import { printTable } from './measure.js';

const [given, ...others] = process.argv.slice(2);
if (!given || others.length) {
  console.error('Usage: npm run bench:contacts -- DIR, where DIR holds pages.json.gz, labels.json and score.mjs');
  process.exit(2);
}
const folder = resolve(given);
const { scoreSites } = await import(pathToFileURL(join(folder, 'score.mjs')).href);

buildServer();
const server = await startServer({ env: { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' } });
try {
  const score = await scoreSites(folder, async (tool, args) => (await server.callAll(tool, args)).items);
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  printTable(
    ['Measure', 'Result'],
    [
      ['Emails, F1', score.emailF1.toFixed(3)],
      ['Phones, F1', score.phoneF1.toFixed(3)],
      ['Owners found, of those named in full with a role', percent(score.ownersFound)],
      ['Sites with a wrong contact', score.ownersWrong],
      ['Plans right', percent(score.plansRight)],
      ['Priced rows that are wrong', percent(score.pricesWrong)],
    ],
  );
  console.log(`\n${score.errors.join('\n')}`);
} finally {
  await server.close();
}
