import { expect, it } from 'vitest';
import { openLists } from './lists.js';
import { fixture } from './read.js';

/** Puts a file on a new do-not-contact list. */
async function suppressed(content: Buffer | string, args = {}) {
  const lists = openLists();
  const reply = await lists.import('', content, { suppress: true, ...args });
  const list = await lists.projects.doNotContact();
  const blocks = (contact: string) =>
    list.blocks(
      contact.includes('@') ? { emails: [contact] } : contact[0] === '+' ? { phone: contact } : { website: contact },
    );
  return { reply, blocks };
}

it.each([
  ['google-phones.csv', ['+15125550142', '+15125550143', '+15125550144', '+15125550145']],
  ['german.csv', ['+494012345678', '+491715550142', 'ana@oak.example']],
  ['apollo.csv', ['+442079460958']],
  ['trunk-zero.csv', ['+442079460960']],
  ['invisible.csv', ['+15125550142', '+15125550143', 'ana@oak.example', 'elm.example']],
  ['links.xlsx', ['oak.example', 'info@elm.example']],
  ['merged.xlsx', ['+13105550129', '+13105550130']],
])('blocks every contact in %s', async (file, contacts) => {
  const { blocks } = await suppressed(fixture(file));
  expect(contacts.filter((contact) => !blocks(contact))).toEqual([]);
});

it('blocks contacts that a lead would not be given, but no number or link that is something else', async () => {
  const { blocks } = await suppressed(
    `Company,Website,Owner Email,Zweitanschluss,Notes,Country,Phone,Customer No,First Page Seen
Oak,oak.example oak-two.example,boss@pine.example,5125550150,also (512) 555-0151 or x@yew.example,Germany,020 7946 0958,5125550152,https://ourown.example/a`,
  );
  const listed = [
    'oak-two.example',
    'boss@pine.example',
    'x@yew.example',
    '+15125550150',
    '+15125550151',
    '+442079460958',
  ];
  expect(listed.filter((contact) => !blocks(contact))).toEqual([]);
  expect(['+15125550152', 'ourown.example'].filter(blocks)).toEqual([]);
});

it('blocks an international number that was written without its plus', async () => {
  const { blocks } = await suppressed("EMAIL;SMS;LEID\nana@oak.example;'33612555010;5125550152");
  expect(['+33612555010', '+15125550152'].map(blocks)).toEqual([true, false]);
});

it('lists no row whose opt-out flag is off, unless the flag is mapped away', async () => {
  const { reply, blocks } = await suppressed(fixture('mautic-dnc.csv'));
  expect(reply).toMatchObject({ added: 1, skipped: [{ row: 3, reason: 'its opt-out flag is off' }] });
  expect(['ana@oak.example', 'bo@elm.example'].map(blocks)).toEqual([true, false]);
  expect((await suppressed(fixture('mautic-dnc.csv'), { mapping: { doNotEmail: 'extra' } })).reply.added).toBe(2);
});

it('lists a row that has opted out of anything', async () => {
  const { reply } = await suppressed('Email,HasOptedOutOfEmail,Do Not Call\na@oak.example,false,true\nb@oak.example,,');
  expect(reply.added).toBe(2);
});

it('counts the rows that a filter hides', async () => {
  const { reply } = await suppressed(fixture('filtered.xlsx'));
  expect(reply.notes).toContainEqual(expect.stringContaining('2 rows hidden by a filter'));
});

it('says so when rows that have opted out go into a project', async () => {
  const { notes } = await openLists().import('p', fixture('mautic-dnc.csv'));
  expect(notes).toEqual([expect.stringMatching(/marks 1 row as opted out.*"suppress"/)]);
});
