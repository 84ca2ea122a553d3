import { messageOf } from '../../base/errors.js';
import { capitalised, formatTime, labelOf } from './words.js';

/*
 * Notes and errors are written for an assistant as well as for people. What tells an assistant which call to make
 * is left out here, since the screen has a button for it.
 */

const CLAUSE_END = /(?<=[.;]) (?=[^\d])/;
const TOOL_NAME = /(?<![\w@./"-])[a-z]+(?:_[a-z]+)+(?![\w@/"-]|\.\w)/g;
const CALL_SYNTAX = [
  /\{["}]/,
  /\b[a-z]\w*"?: (true\b|false\b|"\w+"|\[)/,
  /\b(curl|dryRun|jobId|cronLine|actorMessages|Bearer|URL option|engine "|offset)/,
  /\b(with|as) "(mapping|sheet|encoding)"/,
];
const ARGUMENT =
  /(?<![\w@./-])"?((?:max|min|only|include|target|search|radius|read|scraper|best|time|sort|filter|site|contact|enrich|postal)[A-Z][A-Za-z]+)\b"?/g;
/** Outside quotation marks, which hold the user's own words. */
const CALL = /\b(?<=(?:same|identical|original|[Tt]his|next|One|the) )call\b(?=(?:[^"]*"[^"]*")*[^"]*$)/g;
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
  return [TOOL_NAME, ...CALL_SYNTAX].every((pattern) => clause.search(pattern) < 0);
}

function reworded(text: string): string {
  return capitalised(
    text
      .replace(/\bradiusKm: (\d+)/g, 'a distance of $1 km')
      .replace(/\[("[^\]]*")\]/g, '$1')
      .replace(ARGUMENT, (_, name: string) => ARGUMENT_NAMES.get(name) ?? `“${labelOf(name).toLowerCase()}”`)
      .replace(CALL, 'search')
      .replace(/\bcall again\b/g, 'try again')
      .replace(/\bJob [0-9a-z]{15}\b/g, 'An earlier job')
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
