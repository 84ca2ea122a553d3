import { expect, it } from 'vitest';
import { readUrl } from '../../src/leads/import/sources.js';

const SHEETS = 'https://docs.google.com/spreadsheets';

// These hosts cannot be stood in for on loopback, so the crawler is.
const answering = (outcome) => ({ download: async ({ url }) => outcome(url) });
const echo = answering((url) => ({ ok: true, value: { contentType: 'text/csv', bytes: url } }));

it.each([
  [`${SHEETS}/d/1a-B_c/edit?usp=sharing`, `${SHEETS}/d/1a-B_c/export?format=xlsx`],
  [`${SHEETS}/u/1/d/1a/edit#gid=42`, `${SHEETS}/d/1a/export?format=csv&gid=42`],
  [`${SHEETS}/d/e/2PACX-1/pubhtml?gid=0`, `${SHEETS}/d/e/2PACX-1/pub?output=csv&gid=0`],
  ['https://drive.google.com/file/d/1a/view', 'https://drive.google.com/uc?export=download&id=1a'],
  ['https://www.dropbox.com/scl/fi/a/b.csv?rlkey=c&dl=0', 'https://www.dropbox.com/scl/fi/a/b.csv?rlkey=c&dl=1'],
  ['https://a.example/leads.csv?key=1', 'https://a.example/leads.csv?key=1'],
])('fetches %s from %s', async (link, fetched) => {
  expect(await readUrl(link, echo)).toBe(fetched);
});

it.each([
  { ok: false, kind: 'blocked', httpStatus: 401 },
  { ok: true, value: { contentType: 'text/html' } },
])('explains how to share a private Google Sheet', async (outcome) => {
  await expect(
    readUrl(
      `${SHEETS}/d/1a/edit`,
      answering(() => outcome),
    ),
  ).rejects.toThrow(/Anyone with the link/);
});
