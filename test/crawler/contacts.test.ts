import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readHtml } from './read-html.js';

describe('phones', () => {
  it.each([
    ['<a href="tel:+1-512-555-0131;ext=2">Call</a>', 'acme.example', ['+15125550131']],
    ['<html lang="en-US"><a href="tel:5125550131">Call</a>', 'acme.com', ['+15125550131']],
    ['<a href="tel:030%2023125042">Call</a>', 'acme.de', ['+493023125042']],
    ['<p>Austin, TX 78701 (512) 555-0131 9 am to 5 pm</p>', 'acme.com', ['+15125550131']],
    ['<p>Call 512.555.0131 or 1-800-555-0199</p>', 'acme.com', ['+15125550131', '+18005550199']],
    ['<p>Tel.: 030 / 23 12 50 42, Fax: 030 / 23 12 50 43</p>', 'acme.de', ['+493023125042']],
    ['<p>Fax 030 23125043 Tel 030 23125042</p>', 'acme.de', ['+493023125042']],
    ['<p>Tel./Fax: 030 23125042</p>', 'acme.de', ['+493023125042']],
    ['<dl><dt>Telefon</dt><dd>0049 (0)30 23125042</dd></dl>', 'acme.com', ['+493023125042']],
    ['<p>+44 (0) 20 7946 0958 / +44 20 7946 0959</p>', 'acme.com', ['+442079460958', '+442079460959']],
    ['<p>Fairfax, VA (703) 472-0134</p>', 'acme.com', ['+17034720134']],
    ['<p>Call to order: (512) 472-0134</p>', 'acme.com', ['+15124720134']],
    ['<p>Acme Plumbing Company (512) 472-0134</p>', 'acme.com', ['+15124720134']],
    ['<p>Private Dining Reservations (512) 472-0134</p>', 'acme.com', ['+15124720134']],
    ['<i class="fas fa-fax"></i><p>+357 24 111333</p><p>+357 24 111222</p>', 'acme.com', ['+35724111222']],
    [
      '<i class="fa fa-print"></i> (512) 472-0135<p>(512) 472-0136 fax<br>(512) 472-0134 phone</p>',
      'acme.com',
      ['+15124720134'],
    ],
    ['<p>Boise, ID (208) 472-0134</p><p>Lic #12345 (208) 472-0135</p>', 'acme.com', ['+12084720134', '+12084720135']],
    [
      'Fax: <a href="tel:+15124720135">512-472-0135</a> <a href="tel:+15124720134">Call</a>',
      'acme.com',
      ['+15124720134'],
    ],
    ['<html lang="en-US"><p>1 High St, London SW1A 1AA</p><p>020 7946 0123</p>', 'acme.com', ['+442079460123']],
    ['<p>Our office in Austin, TX 78701: (512) 472-0134</p>', 'acme.co.uk', ['+15124720134']],
    ['<p>020 7946 0958</p>', 'acme.co.uk', ['+442079460958']],
    ['<html lang="fr"><p>01.99.00.12.34</p>', 'acme.com', ['+33199001234']],
    ['<html lang="de-AT"><p>Telefon 01 5550123</p>', 'acme.io', ['+4315550123']],
    ['<i class="fa fa-phone"></i><p>912 34 56 70</p>', 'acme.es', ['+34912345670']],
    ['<p>Teléfono: 912 34 56 70</p>', 'acme.es', ['+34912345670']],
    ['<p>Tel. 02 3661 8300</p>', 'acme.it', ['+390236618300']],
    ['<span itemprop="telephone">030 23125042</span>', 'acme.de', ['+493023125042']],
    [
      '<html lang="en-US"><script type="application/ld+json">{"telephone":"020 7946 0958","address":{"addressCountry":"GB"}}</script>',
      'acme.com',
      ['+442079460958'],
    ],
  ])('are read from %s on %s', async (html, host, phones) => {
    expect((await readHtml(html, { url: `https://${host}/` })).phones).toEqual(phones);
  });

  it.each([
    'Call on 01.02.2024 or 2024-02-01, from 08.00 - 18.00',
    'Posted 05.11.2019 10:30, open 0800-1700, 2019-2024',
    'Only 1.299.000,00 € or $2,125,550,131',
    'IBAN DE89 3704 0044 0532 0130 00, ISBN 0-306-40615-2, USt-ID 030 23125042',
    'Order no. 512-555-0131, SKU A512-555-0131',
    'Telefon 23125042',
    'Hotline: 030 23125042 (Fax)',
  ])('are not read from "%s"', async (text) => {
    expect((await readHtml(`<p>${text}</p>`, { url: 'https://acme.de/' })).phones).toEqual([]);
  });

  it('take the country that the caller knows', async () => {
    expect((await readHtml('<p>Phone 020 7946 0958</p>', { country: 'GB' })).phones).toEqual(['+442079460958']);
    expect((await readHtml('<html lang=en-US>0113 496 0123', { country: 'GB' })).phones).toEqual(['+441134960123']);
    expect((await readHtml('<p>Phone 020 7946 0958</p>')).phones).toEqual([]);
  });
});

