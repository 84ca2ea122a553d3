import { cpus, loadavg } from 'node:os';
import { madeUpPlaces, startFakeOverture } from '../test/places/fake-overture/index.js';
import buildServer from '../test/support/build.js';
import { serveDns } from '../test/support/dns.js';
import { startServer } from '../test/support/server.js';
import { siteFarm } from '../test/support/sites.js';
import { cpuMs, memoryMb, printTable } from './measure.js';

const FILLER = `<p>${'Some words about our work. '.repeat(20)}</p>`.repeat(20);
const SAMPLE_ONE_BY_ONE = 5;

/** Each site answers three requests: robots.txt, its home page and its contact page. */
async function crawl(count: number, delayMs: number, { oneByOne = false } = {}) {
  const server = await startServer({ env: { LEADLINE_ALLOW_PRIVATE_HOSTS: '1' }, query: { replyKb: 100 } });
  const sites = siteFarm();
  const domains: string[] = [];
  for (let number = 0; number < count; number++) {
    const routes = {
      '/': `<a href="/contact">Contact</a>${FILLER}`,
      '/contact': `info@site-${number}.example${FILLER}`,
    };
    domains.push((await sites.serve(routes, { delayMs })).url);
  }
  const [startedAt, cpuBefore] = [performance.now(), cpuMs(server.pid)];
  for (const list of oneByOne ? domains.map((domain) => [domain]) : [domains]) {
    const { items } = await server.callAll('website_contacts', { domains: list });
    if (items.filter((row) => row.status === 'found').length !== list.length) throw new Error('A site was not read');
  }
  const seconds = (performance.now() - startedAt) / 1000;
  const result = { seconds, cpuSeconds: (cpuMs(server.pid) - cpuBefore) / 1000, peakMb: memoryMb(server.pid, 'VmHWM') };
  await server.close();
  await sites.close();
  return result;
}

/** The largest lead search, into a project. A third of the places have no address, so 30,000 are examined. */
async function findMostLeads() {
  const placeAt = (index: number) => ({
    latitude: 30.2 + (index % 200) * 0.0008,
    longitude: -97.83 + Math.floor(index / 200) * 0.0008,
    websites: [`https://www.practice${index}.example/`],
    socials: [`https://www.facebook.com/practice${index}`],
    ...(index % 3 === 0 && { emails: [] }),
  });
  const [overture, dns] = await Promise.all([startFakeOverture(madeUpPlaces(32_000, placeAt)), serveDns()]);
  const server = await startServer({ env: { ...overture.env, LEADLINE_DNS_SERVER: dns.address } });
  const search = { searchQueries: ['dentists'], locations: ['Austin, TX'], onlyWithEmail: true, readSites: false };
  const cpuBefore = cpuMs(server.pid);
  let reply = await server.call('find_leads', { ...search, targetLeads: 20_000, project: 'most' });
  while (reply.status === 'running') reply = await server.call('get_results', { jobId: reply.jobId });
  const row = [
    reply.total,
    ((cpuMs(server.pid) - cpuBefore) / 1000).toFixed(1),
    Math.round(memoryMb(server.pid, 'VmHWM')),
  ];
  await Promise.all([server.close(), overture.close(), dns.close()]);
  return row;
}

buildServer();
const secondsEach = (await crawl(SAMPLE_ONE_BY_ONE, 300, { oneByOne: true })).seconds / SAMPLE_ONE_BY_ONE;
const rows = [];
for (const count of [300, 5000]) {
  const { seconds, cpuSeconds, peakMb } = await crawl(count, 300);
  rows.push([
    count,
    ...[seconds, (count * secondsEach) / seconds, cpuSeconds].map((value) => value.toFixed(1)),
    Math.round(peakMb),
  ]);
}
console.log(`Node ${process.versions.node}, ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
console.log(`One by one: ${secondsEach.toFixed(2)} s a site\n`);
printTable(['Sites', 'Seconds', 'Times faster than one by one', 'CPU seconds', 'Peak MB'], rows);
console.log();
printTable(['Leads in one search, sites not read', 'CPU seconds', 'Peak MB'], [await findMostLeads()]);
