import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readPlans } from '../../src/crawler/pricing/plans.js';
import { CARD_PAGES } from './pricing-cards.js';
import { EDGE_PAGES } from './pricing-edges.js';
import { LOOKALIKE_PAGES } from './pricing-lookalikes.js';
import { short, site } from './pricing-page.js';
import { TABLE_PAGES } from './pricing-tables.js';
import { VARIED_PAGES } from './pricing-varied.js';

const read = (text: string) => readPlans({ url: 'https://acme.example/', contentType: 'text/html', text });

it.each(Object.entries({ ...CARD_PAGES, ...TABLE_PAGES, ...VARIED_PAGES, ...EDGE_PAGES, ...LOOKALIKE_PAGES }))(
  'reads %s',
  async (_name, page) => {
    const plans = await read(page.html);
    expect(plans.map(short)).toEqual(page.plans);
    for (const [name, features] of Object.entries(page.features ?? {})) {
      expect(plans.find(({ plan }) => plan === name).features).toEqual(features);
    }
  },
);

it('reads an amount as each locale writes it', async () => {
  const locales = fc.constantFrom(
    'en-US',
    'en-GB',
    'de-DE',
    'de-CH',
    'fr-FR',
    'es-ES',
    'it-IT',
    'nl-NL',
    'pt-BR',
    'pl-PL',
  );
  const property = fc.asyncProperty(
    locales,
    fc.constantFrom('EUR', 'GBP', 'CHF'),
    fc.integer({ min: 1, max: 9_999_999 }),
    fc.constantFrom('symbol', 'code'),
    async (locale, currency, cents, currencyDisplay) => {
      const style = { style: 'currency', currency, currencyDisplay, trailingZeroDisplay: 'stripIfInteger' } as const;
      const price = (cents / 100).toLocaleString(locale, style);
      const plans = await read(
        site('Pricing', `<div><h3>Pro</h3><p>Up to 10</p><p>${price} / month</p><p>100 users</p></div>`),
      );
      expect(plans).toMatchObject([{ plan: 'Pro', price: cents / 100, currency, period: 'month' }]);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 300 });
});
