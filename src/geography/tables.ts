import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Of a file in `data/`. The alias in package.json finds it from the source and from the bundle alike. */
export function pathOfTable(file: string): string {
  return createRequire(import.meta.url).resolve(`#data/${file}`);
}

/** Without its comments. */
export function linesOfTable(file: string): string[] {
  return readFileSync(pathOfTable(file), 'utf8')
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith('#'));
}