const links = (...hrefs: string[]) => hrefs.map((href) => `<a href="${href}"></a>`).join('');

describe('social links', () => {
  it('are profiles, never share buttons, posts or the links that a template came with', async () => {
    const { socials } = await readHtml(
      links(
        'https://www.facebook.com/sharer/sharer.php?u=x',
        'https://www.facebook.com/sharer.php?u=x',
        'https://www.facebook.com/wix',
        'https://de-de.facebook.com/acmedental/?ref=hl',
        'https://twitter.com/intent/tweet?text=x',
        'https://twitter.com/share',
        'https://twitter.com/someone/status/1',
        'https://www.linkedin.com/shareArticle?url=x',
        'https://www.linkedin.com/in/ann-lee',
        'https://uk.linkedin.com/company/acme-ltd/about/',
        'https://www.instagram.com/p/Cx1/',
        'https://instagram.com/designer',
        '//instagram.com/acme.dental/',
        'https://www.youtube.com/watch?v=1',
        'https://www.youtube.com/@acme/videos',
        'https://pinterest.com/pin/create/button/',
        'https://notfacebook.com/acme',
      ),
    );
    expect(socials).toEqual({
      facebook: 'https://www.facebook.com/acmedental',
      linkedin: 'https://www.linkedin.com/company/acme-ltd',
      instagram: 'https://www.instagram.com/acme.dental',
      youtube: 'https://www.youtube.com/@acme',
    });
  });
});

describe('the tech stack', () => {
  it('is what a page loads, not what it mentions', async () => {
    const html = `<meta name="generator" content="WordPress 6.4"><p>We left Shopify and cdn.shopify.com.</p>
      <link href="/wp-content/plugins/woocommerce/a.css"><script src="https://www.googletagmanager.com/gtag/js?id=G-1"></script>`;
    expect((await readHtml(html, { detectTechStack: true })).techStack).toEqual([
      'WordPress',
      'WooCommerce',
      'Google Analytics',
    ]);
    expect((await readHtml(html)).techStack).toEqual([]);
  });
});

describe('the pages that are read', () => {
  it.each([
    'Contact us',
    'Kontakt',
    'Nous contacter',
    'Contáctenos',
    'Contatti',
    'Contactos',
    'Impressum',
    'Mentions légales',
    'Über uns',
    'Chi siamo',
    'Over ons',
    'O nas',
  ])('include one labelled "%s"', async (label) => {
    const site = await readHtml({
      '/': `<a href="/shop">Shop</a><a href="/p7"><b>${label}</b></a>`,
      '/p7': 'info@acme.example',
    });
    expect(site.asked).toEqual(['/', '/p7']);
    expect(site.emails).toEqual([{ address: 'info@acme.example', page: 'https://acme.example/p7' }]);
  });

  const menu = links(
    '/privacy',
    '/about',
    '/imprint',
    '/contact',
    '/blog/how-to-contact-your-local-senator',
    '/contact.pdf',
    'https://else.example/contact',
  );
  const empty = { '/': menu, '/contact': menu, '/imprint': menu, '/about': menu, '/privacy': menu };

  it('go from the likeliest to the least, up to the limit, and stay on the site', async () => {
    expect((await readHtml(empty, { maxPages: 20 })).asked).toEqual([
      '/',
      '/contact',
      '/imprint',
      '/about',
      '/privacy',
    ]);
    expect((await readHtml(empty, { maxPages: 2 })).asked).toEqual(['/', '/contact']);
  });

  it('end once the site has given its own address, a phone and its head', async () => {
    const site = await readHtml({ ...empty, '/contact': 'info@acme.example, +1 512 555 0131<p>Owner: Ann Lee' });
    expect(site).toMatchObject({ asked: ['/', '/contact'], contactPage: 'https://acme.example/contact' });
  });

  it('include a menu that a script loads, whose links are relative to the page', async () => {
    const pages = {
      '/': '<script>fetch("parts/header.html").then(show)</script>',
      '/parts/header.html': '<a href="write.html">Contact</a>',
      '/write.html': 'info@acme.example +1 512 555 0131',
    };
    expect(await readHtml(pages)).toMatchObject({ addresses: ['info@acme.example'], asked: Object.keys(pages) });
  });

  it.each([
    ['en', '/contact'],
    ['en', '/contact.html'],
    ['de', '/kontakt'],
  ])('include the usual contact page when the menu is out of reach: in %s, %s', async (language, path) => {
    const pages = { '/': `<html lang=${language}><script>fetch("header.html")</script>`, [path]: 'info@acme.example' };
    expect(await readHtml(pages)).toMatchObject({ status: 'found', contactPage: `https://acme.example${path}` });
  });

  it("start at a branch's own page, whose address comes first", async () => {
    const pages = { '/dallas': `dallas@acme.example ${links('/contact')}`, '/contact': 'info@acme.example' };
    const site = await readHtml(pages, { url: 'https://acme.example/dallas' });
    expect(site.addresses).toEqual(['dallas@acme.example', 'info@acme.example']);
  });

  it('include the home page when the given one is gone, and the page behind a frame or refresh', async () => {
    const pages = {
      '/': '<meta http-equiv="refresh" content="0; URL=/de/">',
      '/de/': '<frame src="main.html">',
      '/de/main.html': 'info@acme.example',
    };
    expect((await readHtml(pages, { url: 'https://acme.example/old' })).addresses).toEqual(['info@acme.example']);
  });

  it("are only the business's own on a shared host", async () => {
    const pages = { '/view/acme': links('/contact', '/view/acme/contact'), '/view/acme/contact': 'acme@gmail.com' };
    expect((await readHtml(pages, { url: 'https://sites.google.com/view/acme' })).asked).toEqual(Object.keys(pages));
  });
});

