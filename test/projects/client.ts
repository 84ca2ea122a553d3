import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';

export const csvOf = (rows: string[][]) => Papa.unparse(rows);
export const cellsOf = (text: string): string[][] => Papa.parse(text, { delimiter: ',', skipEmptyLines: true }).data;

/** An export as a user holds it: `set` changes a cell, adding its column if need be. */
export async function exportedSheet(call, project: string, more = {}) {
  const { url } = await call('export_results', { project, format: 'csv', ...more });
  const [headers, ...rows] = cellsOf(await (await fetch(url)).text());
  const rowOf = (id: string) => rows.find((cells) => cells[headers.indexOf('Leadline ID')] === id);
  return {
    headers,
    rows,
    get: (id: string, header: string) => rowOf(id)?.[headers.indexOf(header)] ?? '',
    has: (id: string) => !!rowOf(id),
    set(id: string, header: string, cell: string) {
      if (!headers.includes(header)) headers.push(header);
      rowOf(id)[headers.indexOf(header)] = cell;
    },
    text: () => csvOf([headers, ...rows.map((cells) => headers.map((_, position) => cells[position]))]),
  };
}

/** The names of the files and Apify records in which the pattern occurs. */
export function tracesOf(pattern: RegExp, folder: string, apify?) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name))]);
  const records = [...(apify?.stores.values() ?? [])]
    .filter(({ name }) => name === 'leadline')
    .flatMap((store) => [...store.records].map(([key, { body }]) => [key, Buffer.from(body)]));
  const claims = [...(apify?.queues.values() ?? [])].map(({ requests }) => [
    'claims',
    Buffer.from(JSON.stringify([...requests])),
  ]);
  const textOf = (bytes) => (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString();
  return [...files, ...records, ...claims]
    .filter(([name, bytes]) => pattern.test(`${name} ${textOf(bytes)}`))
    .map(([name]) => name);
}
