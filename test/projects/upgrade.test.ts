import { readFileSync } from 'node:fs';
import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { leadRow } from '../../src/leads/lead.js';
import { migrateLists } from '../../src/leads/projects.js';
import { leadsIn, sharedStore } from '../leads/stores.js';

const dump = JSON.parse(readFileSync(new URL('../fixtures/format-1/sqlite.json', import.meta.url), 'utf8'));
const PROJECTS = ['crm', 'visits', 'accounts', 'profiles', 'Dentists'];

/** A store with the lists that format 1 wrote. `change` may alter the text of each record. */
async function oldLists(change = (text: string) => text) {
  const shared = sharedStore();
  const ofLists = (table) => Object.entries(table).filter(([key]) => /^(leads|lists)\./.test(key));
  for (const [key, text] of ofLists(dump.records)) await shared.store.put(key, JSON.parse(change(text)));
  for (const [key, text] of ofLists(dump.claims)) await shared.store.claim(key, JSON.parse(text));
  return shared;
}

const rowsIn = async (projects, name) => (await leadsIn(projects, name)).map(leadRow);
const allRows = (projects) => Promise.all(PROJECTS.map((name) => rowsIn(projects, name)));
const withoutIds = (lists) => lists.map((rows) => rows.map(({ id, ...row }) => row));

describe('lists of format 1', () => {
  it('are read again by the new rules, and keep their cells, searches and identity', async () => {
    const { store, start } = await oldLists();
    await migrateLists(store);
    const projects = start();
    const [crm, visits, accounts, profiles, dentists] = await allRows(projects);
    expect(crm[0]).toMatchObject({
      name: 'Müller Dental',
      city: 'Austin',
      status: 'contacted',
      extra: { Deal: '$12,500' },
    });
    expect([visits[0].website, accounts[0].phone, profiles[0].website]).toEqual([undefined, undefined, undefined]);
    expect(visits[0].extra['First Page Seen']).toBe('https://www.ourown.example/pricing');
    expect(dentists[0]).toMatchObject({ source: 'maps', street: '0 Main St', city: 'Austin', postalCode: '78701' });
    expect(dentists[0].website).toMatch(/firm0\.example:\d+\/$/);
    expect((await projects.open('dentists')).summary.searches).toHaveLength(2);
    expect((await projects.knows('dentists'))({ placeId: 'place-0' })).toBe(true);
    expect((await projects.knows('visits'))({ website: 'ourown.example' })).toBe(false);
  });

  it('unblock nobody, not even a lead that was withheld for a misread cell', async () => {
    const listSite = (text) => text.replace('"emails":["stop@never.example"]', '$&,"website":"ourown.example"');
    const projects = (await oldLists(listSite)).start();
    const list = await projects.doNotContact();
    expect([list.blocks({ emails: ['stop@never.example'] }), list.blocks({ phone: '512-200-0005' })]).toEqual([
      true,
      true,
    ]);
    expect(await rowsIn(projects, 'visits')).toEqual([]);
  });

  it('get one set of IDs from two processes at once', async () => {
    const { start } = await oldLists();
    const [one, other] = await Promise.all([allRows(start(() => tick())), allRows(start(() => tick()))]);
    expect(one).toEqual(other);
  });

  it('come out the same, with no old record left, wherever a process is killed', async () => {
    const whole = await oldLists();
    await migrateLists(whole.store);
    const expected = [withoutIds(await allRows(whole.start())), (await whole.keys('leads.')).length];
    for (let lastWrite = 0, died = true; died; lastWrite += 5) {
      const { store, start, keys } = await oldLists();
      let writes = 0;
      died = await new Promise((resolve) => {
        const dying = start((method) =>
          method !== 'get' && writes++ >= lastWrite ? new Promise(() => resolve(true)) : 0,
        );
        dying.list().then(() => resolve(false));
      });
      await migrateLists(store);
      expect([withoutIds(await allRows(start())), (await keys('leads.')).length]).toEqual(expected);
    }
  });
});
