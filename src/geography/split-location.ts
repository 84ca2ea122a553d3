const TERM_IN_LOCATION =
  /^(.+)(?<!\b(?:walk|drive|dine|drop|check|trade|plug|speciali[sz]\w+)) (?:in|near|around) (?!me$)(.+)$/i;

/** "dentists in Austin" as its term and its location. A "walk in clinic" has none. */
export function splitLocation(query: string): { term: string; location: string } | undefined {
  const [, term, location] = TERM_IN_LOCATION.exec(query) ?? [];
  return term && location ? { term, location } : undefined;
}
