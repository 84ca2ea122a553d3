import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

export interface Category {
  id: string;
  label?: string;
  parent?: string;
  /** Releases before and after the table's may use these. */
  earlierIds: string[];
}

function linesOf(file: string): string[] {
  const text = readFileSync(createRequire(import.meta.url).resolve(`#data/${file}`), 'utf8');
  return text.split(/\r?\n/).filter((line) => line && !line.startsWith('#'));
}

export const CATEGORIES = new Map<string, Category>(
  linesOf('categories.tsv').map((line) => {
    const [id = '', parent, label, ...earlierIds] = line.split('\t');
    return [id, { id, label, parent: parent || undefined, earlierIds }];
  }),
);

/** What people call kinds of business, with the categories that they mean. */
export const EVERYDAY_NAMES = linesOf('kinds.txt').map((line) => {
  const [phrases = [], ids = []] = line.split(' = ').map((list) => list.split(', '));
  return { phrases, ids };
});

/** Overture adds categories every quarter, so the table may not know one. */
export function labelOfCategory(id: string): string {
  return CATEGORIES.get(id)?.label ?? id.replaceAll('_', ' ').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Every ID by which a place of these categories may be filed: theirs, their sub-kinds', and the earlier ones. */
export function familyOf(ids: string[]): Set<string> {
  const isWithin = (id?: string): boolean =>
    id !== undefined && (ids.includes(id) || isWithin(CATEGORIES.get(id)?.parent));
  const members = [...CATEGORIES.values()].filter(({ id }) => isWithin(id));
  const earlier = members.flatMap(({ earlierIds }) => earlierIds).filter((id) => !CATEGORIES.has(id));
  return new Set([...ids, ...members.map(({ id }) => id), ...earlier]);
}
