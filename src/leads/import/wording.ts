const MOST_RANGES = 30;
const NAMED_IN_ERRORS = 12;

/** Ascending row numbers as `row 7` or `rows 2-5, 9`, cut short with a count when they are scattered. */
function namedRows(numbers: number[]): string {
  const ranges: { from: number; to: number }[] = [];
  const written = (): string => ranges.map(({ from, to }) => (from === to ? from : `${from}-${to}`)).join(', ');
  for (const [index, number] of numbers.entries()) {
    const last = ranges.at(-1);
    if (last && number - last.to <= 1) last.to = number;
    else if (ranges.length < MOST_RANGES) ranges.push({ from: number, to: number });
    else return `rows ${written()} and ${countedRows(numbers.length - index)} more`;
  }
  return `${numbers[0] === numbers.at(-1) ? 'row' : 'rows'} ${written()}`;
}

export function countedRows(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'row' : 'rows'}`;
}

/** The note that names these rows, if there are any. */
export function noteOnRows(numbers: number[], write: (rows: string) => string): string[] {
  return numbers.length ? [write(namedRows(numbers))] : [];
}

/** Names from a file, for an error's message. */
export function quotedList(names: string[]): string {
  const quoted = names.slice(0, NAMED_IN_ERRORS).map((name) => JSON.stringify(name.slice(0, 40).toWellFormed()));
  return `${quoted.join(', ')}${names.length > NAMED_IN_ERRORS ? ' and more' : ''}`;
}
