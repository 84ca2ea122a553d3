import { withPlainLineEnds } from '../import/tab.js';

export const MAX_CELL_CHARACTERS = 32_767;
/** Ends the header of a column that holds the rest of values too long for one cell. */
export const CONTINUED = ' (continued)';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
// XML cannot hold control characters and reads CR as LF, so XLSX spells them _xHHHH_, and escapes that spelling too.
const UNWRITABLE = /[&<>\uFFFE\uFFFF]|(?![\t\n])\p{Cc}|_(?=x[0-9a-fA-F]{4})/gu;

export function escapeCellText(text: string): string {
  return text.replace(
    UNWRITABLE,
    (character) => ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}

/** For text whose XML entities have been decoded. The result is what the same cell would be in a CSV file. */
export function unescapeCellText(text: string): string {
  if (!/_x|[\r\0]/.test(text)) return text;
  const unescaped = text.replace(/_x([0-9a-fA-F]{4})_/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return withPlainLineEnds(unescaped).replaceAll('\0', '').toWellFormed();
}
