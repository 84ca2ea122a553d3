import { each, list, type PricingPage, site, table } from './pricing-page.js';

const card = (name: string, price: string, more = list('Email support', 'Backups')) =>
  `<div class="card"><h3>${name}</h3><p>${price}</p>${more}</div>`;
const row = (...cards: string[]) => `<div class="row">${cards.join('')}</div>`;
const page = (main: string, ...plans: string[]) => ({ html: site('Pricing', `<h1>Pricing</h1>${main}`), plans });
const TWO = row(card('Solo', '$9/month'), card('Studio', '$29/month'));
const TWO_PLANS = ['Solo|9 USD month', 'Studio|29 USD month'];
const EXTRAS = [
  ['Storage pack', '$5/month'],
  ['Priority queue', '$15/month'],
];

export const LOOKALIKE_PAGES: Record<string, PricingPage> = {
  'tabs that are named after plans': page(`<div><div>Free</div><div>Pro</div></div>${TWO}`, ...TWO_PLANS),
  'tabs and nothing else': page('<ul role="tablist"><li>Free</li><li>Pro</li></ul><p>Pick one to see more.</p>'),
  'zeros that a script fills in': page(row(card('Starter', '0.00 € / month'), card('Pro', '0.00 € / month'))),
  'a free plan beside a zero that a script fills in': page(row(card('Free', '$0'), card('Pro', '$0.00/month'))),
  'a free plan beside one on request': page(
    row(card('Community', '$0'), card('Enterprise', 'Contact us')),
    'Community|0 USD',
    'Enterprise|',
  ),
  'rates of use': page(row(card('Storage', '$3 per GB'), card('Pro traffic', '$0.10 / 1,000 requests per month'))),
  'a rate of use below a price': page(
    row(card('Solo', '$0.05 per email</p><p>$9/month'), card('Studio', '$29/month</p><p>$3 per extra GB')),
    ...TWO_PLANS,
  ),
  'a price for each site': page(
    row(card('Solo', '$9 per site / month'), card('Studio', '$29 per site / month')),
    ...TWO_PLANS,
  ),
  'a lone plan above a table of add-ons': page(
    `${card('Acme Cloud', '$49/month')}${table(['Add-on', 'Price'], ...EXTRAS)}`,
    'Acme Cloud|49 USD month',
  ),
  'a lone plan above a list of other prices': page(
    `${card('Acme Cloud', '$49/month')}${table(['Item', 'Price'], ...EXTRAS)}`,
    'Acme Cloud|49 USD month',
  ),
  'a table under a heading for add-ons': page(`<h2>Add-on pricing</h2>${table(['Item', 'Price'], ...EXTRAS)}`),
  'a comparison whose rows have prices': page(
    table(
      ['', 'Basic', 'Pro'],
      ['Free Trials', '$0', '$0'],
      ['Team workshops', '$200', '$100'],
      ['Custom domain', '$5', 'Free'],
    ),
  ),
  'a comparison made of blocks': page(
    `${TWO}<section>${each(['Free Trials', 'Custom domain'], (label) => `<div><div>${label}</div><div>Free</div><div>Free</div></div>`)}</section>`,
    ...TWO_PLANS,
  ),
  'names in small print above prices in headings': page(
    row(
      ...[
        ['Hobbyist', 'Free'],
        ['Maker', '$20/mo'],
        ['Enterprise', 'Custom'],
      ].map(
        ([name, price]) =>
          `<div><p>${name}</p><h6>${price}</h6><p><b>Billed annually</b></p><a href="/go">Go</a></div>`,
      ),
    ),
    'Hobbyist|0',
    'Maker|20 USD month',
    'Enterprise|',
  ),
  'free forever, in two parts': page(
    row(card('Starter', '<b>free</b> <span>/ forever</span>'), card('Studio', '$29/month')),
    'Starter|0',
    'Studio|29 USD month',
  ),
  'a plan that is named again without the word plan': page(
    `${row(card('Solo Plan', '$9/month'), card('Family Plan', '$19/month'))}<h2>Again</h2>${row(card('Solo', '$9/month'), card('Family', '$19/month'))}`,
    'Solo Plan|9 USD month',
    'Family Plan|19 USD month',
  ),
  'a lone card below the row': page(
    `${TWO}<p>Or run it yourself.</p><section>${card('Self-hosted 💻', '$500/month')}</section>`,
    ...TWO_PLANS,
    'Self-hosted|500 USD month',
  ),
  'a card that only invites a talk': page(
    row(
      card('Solo', '$9/month'),
      card('Studio', '$29/month'),
      card('Agency', 'Made for you', '<a href="/c">Talk with our experts today</a>'),
    ),
    ...TWO_PLANS,
    'Agency|',
  ),
};
