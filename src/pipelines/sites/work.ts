import { compact } from '../../base/json.js';
import type { Row } from '../../base/reply.js';
import { formatUsd } from '../../base/usd.js';
import { noContacts, type SiteContacts } from '../../crawler/contacts/contacts.js';
import { notASite, unread } from '../../crawler/contacts/site-reader.js';
import type { Crawler } from '../../crawler/crawler.js';
import type { FinishedRun, JobContext, JobResult, RowPart } from '../../jobs/kind.js';
import { CONTACT_ACTOR, contactRun } from './actor-run.js';
import { type Batch, type ReadItem, readInBatches, reviseBatches, rowsByItem } from './batches.js';
import { readActorContacts } from './fallback.js';
import { countOf, notesOnUnread } from './notes.js';
import type { ContactRequest } from './request.js';
import { readingKeyOf, type Target, targetsOf } from './targets.js';

const BATCH_SIZE = 100;
const SITES_AT_ONCE = 100;
const MAX_INPUT_CHARS = 2048;

/** Stored with each batch. */
interface Mark {
  status: SiteContacts['status'] | 'duplicate';
  reason?: string;
  /** Where the Actor would start, for a site that it may be sent. */
  actorUrl?: string;
}

interface Fallback {
  run?: FinishedRun;
  notes: string[];
  contactsFor(item: ReadItem<Mark>): SiteContacts | undefined;
}

export async function findContacts(
  job: JobContext,
  entries: string[],
  request: ContactRequest,
  crawler: Crawler,
): Promise<JobResult> {
  const targets = targetsOf(entries);
  const batches = await readInBatches<Target, Mark>(job, targets, {
    size: BATCH_SIZE,
    concurrency: SITES_AT_ONCE,
    noun: 'sites',
    async read(target) {
      const input = target.input.slice(0, MAX_INPUT_CHARS);
      if (target.repeats !== undefined)
        return { rows: [{ input, status: 'duplicate' }], mark: { status: 'duplicate' } };
      const contacts = await readTarget(target, request, crawler, job.cancelled);
      const { status, reason, website = target.address?.url, fallbackCouldHelp } = contacts;
      return {
        rows: [rowOf(input, contacts)],
        mark: { status, reason, actorUrl: fallbackCouldHelp ? website : undefined },
      };
    },
  });
  const items = batches.flatMap((batch) => batch.items);
  const fallback = await runFallback(job, items, request);
  const outcomes = items.map((item) => ({ index: item.index, ...(fallback.contactsFor(item) ?? item.mark) }));
  const onlyErrors = !outcomes.some(({ status }) => status === 'found' || status === 'none');
  if (onlyErrors && request.engine === 'actor' && fallback.run?.error) return { parts: [] };
  return {
    parts: await finalRows(job, batches, targets, fallback),
    onlyErrors,
    notes: [
      ...fallback.notes,
      ...notesOnUnread(outcomes.flatMap(({ index, status, reason }) => (reason ? [{ index, status, reason }] : []))),
    ],
  };
}

async function readTarget(
  { address }: Target,
  { engine, maxPagesPerDomain: maxPages, includeGenericEmails, detectTechStack }: ContactRequest,
  crawler: Crawler,
  signal: AbortSignal,
): Promise<SiteContacts> {
  if (!address) return noContacts('invalid', { reason: "it names no business's site" });
  if (engine !== 'actor')
    return crawler.readContacts(address, { maxPages, includeGenericEmails, detectTechStack, signal });
  const refusal = notASite(new URL(address.url));
  if (refusal) return refusal;
  const forbidden = await crawler.forbids(address, signal);
  if (forbidden) return unread(forbidden);
  return noContacts('unreachable', { reason: 'the Actor returned nothing for it', fallbackCouldHelp: true });
}

function rowOf(
  input: unknown,
  { status, website, emails, phones, socials, contactPage, techStack }: SiteContacts,
): Row {
  const addresses = emails.map(({ address }) => address);
  return compact({ input, status, website, emails: addresses, phones, socials, contactPage, techStack });
}

async function runFallback(job: JobContext, items: ReadItem<Mark>[], request: ContactRequest): Promise<Fallback> {
  const urls = [...new Set(items.flatMap(({ mark }) => mark.actorUrl ?? []))];
  const without = (...notes: string[]): Fallback => ({ notes, contactsFor: () => undefined });
  if (!urls.length) return without();
  const sites = countOf(urls.length, request.engine === 'actor' ? 'site' : 'blocked or script-only site');
  if (request.engine === 'builtin' || !job.hasToken) {
    return without(`With an Apify token, engine "auto" would retry ${sites} through a paid Actor.`);
  }
  const hasScriptOnlySite = items.some(({ mark }) => mark.actorUrl && !mark.reason);
  job.report({ message: `Reading ${sites} through ${CONTACT_ACTOR.id}` });
  const run = await job.run('contacts', contactRun(urls, request, hasScriptOnlySite));
  if (!run.datasetId) return { ...without(), run };
  const contacts = await readActorContacts(job, run, request);
  const answered = urls.filter((url) => contacts.has(readingKeyOf(url))).length;
  const notes = [`${sites} went to ${CONTACT_ACTOR.id}, which read ${answered} and cost ${formatUsd(run.costUsd)}.`];
  if (request.detectTechStack) notes.push('The Actor does not detect a tech stack.');
  return {
    run,
    notes,
    contactsFor: ({ mark }) => (mark.actorUrl ? contacts.get(readingKeyOf(mark.actorUrl)) : undefined),
  };
}

/** Puts in what the Actor found, and gives each duplicate the contacts of its first entry. */
async function finalRows(
  job: JobContext,
  batches: Batch<Mark>[],
  targets: Target[],
  { contactsFor }: Fallback,
): Promise<RowPart[]> {
  const withFallback = (item: ReadItem<Mark>, row: Row = {}): Row => {
    const contacts = contactsFor(item);
    if (!contacts || (contacts.status === 'none' && row.status === 'found')) return row;
    const socials = { ...(row.socials as object), ...contacts.socials };
    return compact({ ...rowOf(row.input, { ...contacts, socials }), techStack: row.techStack });
  };
  const repeated = new Set(targets.map(({ repeats }) => repeats));
  const firstRows = new Map<number | undefined, Row>();
  for (const batch of batches.filter(({ items }) => items.some(({ index }) => repeated.has(index)))) {
    for (const [item, [row]] of await rowsByItem(job, batch)) {
      if (repeated.has(item.index)) firstRows.set(item.index, withFallback(item, row));
    }
  }
  return reviseBatches(job, batches, {
    touches: (item) => item.mark.status === 'duplicate' || contactsFor(item) !== undefined,
    revise: (item, [row]) => [{ ...firstRows.get(targets[item.index]?.repeats), ...withFallback(item, row) }],
  });
}
