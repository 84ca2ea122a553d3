import { parsed } from '../view/host.js';
import type { ImportReport } from './import.js';
import { projectUrl } from './server.js';
import { visit } from './token.js';

export interface Remembered<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): void;
}

/** A value that outlives a reload. A browser may forbid storage, and then the page works on without it. */
export function remembered<Value>(where: 'sessionStorage' | 'localStorage', name: string): Remembered<Value> {
  const key = `leadline ${name.toLowerCase()}`;
  const attempt = <Result>(use: (storage: Storage) => Result): Result | undefined => {
    try {
      return use(window[where]);
    } catch {
      return undefined;
    }
  };
  return {
    get: () => (attempt((storage) => parsed(storage.getItem(key))) ?? undefined) as Value | undefined,
    set: (value) => attempt((storage) => storage.setItem(key, JSON.stringify(value ?? null))),
  };
}

/** What the landing page did to a project, for that project's page to show. */
interface PageArrival {
  imports?: ImportReport[];
  jobId?: string;
}

const arrival = remembered<PageArrival>('sessionStorage', 'arrival');

export function visitProject(project: string, news: PageArrival = {}): void {
  arrival.set(news);
  visit(projectUrl(project));
}

export function takeArrival(): PageArrival {
  const news = arrival.get() ?? {};
  arrival.set(undefined);
  return news;
}
