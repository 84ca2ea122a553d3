import Papa from 'papaparse';
import { headerScore } from './headers.js';
import { MAX_TITLE_ROWS, unreadable } from './limits.js';
import { addRow, isBlank, type TextRow, withPlainLineEnds } from './tab.js';

const SEPARATORS = ['\t', ';', ',', '|'];
const SEPARATOR_HINT = /^"?sep=(.)"?[,;\t]*\n/i;
const SAMPLE_CHARACTERS = 200_000;
const LONGEST_REPAIRED_LINE = 20_000;
// Papa Parse has no switch for quoting, and text that holds NUL has been refused by now.
const NO_QUOTE = '\0';

interface Dialect {
  delimiter: string;
  /** Every separator of the first table row is followed by a space, as people type lists. */
  padded: boolean;
}

/** The rows of CSV or TSV text, with any usual separator and line end. */
export function readCsv(raw: string): TextRow[] {
  const text = unfenced(withPlainLineEnds(raw.replace(/^\uFEFF+/, '')));
  const hint = SEPARATOR_HINT.exec(text);
  const body = text.slice(hint?.[0].length);
  const { delimiter, padded } = chooseDialect(body, hint?.[1] ? [hint[1]] : SEPARATORS);
  const parsed = parse(padded ? unpad(body, delimiter) : body, delimiter, '"');
  if (Array.isArray(parsed)) return parsed;
  // Tab-separated text is often written with no quoting at all, so there a stray quote is part of its cell.
  if (delimiter === '\t' && !body.startsWith('"')) return parse(body, delimiter, NO_QUOTE) as TextRow[];
  const repaired = parse(withInnerQuotesDoubled(body, delimiter), delimiter, '"');
  if (Array.isArray(repaired)) return repaired;
  if (delimiter === '\t') return parse(body, delimiter, NO_QUOTE) as TextRow[];
  throw unreadable(
    `Row ${repaired.badQuoteRow} has a quotation mark that opens a cell and does not close it. Put the whole cell in quotes and double the quotes inside it, or upload the file as XLSX.`,
  );
}

/** A model often pastes a list inside a Markdown code block. */
function unfenced(text: string): string {
  const opening = /^\s*```\w*\n/.exec(text);
  return opening
    ? text
        .slice(opening[0].length)
        .trimEnd()
        .replace(/\n```$/, '')
    : text;
}

function parse(text: string, delimiter: string, quoteChar: string): TextRow[] | { badQuoteRow: number } {
  const rows: TextRow[] = [];
  let number = 0;
  let badQuoteRow = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    quoteChar,
    newline: '\n',
    fastMode: false,
    step({ data, errors }, parser) {
      number++;
      if (errors.length) {
        badQuoteRow = number;
        parser.abort();
      } else addRow(rows, number, data);
    },
  });
  return badQuoteRow ? { badQuoteRow } : rows;
}

/** Title rows mislead Papa Parse's own guess. The separator that reveals known headers wins, then the steadiest. */
function chooseDialect(text: string, candidates: string[]): Dialect {
  const sample = text.trimStart().slice(0, SAMPLE_CHARACTERS);
  const trials = candidates.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: 4 * MAX_TITLE_ROWS });
    const rows = data.filter((cells) => !cells.every(isBlank));
    const scores = rows.slice(0, MAX_TITLE_ROWS + 1).map(headerScore);
    const known = Math.max(0, ...scores);
    const first = (known ? rows[scores.indexOf(known)] : rows.find((cells) => cells.length > 1)) ?? [];
    const steady = first.length > 1 ? rows.filter((cells) => cells.length === first.length).length / rows.length : 0;
    const padded = first.length > 1 && first.slice(1).every((cell) => cell === '' || cell.startsWith(' '));
    // Under a lone header, a separator in the rows belongs to their values.
    const isList = known > 0 && first.length === 1;
    return { delimiter, padded, isList, score: known + (steady > 0.5 || known ? steady : 0) };
  });
  const best = trials.reduce((leader, trial) => (trial.score > leader.score ? trial : leader));
  return candidates.length > 1 && (best.isList || best.score === 0) ? { delimiter: '\t', padded: false } : best;
}

/** Some programs quote every cell, but leave the quotes inside it single or put a backslash before them. */
function withInnerQuotesDoubled(text: string, delimiter: string): string {
  const separator = asPattern(delimiter);
  const cell = `(?:"(?:[^"]|"")*"|(?!")[^${separator}]*)`;
  const wellQuoted = new RegExp(`^${cell}(?:${separator}${cell})*$`);
  const enclosed = `"((?:[^"]*"[^"]*"){0,20}?[^"]*|[^"]*"[^"]*)"`;
  const opensWithQuotedWord = `("[^"${separator}]*"[^"${separator}]+)`;
  const quotedCell = new RegExp(`(?<=^|${separator})(?:${opensWithQuotedWord}|${enclosed})(?=${separator}|$)`, 'g');
  const requote = (_: string, open?: string, inner = ''): string => `"${(open ?? inner).replace(/\\?"/g, '""')}"`;
  const isSound = (line: string): boolean => line.length > LONGEST_REPAIRED_LINE || wellQuoted.test(line);
  return text.replace(/^.+$/gm, (line) => (isSound(line) ? line : line.replace(quotedCell, requote)));
}

function asPattern(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function unpad(text: string, delimiter: string): string {
  const separator = asPattern(delimiter);
  const quotedOrPadding = new RegExp(`(?<=^|${separator} {0,9}|")("[^"]*")|(?<=${separator}) +`, 'gm');
  return text.replace(quotedOrPadding, '$1');
}
