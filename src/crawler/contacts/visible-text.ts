/** Stands where an inline tag parts two pieces of text that a browser draws with no space between them. */
export const JOINT = '\x1f';

const GAPS = ['', JOINT, ' ', '\n'];
export const Gap = { none: 0, joint: 1, space: 2, line: 3 } as const;

const SECTION_CHARS = 32 * 1024;
const RECENT_PIECES = 1024;
const UNTIDY = /[^\S ]| {2}|[\u00ad\u200b-\u200f\u2060]/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;

export interface TextMark {
  count: number;
  length: number;
  gap: number;
}

/** A page's text as a visitor reads it: one line for each block, and single spaces. */
export class VisibleText {
  length = 0;
  private readonly settled: string[] = [];
  private readonly pieces: string[] = [];
  private count = 0;
  private gap: number = Gap.none;

  add(raw: string): void {
    const trimmed = raw.trim();
    if (raw[0] !== trimmed[0]) this.part(Gap.space);
    if (!trimmed) return;
    const text = UNTIDY.test(trimmed) ? trimmed.replace(INVISIBLE, '').replace(/\s+/g, ' ') : trimmed;
    const piece = GAPS[this.gap] + text;
    this.pieces.push(piece);
    this.count++;
    // Millions of tiny strings would take many times the memory of their text.
    if (this.pieces.length > 2 * RECENT_PIECES) this.settled.push(this.pieces.splice(0, RECENT_PIECES).join(''));
    this.length += piece.length;
    this.gap = raw.at(-1) === trimmed.at(-1) ? Gap.none : Gap.space;
  }

  part(gap: number): void {
    if (gap > this.gap) this.gap = gap;
  }

  /** Where a tag that opens now stands in the text. */
  get offset(): number {
    return this.length + Number(this.gap === Gap.line);
  }

  mark(): TextMark {
    return { count: this.count, length: this.length, gap: this.gap };
  }

  /** What was added after the mark, if that is at most `limit` characters. */
  since(mark: TextMark, limit: number): string | undefined {
    const added = this.count - mark.count;
    if (this.length - mark.length > limit || added > limit) return undefined;
    return this.pieces
      .slice(this.pieces.length - added)
      .join('')
      .replaceAll(JOINT, '')
      .trim();
  }

  isSplitSince(mark: TextMark): boolean {
    return this.count - mark.count > 1;
  }

  /** Takes back what `since` gave. */
  rewind(mark: TextMark): void {
    this.pieces.splice(this.pieces.length - (this.count - mark.count));
    this.count = mark.count;
    this.length = mark.length;
    this.gap = mark.gap;
  }

  /** The text in sections of bounded size, cut between lines or words where there are any. */
  *sections(): Generator<string> {
    const text = [...this.settled.splice(0), ...this.pieces.splice(0)].join('');
    for (let start = 0; start < text.length; ) {
      const section = text.slice(start, start + SECTION_CHARS);
      const cuts = section.length < SECTION_CHARS ? [] : [section.lastIndexOf('\n'), section.lastIndexOf(' ')];
      const length = cuts.find((cut) => cut > SECTION_CHARS / 2) ?? section.length;
      yield section.slice(0, length);
      start += length;
    }
  }
}
