import { TOOL_GROUPS, TOOLS } from '../src/tools/catalogue.js';

const EXAMPLES_TABLE = /^\| Tool \| Details \|\n(\|.*\n)+/m;
const MENU = /"enum": \[[^\]]*\],\s*"enumTitles": \[[^\]]*\]/;

const asList = (texts: string[]): string =>
  `[\n${texts.map((text) => `        ${JSON.stringify(text)}`).join(',\n')}\n      ]`;

/** The Actor's input schema, with the catalogue's tools as its menu. */
export function withToolMenu(inputSchema: string): string {
  const titles = Object.entries(TOOL_GROUPS).flatMap(([group, tools]) =>
    tools.map(({ name, title }) => `${group}: ${title} (${name})`),
  );
  const names = TOOLS.map(({ name }) => name);
  return inputSchema.replace(MENU, () => `"enum": ${asList(names)},\n      "enumTitles": ${asList(titles)}`);
}

/** The Store's README, with the tools' own examples as its table. */
export function withExamples(readme: string): string {
  const rows = TOOLS.flatMap(({ name, example }) =>
    example ? `| \`${name}\` | \`${JSON.stringify(example)}\` |\n` : [],
  );
  return readme.replace(EXAMPLES_TABLE, () => `| Tool | Details |\n|---|---|\n${rows.join('')}`);
}