describe('any page at all', () => {
  const pieces = fc.constantFrom(
    ...`< > </ <a <span </span> </a> <script> </script> <meta <!-- --> " ' = href= mailto: tel: javascript: data-cfemail= data-email=
      hidden onclick= @ [at] . acme.de info % %ff &#0; &#xd800; \\ \\u + ( ) 0 512 555 - // facebook.com/ /contact <base document.write
      fromCharCode( type=application/ld+json "telephone": "email": \ud800 İ __proto__ lang= <html`.split(/\s+/),
    ' ',
  );

  it('gives well-formed contacts and never an error', async () => {
    const property = fc.asyncProperty(fc.array(pieces, { maxLength: 120, size: 'max' }), async (parts) => {
      const { addresses, phones } = await readHtml(parts.join(''), { detectTechStack: true });
      for (const address of addresses) expect(address).toMatch(/^[^\s@<>"]+@[a-z\d.-]+$/);
      for (const phone of phones) expect(phone).toMatch(/^\+\d{7,17}$/);
    });
    await fc.assert(property, { seed: 21, numRuns: 1500 });
  });

  it('gives well-formed people, descriptions and issues from any jumble of their words', async () => {
    const words = fc.constantFrom(
      ...`<p> <h2> </h2> <br> <b> <footer> <blockquote> <title> </title> Ann Lee Bob Ray DE van B. Dr. DDS Owner Inhaber: CEO of the our by and
        founded Site Vertreten durch Impressum Hébergeur Aufsichtsbehörde , . : - & ( ) " “ © 2001 ann@acme.example İ ß \ud800 \u0301 \x1f`.split(
        /\s+/,
      ),
      '<meta name=description content="',
      '<script type=application/ld+json>{"founder":[null,7,{"name":"Ann Lee","jobTitle":{},"author":[null]}]}</script>',
    );
    const property = fc.asyncProperty(fc.array(words, { maxLength: 80, size: 'max' }), async (parts) => {
      const { people = [], contactName, about = '', addresses } = await readHtml(parts.join(' '));
      expect(people.length).toBeLessThanOrEqual(5);
      expect([undefined, people[0]?.name]).toContain(contactName);
      for (const { name, email } of people) {
        expect(name).toMatch(/^[\p{L}.]+(?: [\p{L}.]+)+$/u);
        expect([undefined, ...addresses]).toContain(email);
      }
      expect(about.length).toBeLessThanOrEqual(200);
    });
    await fc.assert(property, { seed: 15, numRuns: 600 });
  });

  it.each(['<p>Ann Lee<p>Owner', '<p>Xa Yb, CEO', 'Dr. ', 'Site by ', '<h2>Reviews</h2>', '© 2001-', 'Ann Lee and '])(
    'still gives its address after 20,000 of %s',
    async (piece) => {
      const { addresses } = await readHtml(`${piece.repeat(20_000)}<footer>info@acme.example</footer>`, {
        maxPages: 1,
      });
      expect(addresses).toEqual(['info@acme.example']);
    },
  );

  // Quadratic work on any of these would take far longer than the test may.
  it.each(['<div>', '<span hidden>', '<b>a', '<a href=/contact>x', 'a@', 'a.', '1 ', '[at]', '"\\'])(
    'is read to its end after 200,000 of %s, while other work goes on',
    async (piece) => {
      let turns = 0;
      const ticker = setInterval(() => turns++);
      const { addresses } = await readHtml(`${piece.repeat(200_000)}<p> info@acme.example</p>`, { maxPages: 1 });
      clearInterval(ticker);
      expect(addresses).toEqual(['info@acme.example']);
      expect(turns).toBeGreaterThan(0);
    },
  );
});
