import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loadFormat1 } from '../fixtures/format-1/load.js';
import { startServer } from '../support/server.js';

const names = (rows) => rows.map(({ name }) => name).sort();

describe.each(['sqlite', 'apify'] as const)(
  'data that format 1 wrote to %s, opened by two processes at once',
  (kind) => {
    let old;
    let servers;
    beforeAll(async () => {
      old = await loadFormat1(kind, { speed: 10 });
      const options = { ...old.options, query: { wait: 240 } };
      servers = await Promise.all([startServer(options), startServer(options)]);
    });
    afterAll(async () => {
      await Promise.all(servers.map((server) => server.close()));
      await old.apify.close();
    });

    it('has every lead of every project', async () => {
      const reading = Object.entries(old.shown.projects).map(async ([project, leads], index) => {
        expect(names((await servers[index % 2].callAll('list_leads', { project })).items)).toEqual(names(leads));
      });
      await Promise.all(reading);
    });

    it("has the finished jobs' rows, and the day's spend", async () => {
      const scrape = await servers[0].callAll('get_results', { jobId: old.jobs.scrape });
      expect(scrape.items).toEqual(old.shown.scrape);
      const leads = await servers[1].callAll('get_results', { jobId: old.jobs.leads });
      expect(names(leads.items)).toEqual(names(old.shown.leads));
      expect(leads.cost.dayUsd).toBeGreaterThanOrEqual(old.apify.spentUsd);
    });

    it('has the saved searches and the do-not-contact list', async () => {
      const { searches } = await servers[0].call('get_project', { project: 'dentists' });
      expect(names(searches)).toEqual(['news', 'weekly']);
      await servers[0].call('import_leads', {
        project: 'new',
        text: 'Name,Email\nA,stop@never.example\nB,b@b.example',
      });
      expect(names((await servers[1].call('list_leads', { project: 'new' })).items)).toEqual(['B']);
    });

    it('finishes the running job without buying again', async () => {
      old.heldRun.release();
      const reply = await servers[0].callAll('get_results', { jobId: old.jobs.running });
      expect([reply.status, reply.total]).toEqual(['done', 6]);
      expect(old.apify.runs).toHaveLength(3);
      const { total } = await servers[1].call('list_leads', { project: 'Dentists' });
      expect(total).toBe(old.shown.projects.Dentists.length + 6);
    });
  },
);
