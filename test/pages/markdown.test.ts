import { describe, expect, it } from 'vitest';
import { readDocument } from '../../src/crawler/markdown/document.js';
import { list, table } from './pricing-page.js';

const read = (text: string, url = 'https://acme.example/guide/start') =>
  readDocument({ url, contentType: 'text/html', text });
const markdownOf = async (html: string, url?: string) => (await read(html, url)).markdown;
const prose = (topic: string) =>
  `<p>${`${topic} takes patience, a plan, and more time than anyone expects at first. `.repeat(5)}</p>`;
const links = (count: number, name: string) =>
  list(...Array.from({ length: count }, (_, at) => `<a href="/${at}">${name} ${at}</a>`));
const framed = (main: string, head = '') => `<html><head><title>Growing beans | Acme</title>${head}</head><body>
  <div id="cookie-banner"><p>We use cookies to make this site work, and to count visits.</p><button>Accept</button></div>
  <nav>${links(8, 'Section')}</nav>${main}
  <footer><p>Acme Ltd, 1 High Street</p><p><a href="tel:+441130000000">0113 000 0000</a></p>${links(5, 'Legal')}</footer></body></html>`;

describe('markup', () => {
  it.each([
    ['<h2>A <b>bold</b> title</h2><p>One<br>two <em>three </em>four</p>', '## A bold title\n\nOne\ntwo *three* four'],
    [
      '<ol start="3"><li>a<ul><li>b</li><li></li><li>c</li></ul></li><li><p>d</p><p>e</p></li></ol>',
      '3. a\n   - b\n   - c\n4. d\n\n   e',
    ],
    ['<p>x</p><blockquote><p>a</p><p>b</p></blockquote><p>y</p>', 'x\n\n> a\n>\n> b\n\ny'],
    [
      '<pre><code class="language-js"><span class="comment">// a</span>\n  if (a &lt; b) "```"</code></pre>',
      '````js\n// a\n  if (a < b) "```"\n````',
    ],
    ['<pre><div class="line">a</div><div class="line">  b</div></pre>', '```\na\n  b\n```'],
    [
      '<p>$49<sup>99</sup>, 10<sup>-3</sup>, 500<sup><a href="#n">1</a></sup>, H<sub>2</sub>O</p>',
      '$49⁹⁹, 10⁻³, 500¹, H₂O',
    ],
    ['<p><sup>$</sup>49<span class="cents">99</span> on the 1<sup>st</sup></p>', '$49 99 on the 1st'],
    ['<p>Run <code>a_b *c*</code> or <code>`x`</code></p>', 'Run `a_b *c*` or `` `x` ``'],
    [table(['Name', 'Use'], ['a|b', '<p>x</p><p>y</p>']), '| Name | Use |\n| --- | --- |\n| a\\|b | x y |'],
    [
      '<table><tr><th colspan="2">A<th>B<tr><td rowspan="2">1<td>2<td>3<tr><td>4<td>5</table>',
      '| A |  | B |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |',
    ],
    ['<table><tr><td><h2>Laid out</h2><p>in a table</p></td></tr></table>', '## Laid out\n\nin a table'],
    [
      '<p>See <a href="../a (1)?x=1&amp;y=2">this</a>, <a href="javascript:go()">that</a></p>',
      'See [this](https://acme.example/a%20%281%29?x=1&y=2), that',
    ],
    [
      '<base href="https://cdn.example/v2/"><p>A <img alt="chart" src="c.png"><img src="d.gif"></p>',
      'A ![chart](https://cdn.example/v2/c.png)',
    ],
    ['<a href="/p"><p>New</p><h3>Card</h3></a>', 'New\n\n### [Card](https://acme.example/p)'],
    [
      '<p># 2 * 3 [x](y) &lt;script&gt; snake_case</p><p>1. no list</p>',
      '\\# 2 \\* 3 \\[x\\](y) \\<script> snake_case\n\n1\\. no list',
    ],
    [
      '<!-- <script> --><p title="<script>">Shown <span hidden>not</span>here</p><script>"<p>no"</script><svg><title>no</title></svg>',
      'Shown here',
    ],
  ])('%s', async (html, markdown) => expect(await markdownOf(html)).toBe(markdown));
});

