import { describe, expect, it, onTestFinished } from 'vitest';
import { MailChecker } from '../../src/crawler/mail-check.js';
import { REFUSING_DNS } from '../support/dead-ends.js';
import { serveDns } from '../support/dns.js';

async function checkerWith(zones) {
  const dns = await serveDns(zones);
  onTestFinished(dns.close);
  const checker = new MailChecker(dns.address);
  return { dns, checkAll: (emails) => Promise.all(emails.map((email) => checker.check(email))) };
}

describe('the mail check', () => {
  it.each([
    ['mx', 'ok'],
    ['a', 'ok'],
    ['aaaa', 'ok'],
    ['null-mx', 'no-mail-server'],
    ['empty', 'no-mail-server'],
    ['missing', 'no-mail-server'],
    ['failing', 'unchecked'],
  ])('says of a domain that is %s: %s', async (zone, expected) => {
    const { checkAll } = await checkerWith({ 'acme.example': zone });
    expect(await checkAll(['ann@acme.example'])).toEqual([expected]);
  });

  it('asks once for each domain, in any case or script', async () => {
    const { dns, checkAll } = await checkerWith({});
    await checkAll(['ann@acme.example', 'bob@ACME.example', 'eva@müller.example']);
    await checkAll(['cy@acme.example']);
    expect(dns.questions.toSorted()).toEqual(['MX acme.example', 'MX xn--mller-kva.example']);
  });

  it('does not believe a resolver that denies every name', async () => {
    const { checkAll } = await checkerWith({ '*': 'missing' });
    expect(await checkAll(['ann@acme.example', 'bob@oak.example'])).toEqual(['unchecked', 'unchecked']);
  });

  it('believes a denial once the resolver has known any other name', async () => {
    const { checkAll } = await checkerWith({ '*': 'missing', 'oak.example': 'a' });
    expect(await checkAll(['ann@acme.example', 'bob@oak.example'])).toEqual(['no-mail-server', 'ok']);
  });

  it('leaves addresses unchecked when the resolver refuses', async () => {
    expect(await new MailChecker(REFUSING_DNS).check('ann@acme.example')).toBe('unchecked');
  });

  it('stops asking a resolver that never answers, but not for one silent domain', async () => {
    const emails = Array.from({ length: 500 }, (_, index) => `info@firm${index}.example`);
    const [dead, working] = [await checkerWith({ '*': 'silent' }), await checkerWith({ 'firm0.example': 'silent' })];
    const [none, first] = await Promise.all([dead.checkAll(emails), working.checkAll([emails[0]])]);
    expect(new Set(none)).toEqual(new Set(['unchecked']));
    expect(new Set(dead.dns.questions).size).toBeLessThan(100);
    expect([...first, ...(await working.checkAll([emails[1]]))]).toEqual(['unchecked', 'ok']);
  });
});
