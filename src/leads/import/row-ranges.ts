const MOST_RANGES = 30;

/** Ascending row numbers as `2-5, 9`, cut short with a count when they are scattered. */
export function rowRanges(numbers: number[]): string {
  const ranges: { from: number; to: number }[] = [];
  for (const [index, number] of numbers.entries()) {
    const last = ranges.at(-1);
    if (last && number - last.to <= 1) last.to = number;
    else if (ranges.length < MOST_RANGES) ranges.push({ from: number, to: number });
    else return `${written(ranges)} and ${numbers.length - index} more`;
  }
  return written(ranges);
}

function written(ranges: { from: number; to: number }[]): string {
  return ranges.map(({ from, to }) => (from === to ? from : `${from}-${to}`)).join(', ');
}