it('keeps an article with its headline, lead, lists, tables and code, and nothing around it', async () => {
  const { title, markdown } = await read(
    framed(`<header><h1>Growing beans</h1><p>${'A lead that stands apart from the body. '.repeat(3)}</p></header>
      <div class="post tag-social has-sidebar">${prose('Sowing')}${list('Dig', 'Sow')}
      <p>Read also: <a href="/peas">Ten things that nobody tells you about peas</a></p>
      <div class="share-buttons">Share this post</div>${table(['Month', 'Job'], ['May', 'Sow'])}${prose('Watering')}
      <section id="related-work"><h2>Related work</h2>${prose('Reading')}</section><pre>water --daily</pre>
      <p>Subscribe to our newsletter!</p></div>
      <aside>${prose('Advertising')}</aside><div id="comments">${prose('Commenting').repeat(6)}</div>`),
  );
  expect(title).toBe('Growing beans | Acme');
  expect(markdown).toMatch(
    /^# Growing beans\n\nA lead.*Sowing.*- Dig.*\| May \| Sow \|.*## Related work.*water --daily\n```\n\n\[0113[^\n]*$/s,
  );
  expect(markdown).not.toMatch(/cookies|Section|Read also|Share this|Subscribe|Advertising|Commenting|High Street/);
});

