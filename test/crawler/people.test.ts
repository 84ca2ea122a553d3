import { describe, expect, it } from 'vitest';
import { readHtml } from './read-html.js';

const TITLE = '<title>Oak Hill Plumbing | Austin</title>';
const read = (body: string, options = {}) => readHtml(TITLE + body, options);
const cards = (...people: string[][]) =>
  people.map((lines) => `<div>${lines.map((line) => `<p>${line}</p>`).join('')}</div>`).join('');
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe('the contact', () => {
  it.each([
    ['Owner: Ann Lee', 'Ann Lee', 'Owner'],
    ['Ann Lee, Owner', 'Ann Lee', 'Owner'],
    ['<b>ANN MCLEE</b><span>Founder & CEO</span>', 'Ann McLee', 'Founder & CEO'],
    ['Ann B. Lee – Master Plumber / Co-Owner', 'Ann B. Lee', 'Master Plumber / Co-Owner'],
    ["Hi, I'm Ann O'Lee, the owner of Oak Hill Plumbing.", "Ann O'Lee", 'Owner'],
    ['My name is Ann Lee. I am the founder of the company.', 'Ann Lee', 'Founder'],
    ['Oak Hill Plumbing was founded in 2015 by Ann Lee, who loves pipes.', 'Ann Lee', 'Founder'],
    ['In 2015, Ann Lee started Oak Hill Plumbing with one van.', 'Ann Lee', 'Founder'],
    ['Locally owned and operated by Bob and Ann Lee.', 'Ann Lee', 'Owner'],
    ['Every job is checked by our owner, Ann Lee.', 'Ann Lee', 'Owner'],
    ['Owner Ann Lee has twenty years of experience.', 'Ann Lee', 'Owner'],
    ['<h2>Meet the Owner</h2><p>Ann Lee grew up in Austin.</p>', 'Ann Lee', 'Owner'],
    ['<h3>Thandiwe Okonkwo</h3><p>Managing Director</p>', 'Thandiwe Okonkwo', 'Managing Director'],
    ['<h3>Ann Lee, DDS</h3><p>She welcomes new patients.</p>', 'Ann Lee', 'Dentist'],
    ['<h3>Dr. Ann Lee</h3><p>Dentist</p><h3>Dr. Bob Ray</h3><p>Associate Dentist</p>', 'Ann Lee', 'Dentist'],
    ['Attorney Ann Lee has tried over 100 cases.', 'Ann Lee', 'Attorney'],
    ['Oak Hill is a family business run by brothers Tom and Jack Miller.', 'Jack Miller', 'Head'],
    ['<h2>Hi, I’m Ann Lee</h2><p>I’m the owner of Oak Hill.</p>', 'Ann Lee', 'Owner'],
    ['Oak Hill Ltd. Directors: Ann Lee, Bob Ray', 'Ann Lee', 'Directors'],
    ['<p>Meet the Owner</p><h2>Hi, I’m <b>Ann Lee</b></h2>', 'Ann Lee', 'Owner'],
    ['<h3>Ann Lee</h3><p>Ann founded Oak Hill after ten years at sea.</p>', 'Ann Lee', 'Founder'],
    ['<h3>Ann Lee</h3><p>As founder and CEO, Ann leads every job.</p>', 'Ann Lee', 'Founder and CEO'],
    ['My name is Ann Lee and I own Oak Hill Plumbing.', 'Ann Lee', 'Owner'],
    ['Ann Lee is a certified gas fitter and owner of Oak Hill.', 'Ann Lee', 'Owner'],
    ['Founded in Waco, TX by Army veteran Ann Lee, Oak Hill serves Austin.', 'Ann Lee', 'Founder'],
    ['Oak Hill was founded by Bob Ray in 2001 and is now owned by Ann Lee.', 'Ann Lee', 'Owner'],
    ['<blockquote>We care. <cite>Ann Lee, Owner of Oak Hill</cite></blockquote>', 'Ann Lee', 'Owner'],
    ['<h2>Reviews</h2><h3>About us</h3><h4>Ann Lee</h4><p>Owner</p>', 'Ann Lee', 'Owner'],
    ['<h3>Anna "Ann" Baker</h3><p>(she/her)</p><p>The Owner 🔧</p>', 'Anna Baker', 'Owner'],
    ['<h3>Ann Lee</h3><p>Owner</p><h2>From a neighbour</h2><p>I highly recommend them.</p>', 'Ann Lee', 'Owner'],
    ['<p itemprop=founder itemscope><span itemprop=name>Ann Lee</span></p>', 'Ann Lee', 'Founder'],
    ['Seit 2010 führt Eva Kurz den Betrieb.', 'Eva Kurz', 'Head'],
    ['Friseursalon Eva (Inh. Eva Kurz)', 'Eva Kurz', 'Inh.'],
    ['Geschäftsführer: Elektromeister Klaus Berg', 'Klaus Berg', 'Geschäftsführer'],
    ['<p>Vertreten durch:<br>Özgür Yildiz</p>', 'Özgür Yildiz', 'Legal representative'],
    ['Propriétaire du site : DUPONT Claire', 'Claire Dupont', 'Propriétaire'],
    ['El titular de este sitio web es Juan Pérez Gómez, con NIF 123', 'Juan Pérez Gómez', 'Titular'],
    ['Bäckerei Sonne Inh. Jürgen Weiß', 'Jürgen Weiß', 'Inh.'],
    ['Amtsgericht Ulm HRB 123 Geschäftsführer: Dipl.-Ing. Uwe von Berg, Eva Kurz', 'Uwe von Berg', 'Geschäftsführer'],
    ['<p>Vertreten durch:<br>Eva Kurz (Geschäftsführerin)</p>', 'Eva Kurz', 'Geschäftsführerin'],
    ['<p>Vertreten durch die Geschäftsführerin Eva Kurz</p>', 'Eva Kurz', 'Geschäftsführerin'],
    ['<h3>Vertreten durch</h3><p>Eva Kurz</p>', 'Eva Kurz', 'Legal representative'],
    ['<h1>Impressum</h1><p>Eva Kurz<br>Hauptstraße 5<br>89073 Ulm</p>', 'Eva Kurz', undefined],
    ['Verantwortlich für den Inhalt nach § 18 Abs. 2 MStV:<br>Eva Kurz', 'Eva Kurz', 'Verantwortlich für den Inhalt'],
    ['Unser Betrieb wurde 2015 von Eva Kurz gegründet.', 'Eva Kurz', 'Founder'],
    ['Zahnarztpraxis Dr. med. dent. Eva Kurz', 'Eva Kurz', 'Doctor'],
    ['Gérante : Mme Claire DUPONT', 'Claire Dupont', 'Gérante'],
    ['La société est représentée par M. Jean-Luc Petit, en sa qualité de gérant.', 'Jean-Luc Petit', 'Gérant'],
    ['Directeur de la publication : Luc Petit', 'Luc Petit', 'Directeur de la publication'],
    ['<h2>Maître Claire Dupont</h2><p>Avocate au Barreau de Lyon</p>', 'Claire Dupont', 'Avocate'],
    ['Titular: María José García López', 'María José García López', 'Titular'],
    ['Forno Sole di Mario Rossi - P.IVA 01234567890', 'Mario Rossi', 'Owner'],
    ['Pieter van der Berg, eigenaar', 'Pieter van der Berg', 'Eigenaar'],
    ['Właściciel: Łukasz Żak', 'Łukasz Żak', 'Właściciel'],
    ['João da Silva | Sócio-gerente', 'João da Silva', 'Sócio-gerente'],
    [jsonLd({ '@type': 'Plumber', founder: { '@type': 'Person', name: 'Ann Lee' } }), 'Ann Lee', 'Founder'],
    [
      jsonLd({ '@graph': [{ founder: { '@id': '#a' } }, { '@id': '#a', name: 'Ann Lee', jobTitle: 'CEO' }] }),
      'Ann Lee',
      'CEO',
    ],
  ])('is read from %s', async (body, name, role) => {
    const { contactName, contactRole } = await read(body);
    expect([contactName, contactRole]).toEqual([name, role]);
  });

  it.each([
    '<div class="testimonial-card"><p>Great work.</p><h4>Ann Lee</h4><p>CEO</p></div>',
    '<h2>What our clients say</h2><p>Great work.</p><h4>Ann Lee</h4><p>Owner</p>',
    '<p>“They fixed our kitchen in one afternoon.”</p><p>Ann Lee, Owner</p>',
    '<blockquote>Great. <cite>Ann Lee, Founder</cite></blockquote>',
    'Ann Lee, CEO of Riverside Bakery',
    cards(['Ann Lee', 'Owner, Riverside Bakery']),
    cards(['Ann Lee', 'Home Owner'], ['Bob Ray', 'Business Owner']),
    cards(['Ann Lee', 'Vice President'], ['Bob Ray', 'Director of Marketing'], ['Eva Kurz', 'Product Owner']),
    '<p class="author">Ann Lee, Founder</p><p>Posted by Bob Ray</p>',
    '<h3>Datenschutzbeauftragter</h3><p>Rechtsanwalt Dr. Uwe Berg</p>',
    '<p>Webdesign:<br>Pixelwerk<br>Inhaber: Uwe Berg</p>',
    '<h3>Hébergeur</h3><p>Nuage SAS</p><p>Président : Luc Petit</p>',
    '© 2024 Oak Hill. Site by Ann Lee, Founder',
    'Oak Hill Plumbing was founded in 1952 by Walter Lee.',
    'Our former owner, Ann Lee, sends her regards.',
    'We fit Aquaflow taps. Aquaflow was founded by Bob Ray.',
    'As Apple CEO Tim Cook said, pipes matter.',
    'Our clinic is at 12 Dr. Martin Luther King Blvd',
    '<h3>Dr. Ann Lee</h3><p>Dentist</p><h3>Dr. Bob Ray</h3><p>Dentist</p>',
    cards(['Quality Workmanship', 'Owner Operated'], ['John Doe', 'CEO']),
    '<p>I highly recommend them.</p><h4>Ann Lee</h4><p>Owner</p>',
    '<blockquote>Fine. <cite>Ann Lee, Owner, Austin</cite></blockquote>',
    cards(['Ann Lee', 'CEO', '★★★★★']),
    cards(['Ann Lee', 'Owner', 'Riverside Bakery LLC']),
    cards(['San Antonio', 'Owner-operated since 1990']),
    cards(['Walter Lee', 'Founder (1931–2009)']),
    'Our founder, Walter Lee, passed away in 2019.',
    cards(['Bob Ray', 'Before joining us, Bob founded his own company.']),
    'Posted by Ann Lee, Director',
    'We support Hope House, a charity run by Ann Lee.',
    'We met with CEO Ann Lee of Riverside Bakery.',
    'He was appointed by President Bill Clinton.',
    'We refer patients to Dr. Ann Lee.',
    'Kontoinhaber: Uwe Berg',
    'Erstellt mit dem Generator von Rechtsanwalt Dr. Uwe Berg',
    'Inhaber: Eva Kurz GmbH',
    jsonLd({ '@type': 'Review', author: { '@type': 'Person', name: 'Ann Lee', jobTitle: 'CEO' } }),
  ])('is nobody in %s', async (body) => {
    expect((await read(body)).contactName).toBeUndefined();
  });

  it('has the title on their own card, whether titles stand above or below', async () => {
    const team = [
      ['Bob Ray', 'Office Manager'],
      ['Ann Lee', 'Owner'],
      ['Eva Kurz', 'Plumber'],
    ];
    for (const people of [team, team.map((card) => card.toReversed())]) {
      expect((await read(cards(...people))).people).toEqual([
        { name: 'Ann Lee', role: 'Owner' },
        { name: 'Bob Ray', role: 'Office Manager' },
        { name: 'Eva Kurz', role: 'Plumber' },
      ]);
    }
  });

  it('is the one of several practitioners whom the practice is named after', async () => {
    const team = cards(['Dr. Bob Ray', 'Dentist'], ['Dr. Ann Lindley', 'Dentist']);
    expect((await readHtml(`<title>Lindley Dental</title>${team}`)).contactName).toBe('Ann Lindley');
  });

  it('is looked for on further pages, until one names a head', async () => {
    const menu =
      '<a href=/team>Team</a><a href=/about>About</a><a href=/contact>Contact</a><a href=/privacy>Privacy</a>';
    const pages = {
      '/': menu,
      '/contact': 'info@acme.example +1 512 555 0131',
      '/about': 'Pipes.',
      '/team': 'Ann Lee, Owner',
    };
    expect(await readHtml(pages)).toMatchObject({
      contactName: 'Ann Lee',
      asked: ['/', '/contact', '/about', '/team'],
    });
    expect((await readHtml({ ...pages, '/about': 'Ann Lee, Owner' })).asked).toEqual(['/', '/contact', '/about']);
  });
});

describe("a person's address", () => {
  const emailsOf = async (body: string) => (await read(body)).people.map(({ email }) => email);

  it('is one that bears their name, or stands on their card', async () => {
    const team = cards(['Ann Lee', 'Owner', '<a href="mailto:boss@acme.example">Write</a>'], ['Bob Ray', 'Plumber']);
    expect(await emailsOf(`${team}<footer>b.ray@acme.example</footer>`)).toEqual([
      'boss@acme.example',
      'b.ray@acme.example',
    ]);
  });

  it('is never the front door, the footer, a namesake or a guess', async () => {
    const team = cards(['Ann Lee', 'Owner', 'info@acme.example'], ['Bob Lee', 'Plumber']);
    expect(await emailsOf(`${team}<footer>smile@acme.example<br>lee@acme.example</footer>`)).toEqual([
      undefined,
      undefined,
    ]);
  });
});
