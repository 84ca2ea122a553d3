import { fold } from '../../wording.js';
import type { Outline } from '../outline.js';
import { Layout, type Line } from './layout.js';
import type { NameSpan } from './names.js';
import type { OwnName } from './own-name.js';
import { areListed, isLongAgo, roleAfter, roleAround, roleBefore } from './statements.js';
import { Rank, type Role, TITLE_CUE } from './titles.js';

const MAX_CUES = 200;
const CHARS_PER_PRACTICE_WORD = 2000;
const PRACTICE =
  /\bdent(?:al|ist|air)|zahn|patient|pa[cz]ient|praxis|praktijk|cl[ií]ni[cq]|chiropr|orthodon|veterin|optom|\blaw\b|kanzlei|anw[aä]lt|avocat|avvocat|abogad|tandarts|\bCPA/gi;
const SAID_OF_PEOPLE = / (?:[a-z]{2,}(?:s|ed)|is|grew|ist|hat|est|a|es|heeft) /y;
const INTRODUCTION =
  /(?:name is|i['’]m|i am|name ist|ich bin|naam is|ik ben|m['’]appelle|je suis|me llamo|soy|mi chiamo) $/i;
const FIRST_PERSON = /^I(?:['’]m| am|ch bin) /;

/** One place where a page names a person with a role. */
export interface Mention {
  name: string;
  role: Role;
  /** The address on the person's own card. */
  email?: string;
}

/** The people in a section of a page's visible text, which starts at the offset `start`. */
export function mentionsIn(text: string, start: number, outline: Outline, ownName: OwnName): Mention[] {
  const cues: number[] = [];
  for (const { index } of text.matchAll(TITLE_CUE)) if (cues.push(start + index) === MAX_CUES) break;
  return cues.length ? new MentionReader(text, start, outline, ownName).read(cues) : [];
}

class MentionReader {
  private readonly layout: Layout;
  private lowerCaseWords?: Set<string>;
  private isPractice?: boolean;

  constructor(
    private readonly text: string,
    start: number,
    outline: Outline,
    private readonly ownName: OwnName,
  ) {
    this.layout = new Layout(text, start, outline);
  }

  read(cues: number[]): Mention[] {
    const { layout } = this;
    return layout.around(cues).flatMap((index) => {
      const line = layout.lines[index];
      return !line?.names.length || layout.isSignature(index) || layout.namesEmployer(index)
        ? []
        : this.inLine(line, index);
    });
  }

  private inLine(line: Line, index: number): Mention[] {
    const { text, names } = line;
    const { layout, ownName } = this;
    const mentions: Mention[] = [];
    const label = layout.labelAbove(index);
    let announced = label ? roleBefore(`${label} `, ownName) : undefined;
    let beside = layout.titlesBeside(index);
    let previous: NameSpan | undefined;
    for (const span of names) {
      const next = names.find(({ start, isEvident }) => isEvident && start > span.start);
      const before = text.slice(previous?.end ?? 0, span.start);
      const after = this.wordsAfter(span, next, index);
      if (!previous || !areListed(before)) {
        // In "Ann Lee, Owner, Bob Ray", the title is taken.
        const isTaken = previous && !/: ?$|[.|·•] /.test(before);
        announced = isTaken ? undefined : (roleBefore(before, ownName) ?? (before.length < 7 ? announced : undefined));
        if (previous) beside = [];
      }
      const following = next && /^[^:]{0,30}:|\(\S+ $/.test(after) ? undefined : roleAfter(after);
      const titles = [following, ...beside].filter((title) => title !== undefined);
      const held = titles.filter((title) => ownName.isHeldHere(title));
      const stated = [...held, announced, roleAround(before, after, ownName), this.impliedRole(span, line, index)];
      const roles = rankedRoles(
        stated.filter((role) => role !== undefined),
        after,
      );
      const isLabelled = announced !== undefined && (announced.isImplied || !before || /[:.] ?$/.test(before));
      const isName = span.isEvident || (roles[0] && this.isUnusualName(span, roles[0], line, isLabelled));
      if (!isName) continue;
      previous = span;
      if (held.length < titles.length && !announced) continue;
      for (const role of roles) mentions.push({ name: span.name, role, email: layout.emailOnCard(index) });
    }
    return mentions;
  }

  /** A greeting may end with the name, and the next line go on in the first person. */
  private wordsAfter({ end }: NameSpan, next: NameSpan | undefined, index: number): string {
    const [line, following] = this.layout.lines.slice(index, index + 2).map(({ text }) => text);
    const after = line?.slice(end, next?.start) ?? '';
    return after.length < 2 && !next && following && FIRST_PERSON.test(following) ? `. ${following}` : after;
  }

  private impliedRole({ profession, name, isEvident }: NameSpan, line: Line, index: number): Role | undefined {
    if (isEvident && this.layout.opensNotice(index))
      return { label: profession ?? '', rank: Rank.answerable, isImplied: true };
    if (!profession) return undefined;
    this.isPractice ??=
      this.ownName.text.search(PRACTICE) >= 0 ||
      (this.text.match(PRACTICE)?.length ?? 0) > this.text.length / CHARS_PER_PRACTICE_WORD;
    const surname = name.slice(name.lastIndexOf(' ') + 1);
    // A doctor who is named once in passing may be anybody's.
    const standsOut =
      line.isShort ||
      this.text.indexOf(surname) !== this.text.lastIndexOf(surname) ||
      this.ownName.text.includes(fold(surname));
    return this.isPractice && standsOut ? { label: profession, rank: Rank.practitioner, isImplied: true } : undefined;
  }

  /** Whether capitalised words without a common given name are a name all the same. */
  private isUnusualName({ name, start }: NameSpan, { label, rank }: Role, line: Line, isLabelled: boolean): boolean {
    const words = name.split(' ');
    this.lowerCaseWords ??= new Set(this.text.match(/(?<= )[a-zß-ž]{4,}(?=[ ,]|\.\s)/g));
    if (!label || words.some((word) => this.lowerCaseWords?.has(word.toLowerCase()))) return false;
    if (this.isSpokenOf(words[0] ?? '') || INTRODUCTION.test(line.text.slice(0, start))) return true;
    // Firms are called partners too.
    if (rank < Rank.answerable || /^partners?$/i.test(label) || (!isLabelled && this.ownName.starts(fold(name))))
      return false;
    return isLabelled || ((rank > Rank.partner || /director/i.test(label)) && line.isShort && start === 0);
  }

  /** As in "Firass has coached for ten years". */
  private isSpokenOf(given: string): boolean {
    for (let at = this.text.indexOf(given); at >= 0; at = this.text.indexOf(given, at + 1)) {
      SAID_OF_PEOPLE.lastIndex = at + given.length;
      if (/(?:^|\n|\. )$/.test(this.text.slice(Math.max(0, at - 2), at)) && SAID_OF_PEOPLE.test(this.text)) return true;
    }
    return false;
  }
}

/** Highest first. A degree adds nothing to a title, since an associate dentist is a doctor too. */
function rankedRoles(roles: Role[], after: string): Role[] {
  const hasTitle = roles.some(({ isImplied }) => !isImplied);
  return roles
    .filter(({ rank, isImplied }) => !(hasTitle && isImplied && rank === Rank.practitioner))
    .filter(({ rank }) => rank !== Rank.founder || !isLongAgo(after.slice(0, 20)))
    .map(({ label, rank, isImplied }) => ({ label, rank, isImplied }))
    .sort((a, b) => b.rank - a.rank);
}
