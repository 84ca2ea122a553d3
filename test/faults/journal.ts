import type { FakeRequest, Fault, Json } from '../fake-apify/index.js';
import type { TestClock } from '../support/clock-control.js';
import type { Member } from './cluster.js';
import type { Call, Kill } from './schedule.js';
import type { Step } from './steps.js';

export interface Answer {
  member: Member;
  call: Call;
  at: number;
  /** Undefined where the user hung up at a moment when a reply with rows may already have been on its way. */
  reply?: Json;
}

/** All that was seen of one schedule from outside the processes. */
export class Journal {
  readonly answers: Answer[] = [];
  readonly kills: (Pick<Kill, 'when' | 'signal'> & { step: Step })[] = [];
  /** One entry for each request sent with `fresh`. */
  readonly freshCalls: { call: Call; at: number }[] = [];
  readonly lostReplies: string[] = [];
  readonly beganAt: number;
  faults = 0;
  private readonly events: { at: number; text: string; fault?: Fault; request?: FakeRequest }[] = [];

  constructor(private readonly clock: TestClock) {
    this.beganAt = clock.now();
  }

  get length(): number {
    return this.events.length;
  }

  note(text: string, fault?: Fault, request?: FakeRequest): void {
    if (fault) this.faults++;
    this.events.push({ at: this.clock.now(), text, fault, request });
  }

  answered(member: Member, call: Call, reply?: Json): void {
    this.answers.push({ member, call, reply, at: this.clock.now() });
    this.note(`${member.name} answers ${JSON.stringify({ ...reply, items: reply?.items?.length })}`);
  }

  toString(): string {
    const lines = this.events.map(({ at, text, fault, request }) => {
      const sent = request?.body.toString().slice(0, 600);
      const seconds = ((at - this.beganAt) / 1000).toFixed(2).padStart(7);
      return [seconds, text, request?.status, fault && JSON.stringify(fault), sent].filter(Boolean).join(' ');
    });
    return lines.join('\n');
  }
}
