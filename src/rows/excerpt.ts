import type { Row } from '../base/reply.js';

/** The rows of a result from `offset` on: `limit` of them, or fewer once they pass `characters`. */
export interface Window {
  offset: number;
  limit: number;
  characters: number;
  pick?(row: Row): Row;
}

/** Keeps a window's rows as text, in whatever order they are offered, and never much more than its size. */
export class Excerpt {
  characters = 0;
  private readonly lines = new Map<number, string>();
  private last = 0;
  private end: number;

  constructor(private readonly window: Window) {
    this.end = window.offset + window.limit;
  }

  get isComplete(): boolean {
    return this.window.offset + this.lines.size >= this.end;
  }

  wants(place: number): boolean {
    return place >= this.window.offset && place < this.end;
  }

  offer(place: number, row: Row): void {
    if (!this.wants(place)) return;
    const { lines, window } = this;
    const line = JSON.stringify(window.pick?.(row) ?? row);
    lines.set(place, line);
    this.characters += line.length;
    this.last = Math.max(this.last, place);
    while (this.characters > window.characters) {
      this.end = this.last + 1;
      const without = this.characters - (lines.get(this.last)?.length ?? 0);
      if (without <= window.characters) break;
      lines.delete(this.last--);
      this.characters = without;
    }
  }

  /** The rows that are at these places, in this order. It is empty if one of them did not fit. */
  reordered(places: number[]): Excerpt {
    const excerpt = new Excerpt(this.window);
    if (!places.every((place) => this.lines.has(place))) return excerpt;
    for (const [to, from] of places.entries()) excerpt.lines.set(to, this.lines.get(from) ?? '');
    excerpt.characters = this.characters;
    return excerpt;
  }

  /** Whether it has all of that page, of a result with `total` rows. */
  holds(page: Window, total: number): boolean {
    const lines = this.linesOf(page);
    return lines.length >= Math.min(page.limit, total - page.offset) || lines.join('').length > page.characters;
  }

  rows(page: Window): Row[] {
    return this.linesOf(page).map((line) => JSON.parse(line));
  }

  private linesOf({ offset, limit, characters }: Window): string[] {
    const lines: string[] = [];
    for (let at = offset, room = characters; lines.length < limit && room >= 0; at++) {
      const line = this.lines.get(at);
      if (!line) break;
      lines.push(line);
      room -= line.length;
    }
    return lines;
  }
}
