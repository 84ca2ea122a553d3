import type { JobContext } from '../../jobs/kind.js';
import type { DoNotContact } from '../../leads/do-not-contact.js';
import type { Business } from '../../leads/lead.js';
import type { PipelineServices } from '../services.js';
import type { CrawlArguments } from './contact-finder.js';
import { ContactFinder, withContacts } from './contact-finder.js';

export interface LeadSearch extends CrawlArguments {
  project?: string;
  onlyWithEmail: boolean;
  onlyWithWebsite?: boolean;
}

export interface Candidate {
  business: Business;
  /** The stage of the funnel at which it left. Absent for a lead. */
  dropped?: 'known' | 'suppressed' | 'filteredOut';
}

/** Decides which found businesses are leads, and finds the contacts of those alone. Its answers belong in steps. */
export class Vetting {
  private constructor(
    private readonly search: LeadSearch,
    private readonly finder: ContactFinder,
    private readonly doNotContact: DoNotContact,
    private readonly isKnown: (business: Business) => boolean,
  ) {}

  static async start(search: LeadSearch, job: JobContext, services: PipelineServices): Promise<Vetting> {
    const [projects, crawler] = await Promise.all([services.projects(), services.crawler()]);
    const doNotContact = await projects.doNotContact();
    const isKnown = search.project ? await projects.knows(search.project) : () => false;
    return new Vetting(search, new ContactFinder(crawler, search, job), doNotContact, isKnown);
  }

  /** By what is known of it so far. */
  screen(business: Business): Candidate {
    if (!this.doNotContact.screenBusiness(business)) return { business, dropped: 'suppressed' };
    return this.isKnown(business) ? { business, dropped: 'known' } : { business };
  }

  async examine(found: Business): Promise<Candidate> {
    let candidate = this.screen(found);
    if (!candidate.dropped && found.website) {
      candidate = this.screen(withContacts(found, await this.finder.find(found.website)));
    }
    const { business, dropped } = candidate;
    const { onlyWithEmail, onlyWithWebsite } = this.search;
    const lacks = (onlyWithEmail && !business.emails) || (onlyWithWebsite && !business.website);
    return !dropped && lacks ? { business, dropped: 'filteredOut' } : candidate;
  }
}
