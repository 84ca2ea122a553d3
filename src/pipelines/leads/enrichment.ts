import { nextCall, type Row } from '../../base/reply.js';
import { type JobContext, type JobResult, MAX_JOB_ROWS } from '../../jobs/kind.js';
import { type Business, businessOf, type Lead, leadRow } from '../../leads/lead.js';
import type { Project } from '../../leads/project.js';
import type { PipelineServices } from '../services.js';
import type { CrawlArguments } from './contact-finder.js';
import { ContactFinder, hasFailed, siteNotes, siteToRead, withContacts } from './contact-finder.js';
import { mapInSteps } from './steps.js';

const MAX_SITES = 5000;

interface Enrichment extends CrawlArguments {
  project: string;
  retryFailed: boolean;
  reread: boolean;
  after?: number;
}

interface Selection {
  targets: { id: number; website: string }[];
  /** Leads that wait for a further call. */
  left: number;
  suppressed: number;
  notes: string[];
}

export async function enrichProject(args: Enrichment, job: JobContext, services: PipelineServices): Promise<JobResult> {
  const projects = await services.projects();
  const selection = await job.step('targets', async () => selectTargets(await projects.open(args.project), args));
  const { targets, left } = selection;
  const finder = new ContactFinder(await services.crawler(), args, job);
  const results = await mapInSteps(job, 'sites', targets, async ({ website }) => (await finder.find(website)) ?? null);
  const read = new Map(
    targets.flatMap(({ id, website }, index) => {
      const contacts = results[index];
      return contacts ? [[id, { website, contacts }] as const] : [];
    }),
  );
  // The project may have been deleted and made anew, in which case the ID is another lead's.
  const contactsOf = (lead: Lead): Business | undefined => {
    const entry = read.get(lead.id);
    return entry?.website === businessOf(lead).website ? entry?.contacts : undefined;
  };

  const { parts, summary } = await job.makeRows('leads', async () => {
    await projects.updateFound(args.project, [...read.keys()], (lead) =>
      withContacts(lead.found ?? {}, contactsOf(lead)),
    );
    const rows: Row[] = [];
    for await (const batch of (await projects.open(args.project)).leads(args.after)) {
      for (const lead of batch) if (contactsOf(lead)) rows.push(leadRow(lead));
    }
    return { rows, summary: { shown: rows.length, withEmail: rows.filter((row) => row.emails).length } };
  });
  const found = [...read.values()].map(({ contacts }) => contacts);
  const suppressed = selection.suppressed + read.size - summary.shown;
  return {
    parts,
    funnel: {
      found: summary.shown + suppressed,
      duplicates: 0,
      known: 0,
      suppressed,
      withWebsite: summary.shown,
      withEmail: summary.withEmail,
    },
    notes: [...selection.notes, ...siteNotes(found, args.project)],
    onlyErrors: found.length > 0 && found.every((contacts) => hasFailed(contacts) || contacts.siteStatus === 'invalid'),
    next: left
      ? nextCall('enrich_leads', { ...args, after: targets.at(-1)?.id })
      : nextCall('export_results', { project: args.project }),
  };
}

async function selectTargets(project: Project, { retryFailed, reread, after }: Enrichment): Promise<Selection> {
  const targets: Selection['targets'] = [];
  const sites = new Set<string>();
  const skipped = { withoutSite: 0, alreadyRead: 0, left: 0 };
  const isDue = (business: Business): boolean => reread || (retryFailed ? hasFailed(business) : !business.siteStatus);
  for await (const batch of project.leads(after)) {
    for (const lead of batch) {
      const business = businessOf(lead);
      const { website } = business;
      if (!website) skipped.withoutSite++;
      else if (!isDue(business)) skipped.alreadyRead++;
      else if (skipped.left || targets.length === MAX_JOB_ROWS || sites.add(siteToRead(website)).size > MAX_SITES) {
        skipped.left++;
      } else targets.push({ id: lead.id, website });
    }
  }
  const { withoutSite, alreadyRead, left } = skipped;
  const why = retryFailed ? 'whose site has not failed' : 'whose site was read before (see retryFailed and reread)';
  const notes = [
    ...project.notes,
    withoutSite > 0 && `Skipped leads without a website: ${withoutSite}.`,
    alreadyRead > 0 && `Skipped leads ${why}: ${alreadyRead}.`,
    left > 0 && `One call reads at most 5,000 sites for 20,000 leads. Leads left for the next call: ${left}.`,
  ].filter((note) => note !== false);
  return { targets, left, suppressed: project.withheld, notes };
}
