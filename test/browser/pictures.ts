import { gzipSync } from 'node:zlib';
import { madeUpPlaces, startFakeOverture } from '../places/fake-overture/index.js';
import { serveDns } from '../support/dns.js';
import { startServer } from '../support/server.js';
import { launchChromium, openPage, press, seen } from './chromium.js';
import { practiceName } from './samples.js';

// Redraws docs/results.png and .actor/logo.png from the built server, and measures the widget.

const STREETS = ['Example Ave', 'Sample St', 'Specimen Rd'];

const places = madeUpPlaces(52, (index) => {
  const name = practiceName(index);
  const site = `${name.replaceAll(/ |Dentistry|dontics/g, '').toLowerCase()}.example`;
  return {
    name,
    category: name.endsWith('Orthodontics') ? 'orthodontics' : 'dental_clinic',
    street: `${120 + index * 37} ${STREETS[index % STREETS.length]}`,
    phones: [`+15125550${100 + index}`],
    websites: index % 8 === 7 ? [] : [`https://${site}/`],
    emails: index % 6 === 5 ? [] : [`${['hello', 'office', 'care'][index % 3]}@${site}`],
    ...(index % 20 === 19 && { status: 'permanently_closed' }),
  };
});

const [overture, dns, browser] = await Promise.all([startFakeOverture(places), serveDns(), launchChromium()]);
const server = await startServer({ env: { ...overture.env, LEADLINE_DNS_SERVER: dns.address } });
try {
  const { page } = await openPage(browser, { viewport: { width: 1080, height: 900 } });
  await page.goto(server.url);
  await page.getByLabel('What').fill('Dentists');
  await page.getByLabel('Where', { exact: true }).fill('Austin, TX');
  await page.getByLabel('How many').fill('40');
  await page.getByLabel('Only with an email').check();
  // The sites are made up, so there are none to read.
  await page.getByText('More options').click();
  await page.getByLabel('Read websites').uncheck();
  await page.getByText('More options').click();
  await press(page, 'Find leads');
  await seen(page, /^40 leads$/);
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  const [form, row] = await Promise.all(
    ['form', 'tbody tr:nth-child(6)'].map((part) => page.locator(part).boundingBox()),
  );
  const clip = { x: 0, y: form.y - 40, width: 1080, height: row.y + row.height - form.y + 40 };
  await page.screenshot({ path: 'docs/results.png', fullPage: true, clip });

  const logo = await page.locator('.masthead svg').evaluate((svg) => svg.outerHTML);
  const { page: blank } = await openPage(browser, { viewport: { width: 512, height: 512 } });
  await blank.setContent(`<body style="margin: 0">${logo}`);
  await blank.screenshot({ path: '.actor/logo.png', omitBackground: true });

  const [{ text }] = (await server.client.readResource({ uri: 'ui://leadline/results' })).contents;
  console.log(`The widget is ${Buffer.byteLength(text)} bytes, and ${gzipSync(text).length} with gzip.`);
} finally {
  await Promise.all([browser.close(), overture.close(), dns.close(), server.close()]);
}
