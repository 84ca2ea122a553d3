import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readArguments } from '../../src/tools/arguments.js';
import { TOOLS } from '../../src/tools/catalogue.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

it.each(TOOLS.filter(({ example }) => example))('$name accepts its own example', (tool) => {
  expect(() => readArguments(tool, tool.example)).not.toThrow();
});

it('lists every package that the source imports where `npm audit --omit=dev` looks', () => {
  const files = readdirSync(new URL('../../src', import.meta.url), { recursive: true }).filter((file) =>
    file.endsWith('.ts'),
  );
  const imports = files.flatMap((file) => [
    ...read(`src/${file}`).matchAll(/(?:from |import\()'((?:@[\w-]+\/)?\w[\w.-]*)['/]/g),
  ]);
  const listed = Object.keys(JSON.parse(read('package.json')).dependencies);
  expect(imports.map(([, name]) => name).filter((name) => !listed.includes(name))).toEqual([]);
  expect(imports.length).toBeGreaterThan(listed.length);
});

it("keeps the registry's entry at the package's version, and within its longest description", () => {
  const { version, description } = JSON.parse(read('server.json'));
  expect(version).toBe(JSON.parse(read('package.json')).version);
  expect(description.length).toBeLessThanOrEqual(100);
});
