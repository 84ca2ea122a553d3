import { unescapeScript } from './emails/in-script.js';
import { emailsInDecoded } from './emails/in-text.js';
import type { Mention } from './people/mentions.js';
import { namesIn } from './people/names.js';
import { isLongAgo } from './people/statements.js';
import { Rank, titleAt } from './people/titles.js';

const MAX_CHARS = 256 * 1024;
const MAX_DEPTH = 6;
/** Authors, reviewers and other firms hang under other keys. */
const OWN_KEYS = [
  '@graph',
  'mainEntity',
  'publisher',
  'provider',
  'founder',
  'founders',
  'owner',
  'employee',
  'employees',
  'member',
];

const STRING = /"([^"\\]*(?:\\.[^"\\]*)*)"?(\s{0,8}:)?/g;

type Entity = Record<string, unknown>;

/** Each string value of a JSON-LD block with the key above it. Sites often publish broken JSON, so it is not parsed. */
export function* structuredValues(json: string): Generator<[key: string, value: string]> {
  let key = '';
  for (const [, text = '', isKey] of json.slice(0, MAX_CHARS).matchAll(STRING)) {
    if (isKey) key = text;
    else yield [key, text.includes('\\') ? unescapeScript(text) : text];
  }
}

/** The founders, owners and staff in a block of JSON-LD. */
export function mentionsInJson(json: string): Mention[] {
  if (json.length > MAX_CHARS || !/"(?:founders?|owner|jobTitle)"/.test(json)) return [];
  let root: unknown;
  try {
    root = JSON.parse(json);
  } catch {
    return [];
  }
  const nodes = [...entitiesOf(root, '', 0)];
  const named = new Map<unknown, Entity>(
    nodes.flatMap(({ node }) => (node.name && node['@id'] ? [[node['@id'], node] as const] : [])),
  );
  const authors = new Set(
    nodes.flatMap(({ node }) => [node.author].flat().map((author) => (author as Entity | undefined)?.['@id'])),
  );
  return nodes.flatMap(({ node, key }) => {
    const person = named.get(node['@id']) ?? node;
    const isAuthor = key === '@graph' && person['@id'] !== undefined && authors.has(person['@id']);
    return isAuthor ? [] : (mentionOf(person, key) ?? []);
  });
}

function* entitiesOf(value: unknown, key: string, depth: number): Generator<{ node: Entity; key: string }> {
  if (!value || depth > MAX_DEPTH) return;
  if (typeof value === 'string') yield { node: { name: value }, key };
  else if (Array.isArray(value)) for (const item of value) yield* entitiesOf(item, key, depth + 1);
  else if (typeof value === 'object') {
    const node = value as Entity;
    yield { node, key };
    const isOld = typeof node.foundingDate === 'string' && isLongAgo(node.foundingDate);
    for (const own of OWN_KEYS) if (!isOld || !own.startsWith('founder')) yield* entitiesOf(node[own], own, depth + 1);
  }
}

function mentionOf(
  {
    givenName,
    familyName,
    name = givenName && familyName && `${givenName} ${familyName}`,
    jobTitle,
    email,
    deathDate,
    '@type': type = 'Person',
  }: Entity,
  key: string,
): Mention | undefined {
  const [span] =
    typeof name === 'string' && name.length < 80 && !deathDate && [type].flat().includes('Person') ? namesIn(name) : [];
  const stated = [jobTitle].flat().find((text) => typeof text === 'string');
  const title = stated ? titleAt(stated) : undefined;
  const implied =
    key === 'owner'
      ? { label: 'Owner', rank: Rank.owner }
      : key.startsWith('founder')
        ? { label: 'Founder', rank: Rank.founder }
        : undefined;
  const role = title && title.rank >= (implied?.rank ?? 0) ? title : implied;
  if (!span || !role) return undefined;
  return {
    name: span.name,
    role: { label: role.label, rank: role.rank },
    email: typeof email === 'string' ? emailsInDecoded(email)[0] : undefined,
  };
}
