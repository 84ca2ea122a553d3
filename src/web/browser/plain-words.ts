import { messageOf } from '../../base/errors.js';
import { capitalised, formatTime, labelOf } from './words.js';

/*
 * Notes and errors are written for an assistant as well as for people. What tells an assistant which call to make
 * is left out here, since the screen has a button for it.
 */

const CLAUSE_END = /(?<=[.;]) (?=[^\d])/;
const TOOL_NAME = /(?<![\w@./"-])[a-z]+(?:_[a-z]+)+(?![\w@/"-]|\.\w)/g;
const CALL_SYNTAX =
  /\{["}]|\b[a-z]\w*: (true\b|false\b|"\w+"|\[)|\b(curl|dryRun|jobId|raw|cronLine|actorMessages)\b|Bearer/;
const ARGUMENT_NAMES = new Map(
  Object.entries({
    searchQueries: 'the kinds of business',
    targetLeads: 'the number of leads',
    maxResults: 'the number of results',
    maxCostUsd: 'the spending limit',
    radiusKm: 'the distance',
    minConfidence: 'the certainty',
    scraperUsd: 'the price',
    maxUsd: 'the most it can cost',
  }),
);

function isForPeople(clause: string): boolean {
  return !CALL_SYNTAX.test(clause) && clause.search(TOOL_NAME) < 0;
}

function reworded(text: string): string {
  const nameOf = (_whole: string, name: string): string => ARGUMENT_NAMES.get(name) ?? labelOf(name).toLowerCase();
  return capitalised(
    text
      .replace(
        /(?<![\w@./-])"?((?:max|min|only|include|target|search|radius|read|scraper|best|time|sort|filter|site|contact|email)[A-Z][A-Za-z]+)\b"?/g,
        nameOf,
      )
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, formatTime)
      .replace(/;$/, '.')
      .replace(/; (?=[A-Z])/g, '. ')
      .replace(/(?<=\. )the /g, 'The '),
  );
}

export function plainNotes(notes: string[] = []): string[] {
  return notes.map((note) => reworded(note.split(CLAUSE_END).filter(isForPeople).join(' '))).filter(Boolean);
}

/** An error is never left without words. */
export function plainError(error: unknown): string {
  const message = messageOf(error).replace(/^[a-z]+_\w+: /, '');
  const [cause = ''] = message.split(CLAUSE_END);
  const rest = plainNotes([message.slice(cause.length + 1)]);
  const plainCause = cause.replace(/:? \w+ \{.*/, '.').replace(TOOL_NAME, (name) => `“${labelOf(name)}”`);
  return [reworded(plainCause), ...rest].join(' ');
}