it('drops the byline, the author box and what follows "Related posts", though no class names them', async () => {
  const article = (after: string) =>
    markdownOf(
      framed(`<article><h1>Growing beans</h1><div class="a">By Staff, 3 May</div><div class="b">${list('Beans', 'Canes')}</div>
      <div class="c">${prose('Sowing').repeat(3)}<p>Related posts</p>${prose('Picking').repeat(5)}</div>${after}</article>`),
    );
  const teasers = await article(`<div class="d"><h3>Related posts</h3>${prose('Composting').repeat(4)}</div>`);
  expect(teasers).toMatch(/^# Growing beans\n\n- Beans.*Sowing.*Picking[^#]*$/s);
  expect(teasers).not.toContain('Composting');
  expect(await article(`<div class="e">${prose('Writing')}</div>`)).not.toContain('Writing');
  expect(await article(`<div class="e">${prose('Drying').repeat(2)}</div>`)).toContain('Drying');
});

it.each(['https://acme.example/', 'https://acme.example/leeds'])(
  'keeps every section of a home page at %s',
  async (url) => {
    const markdown = await markdownOf(
      framed(`<header class="hero-banner"><h1>Teeth you can trust</h1><p>Open six days a week</p></header>
      <section><h2>Services</h2><div><h3>Whitening</h3><p>In one visit</p></div><div><h3>Implants</h3><p>From £900</p></div></section>
      <section><h2>About us</h2>${prose('Dentistry')}</section>
      <section class="menu"><h2>Café</h2>${list('Tea £2', 'Cake £3')}</section>
      <section class="cta"><h2>Book today</h2><a href="/book">Book</a></section>`),
      url,
    );
    expect(markdown).toMatch(
      /# Teeth you can trust.*Whitening.*From £900.*Dentistry.*Tea £2.*Book today.*High Street.*0113/s,
    );
    expect(markdown).not.toMatch(/cookies|Section|Legal/);
  },
);

it.each([1, 5])('keeps the links of a directory under %i paragraphs', async (paragraphs) => {
  const markdown = await markdownOf(
    framed(
      `<h1>Members</h1><main><div>${prose('Joining').repeat(paragraphs)}</div><div class="results">${links(160, 'Member firm')}</div></main>`,
    ),
  );
  expect(markdown.match(/^- \[Member firm \d+\]\(https:\/\/acme\.example\/\d+\)$/gm)).toHaveLength(160);
});

it('keeps the whole of a reference page whose last sections have little prose', async () => {
  const markdown = await markdownOf(
    framed(`<main><h1>Client</h1><section><h2>Overview</h2>${prose('Connecting').repeat(4)}</section>
      <section><h2>Options</h2>${table(['Name', 'Default'], ['retries', '3'])}</section>
      <section><h2>Example</h2><div role="tabpanel" hidden><pre>connect()</pre></div></section>
      <section><h2>Errors</h2>${list('Timeout', 'Refused')}</section></main>`),
  );
  expect(markdown).toMatch(/^# Client.*## Overview.*\| retries \| 3 \|.*connect\(\).*- Refused\n\n\[0113[^\n]*$/s);
});

it.each([
  [
    '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="/a.js"></script>',
    true,
  ],
  ['<p>Loading…</p><script src="/a.js"></script>', true],
  ['<h1>Closed until May</h1><script src="/analytics.js"></script>', undefined],
  ['<body></body>', undefined],
])('tells whether scripts draw %s', async (html, scriptOnly) => expect((await read(html)).scriptOnly).toBe(scriptOnly));

it('reads through unclosed tags, and says when nesting made it stop', async () => {
  expect(await read(`${'<font>'.repeat(1500)}<p>Deep</p>`)).toMatchObject({ markdown: 'Deep', cutShort: false });
  expect(await read(`<p>Top</p>${'<div>'.repeat(100_000)}Deep`)).toMatchObject({ markdown: 'Top', cutShort: true });
});

describe('what only looks like clutter', () => {
  it.each(['cookies', 'our-cookies', 'advertising-services', 'google-ads', 'skip-hire', 'gdpr-advice'])(
    'keeps a section of the class %s',
    async (name) => {
      const section = `<section class="${name}"><h2>What we sell</h2><p>Cookies and more, from $3.</p></section>`;
      const advert = '<div class="advert"><a href="/x">Buy now</a></div>';
      const markdown = await markdownOf(
        framed(`<h1>Acme</h1><p>We open at nine, every day of the week.</p>${section}${advert}`),
      );
      expect(markdown).toContain('## What we sell\n\nCookies and more, from $3.');
      expect(markdown).not.toMatch(/We use cookies|Buy now/);
    },
  );

  it.each([
    '<footer><ul><li><span><a href="tel:+15125550100">Call 555-0100</a></span></li><li><a href="/t">Terms</a></li></ul></footer>',
    '<footer><nav><a href="/t">Terms</a><a href="tel:+15125550100">Call 555-0100</a></nav></footer>',
  ])('keeps the phone link of %s', async (footer) => {
    for (const main of ['<h1>Acme</h1><p>We fix pipes.</p>', `<article>${prose('Sowing').repeat(4)}</article>`]) {
      const markdown = await markdownOf(main + footer);
      expect(markdown).toContain('[Call 555-0100](tel:+15125550100)');
      expect(markdown).not.toContain('Terms');
    }
  });

  it.each([
    ['cookies', 'Our cookies use real butter. Order on our website: we accept cards.'],
    ['advertising', 'Sponsored posts and newsletter campaigns for local brands.'],
    ['gdpr-services', 'We review consent flows and third-party processors.'],
    ['popup-shop', 'Sign up for a stall.'],
  ])('keeps a section of the class %s whose words an overlay has too', async (name, text) => {
    const section = `<section class="${name}"><h2>What we sell</h2><p>${text}</p></section>`;
    const overlay = `<div class="gdpr"><h2>Your privacy</h2><p>Partners may store data.</p><a href="/ok">Allow all</a></div>`;
    const markdown = await markdownOf(
      framed(`<h1>Acme</h1>${prose('Baking')}${section}${overlay}`),
      'https://acme.example/',
    );
    expect(markdown).toContain(text);
    expect(markdown).not.toContain('Your privacy');
  });

  it('keeps the plans without an amount at both ends of a grid', async () => {
    const card = (name, price) => `<div><h3>${name}</h3><p>${price}</p></div>`;
    const grid = `<section>${card('Hobby', 'Free')}${card('Pro', '49 kr')}${card('Enterprise', 'Custom')}</section>`;
    const markdown = await markdownOf(`<article>${prose('Sowing').repeat(6)}</article>${grid}`);
    expect(markdown).toMatch(/### Hobby.*49 kr.*### Enterprise\n\nCustom/s);
  });

  it('keeps raised figures raised in code', async () => {
    expect(await markdownOf('<p><code>2<sup>8</sup></code></p><pre>2<sup>10</sup></pre>')).toBe(
      '`2⁸`\n\n```\n2¹⁰\n```',
    );
  });

  it('keeps a grid of plans after long prose', async () => {
    const card = (name, price) =>
      `<div><h3>${name}</h3><div>${price}</div><div>3 users</div><a href="/go">Choose</a></div>`;
    const grid = `<div><h2>Plans</h2><div>${card('Solo', '$9')}${card('Studio', '$29')}</div></div>`;
    const markdown = await markdownOf(framed(`<div class="content">${prose('Sowing').repeat(6)}</div>${grid}`));
    expect(markdown).toMatch(/## Plans\n\n### Solo\n\n\$9\n\n3 users.*### Studio\n\n\$29\n\n3 users/s);
  });
});

it("still finds Readability's own parser, which the package does not promise to keep", async () => {
  const { default: JSDOMParser } = await import('@mozilla/readability/JSDOMParser.js');
  expect(new JSDOMParser().parse('<html><body><p>here</p></body></html>').body.textContent).toBe('here');
});
