const ENTRIES_NAMED = 10;

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** One note for each reason why entries were not read, with their places in the list. */
export function notesOnUnread(unread: { index: number; status: string; reason: string }[]): string[] {
  const places = new Map<string, number[]>();
  for (const { index, status, reason } of unread) {
    const cause = `${status}, because ${reason}`;
    const numbers = places.get(cause) ?? [];
    numbers.push(index + 1);
    places.set(cause, numbers);
  }
  return [...places].map(([cause, numbers]) => {
    const more = numbers.length > ENTRIES_NAMED ? ` and ${numbers.length - ENTRIES_NAMED} more` : '';
    return `${numbers.length === 1 ? 'Entry' : 'Entries'} ${numbers.slice(0, ENTRIES_NAMED).join(', ')}${more}: ${cause}.`;
  });
}
