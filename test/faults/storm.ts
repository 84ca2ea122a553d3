import type { FakeRequest, Fault } from '../fake-apify/index.js';
import type { Cluster, Member } from './cluster.js';
import type { Journal } from './journal.js';
import { Random } from './random.js';
import type { Kill, Schedule } from './schedule.js';
import { lineOf, stepOf } from './steps.js';

const FAULTS: Fault[] = [
  { status: 429 },
  { status: 500 },
  { status: 503 },
  { status: 502, afterActing: true },
  { status: 504, actsLateMs: 3000 },
  { status: 504, actsLateMs: 12_000 },
  { drop: 'before' },
  { drop: 'after' },
  { drop: 'after' },
  { cut: true },
  { delayMs: 2000 },
  { delayMs: 7000 },
  { replyDelayMs: 2000 },
  { replyDelayMs: 12_000 },
];
/** These outlast the client's timeout: one is never answered, and one takes effect after its own retry. */
const STALLS: Fault[] = [{ hang: true, afterActing: true }, { delayMs: 24_000 }];

/** The faults and kills of one schedule, applied to the requests that the fake and the sites see. */
export class Storm {
  private readonly random: Random;
  private readonly seen = new Map<string, number>();
  private readonly beganAt: number;
  private readonly pending: Promise<unknown>[] = [];
  private readonly stopIntercepting: () => void;
  private isOver = false;

  constructor(
    private readonly schedule: Schedule,
    private readonly cluster: Cluster,
    private readonly journal: Journal,
  ) {
    this.random = new Random(`storm ${schedule.seed}`);
    this.beganAt = cluster.apify.clock.now();
    this.stopIntercepting = cluster.apify.intercept((request) => this.faultFor(request));
  }

  /** A site cannot tell who is asking, so a kill there stops every process. */
  async onSiteRequest(line: string): Promise<void> {
    this.journal.note(line);
    const kill = this.killAt(line);
    if (kill) await Promise.all(this.cluster.members.map((member) => this.stop(member, kill, line)));
  }

  /** Ends the faults, once every delayed request has taken effect. Kills go on only where no visit follows. */
  async calm(): Promise<void> {
    this.isOver = true;
    await Promise.all(this.pending);
    await this.cluster.settled();
    this.journal.note('calm');
  }

  async close(): Promise<void> {
    this.stopIntercepting();
    await Promise.all(this.pending);
  }

  private faultFor(request: FakeRequest): Fault | undefined {
    const line = lineOf(request);
    const member = this.cluster.members.find(({ token }) => token === request.token);
    const fault = this.isOver ? undefined : this.failureOf(line);
    this.journal.note(`${member?.name ?? 'gone'} ${line.replace(/\/key-value-stores\/\w+/, '')}`, fault, request);
    const lateMs = fault?.delayMs ?? fault?.actsLateMs;
    if (lateMs) this.pending.push(this.cluster.apify.clock.sleep(lateMs + 100));
    const kill = member && this.killAt(line);
    if (!member || !kill) return fault;
    const stop = () => {
      const gone = this.stop(member, kill, line);
      // A process that is asked to stop may first need this request answered.
      return kill.signal === 'SIGKILL' ? gone : undefined;
    };
    if (kill.when === 'before') return { before: stop, drop: 'before' };
    if (kill.when === 'after') return { after: stop };
    return { after: () => void this.pending.push(this.cluster.apify.clock.sleep(kill.delayMs).then(stop)) };
  }

  private failureOf(line: string): Fault | undefined {
    const { faultRate, paidFaultRate, storageDelayMs, storageOutage } = this.schedule;
    const { random } = this;
    const elapsed = this.cluster.apify.clock.now() - this.beganAt;
    const step = stepOf(line);
    const isStorage = /^claim |key-value-stores|request-queues/.test(line);
    if (isStorage && storageOutage && elapsed >= storageOutage.from && elapsed < storageOutage.to) {
      return { status: 503 };
    }
    if ((step === 'start run' || step === 'charge fee') && random.chance(paidFaultRate)) {
      return random.pick([...FAULTS, { hang: true, afterActing: true }]);
    }
    if (random.chance(faultRate)) return random.pick(isStorage && random.chance(0.05) ? STALLS : FAULTS);
    return isStorage && storageDelayMs ? { delayMs: random.between(0, storageDelayMs) } : undefined;
  }

  private killAt(line: string): Kill | undefined {
    if (this.isOver && this.schedule.visits.length) return undefined;
    const steps = [stepOf(line), 'any'];
    for (const step of steps) this.seen.set(step, (this.seen.get(step) ?? 0) + 1);
    return this.schedule.kills.find(({ step, nth }) => steps.includes(step) && this.seen.get(step) === nth);
  }

  private stop(member: Member, kill: Kill, line: string): Promise<unknown> {
    if (member.isStopped) return Promise.resolve();
    this.journal.kills.push({ step: stepOf(line), when: kill.when, signal: kill.signal });
    this.journal.note(`${member.name} ${kill.signal} ${kill.when}: ${line}`);
    return this.cluster.stop(member, kill.signal);
  }
}
