import { lookup, NODATA, NOTFOUND, Resolver } from 'node:dns/promises';
import pLimit from 'p-limit';
import { once } from '../base/once.js';
import { within } from '../base/time.js';

const AT_ONCE = 64;
const DEADLINE_MS = 2500;
const RESEND_MS = 800;
const DOUBT_MS = 300;
const KNOWN_MAIL_DOMAIN = 'gmail.com';

export type EmailCheck = 'ok' | 'no-mail-server' | 'unchecked';

/** `denied` is the resolver's word that there is no record, which counts only if it knows some other name. */
type DomainAnswer = EmailCheck | 'denied';

/** Whether the domains of addresses take mail, by RFC 5321 section 5.1 and RFC 7505. Make one for each job. */
export class MailChecker {
  private readonly slots = pLimit(AT_ONCE);
  private readonly answers = new Map<string, Promise<DomainAnswer>>();
  private readonly pending = new Set<Promise<DomainAnswer>>();
  private readonly resolver: () => Promise<Resolver>;
  private hasSeenRecord = false;
  private isSilent = false;

  /** `dnsServer` is HOST:PORT, in place of the system's resolver. */
  constructor(dnsServer?: string) {
    this.resolver = once(() => resolverAt(dnsServer));
  }

  /** It never rejects. Ask for many addresses at once: each domain is looked up only once. */
  async check(email: string): Promise<EmailCheck> {
    const answer = await this.answerFor(email.slice(email.lastIndexOf('@') + 1).toLowerCase());
    if (answer !== 'denied') return answer;
    if (!this.hasSeenRecord) await Promise.all([this.testResolver(), ...this.pending]);
    return this.hasSeenRecord ? 'no-mail-server' : 'unchecked';
  }

  private answerFor(domain: string): Promise<DomainAnswer> {
    const known = this.answers.get(domain);
    if (known) return known;
    const answer = this.slots(() => this.askUnlessSilent(domain));
    this.answers.set(domain, answer);
    this.pending.add(answer);
    answer.then(() => this.pending.delete(answer));
    return answer;
  }

  private async askUnlessSilent(domain: string): Promise<DomainAnswer> {
    if (this.isSilent && !this.hasSeenRecord) return 'unchecked';
    const asked = this.ask(domain);
    const early = await within(asked, DOUBT_MS);
    if (early || this.hasSeenRecord) return asked;
    // The slot is held until the test is over, so that a machine without DNS waits out one deadline in all.
    await this.testResolver();
    return asked;
  }

  private readonly testResolver = once(async (): Promise<void> => {
    this.isSilent = (await this.ask(KNOWN_MAIL_DOMAIN)) === 'unchecked';
  });

  private async ask(domain: string): Promise<DomainAnswer> {
    const asked = this.resolver().then((resolver) => mailRecordsOf(domain, resolver));
    const answer = await within(asked, DEADLINE_MS).catch(() => undefined);
    this.hasSeenRecord ||= answer === 'ok' || answer === 'no-mail-server';
    return answer ?? 'unchecked';
  }
}

async function resolverAt(server: string | undefined): Promise<Resolver> {
  const resolver = new Resolver({ timeout: RESEND_MS, tries: 2 });
  if (!server) return resolver;
  const { hostname, port } = new URL(`dns://${server}`);
  const { address, family } = await lookup(hostname.replace(/^\[|\]$/g, ''), { verbatim: false });
  resolver.setServers([`${family === 6 ? `[${address}]` : address}:${port || 53}`]);
  return resolver;
}

async function mailRecordsOf(domain: string, resolver: Resolver): Promise<DomainAnswer> {
  try {
    const servers = await resolver.resolveMx(domain).catch(noRecords);
    // The null MX names the root, which arrives as an empty name.
    if (servers.length) return servers.some(({ exchange }) => exchange) ? 'ok' : 'no-mail-server';
    if ((await resolver.resolve4(domain).catch(noRecords)).length) return 'ok';
    return (await resolver.resolve6(domain).catch(noRecords)).length ? 'ok' : 'denied';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === NOTFOUND ? 'denied' : 'unchecked';
  }
}

function noRecords(error: NodeJS.ErrnoException): [] {
  if (error.code !== NODATA) throw error;
  return [];
}
