import type { ImportReport } from './import.js';
import { remembered } from './remembered.js';
import { projectUrl } from './server.js';
import { visit } from './token.js';

/** What the landing page did to a project, for that project's page to show. */
export interface Arrival {
  imports?: ImportReport[];
  jobId?: string;
}

const arrival = remembered<Arrival>('sessionStorage', 'arrival');

export function visitProject(project: string, news: Arrival = {}): void {
  arrival.set(news);
  visit(projectUrl(project));
}

export function takeArrival(): Arrival {
  const news = arrival.get() ?? {};
  arrival.set(undefined);
  return news;
}
