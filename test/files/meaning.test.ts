import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { fixture, readLeads, rowsOf } from './read.js';

/** A file with these real headers, and made-up rows that fill some of them. */
function under(header: string, ...rows: Record<string, string>[]) {
  const fields = header.split(/,\s*/);
  expect(fields).toEqual(expect.arrayContaining(rows.flatMap(Object.keys)));
  return Papa.unparse({ fields, data: rows.map((row) => fields.map((field) => row[field] ?? '')) });
}
const fieldsOf = async (content) => (await rowsOf(content)).map(({ extra: _, status: _s, notes: _n, ...row }) => row);
const column = async (content, field: string) => (await rowsOf(content)).map((row) => row[field]);

describe("other programs' exports", () => {
  it('reads Outscraper', async () => {
    const header = `query, name, name_for_emails, site, subtypes, category, type, phone, full_address, borough, street, city,
      postal_code, state, us_state, country, country_code, latitude, longitude, rating, reviews, reviews_link, photo,
      street_view, about, logo, owner_title, owner_link, booking_appointment_link, location_link, place_id, cid, email_1,
      email_1.emails_validator.status, email_1_full_name, email_1_title, email_2, phone_1, phone_1.phones_enricher.carrier_name,
      facebook, website_title, website_generator, company_insights.name`;
    const text = under(header, {
      query: 'lawyers, Austin',
      name: 'Oak Law',
      category: 'Law firm',
      phone: '+1 512-555-0142',
      full_address: '1 Oak St #2, Austin, TX 78701',
      street: '1 Oak St #2',
      city: 'Austin',
      postal_code: '78701',
      state: 'Texas',
      country: 'United States of America',
      latitude: '30.2671530',
      longitude: '-97.743057',
      rating: '4.8',
      reviews: '31',
      logo: 'https://pictures.example/oak.png',
      owner_title: 'Oak Law',
      booking_appointment_link: 'https://book.example/oak',
      location_link: 'https://www.google.com/maps/place/Oak+Law/@30.2,-97.7,14z',
      place_id: 'ChIJoak00001',
      cid: '1234567890123',
      email_1: 'ana@oaklaw.example',
      'email_1.emails_validator.status': 'RECEIVING',
      email_1_full_name: 'Ana Roe',
      email_1_title: 'Partner',
      phone_1: '15125550143',
      facebook: 'https://www.facebook.com/oaklaw',
      website_generator: 'Wix.com',
      'company_insights.name': 'Oak Holdings',
    });
    expect(await fieldsOf(text)).toEqual([
      {
        name: 'Oak Law',
        category: 'Law firm',
        address: '1 Oak St #2, Austin, TX 78701',
        street: '1 Oak St #2',
        city: 'Austin',
        region: 'Texas',
        postalCode: '78701',
        country: 'US',
        latitude: 30.267153,
        longitude: -97.743057,
        phone: '+15125550142',
        otherPhones: ['+15125550143'],
        rating: 4.8,
        reviewCount: 31,
        placeId: 'ChIJoak00001',
        emails: ['ana@oaklaw.example'],
        contactName: 'Ana Roe',
        contactRole: 'Partner',
        socials: { facebook: 'https://www.facebook.com/oaklaw' },
      },
    ]);
  });

  it('reads gosom', async () => {
    const header = `input_id, link, title, category, address, website, phone, plus_code, review_count, review_rating,
      reviews_per_rating, cid, reviews_link, thumbnail, menu, owner, complete_address, emails`;
    const text = under(header, {
      link: 'https://www.google.com/maps/place/Oak+Cafe',
      title: 'Oak Cafe',
      address: '1 Oak St, Austin, TX 78701, United States',
      website: 'https://instagram.com/oakcafe',
      review_rating: '4.400000',
      menu: '{"link":"https://menus.example/oak"}',
      complete_address: '{"street":"1 Oak St","city":"Austin"}',
      emails: 'a@oak.example, b@oak.example',
    });
    expect(await fieldsOf(text)).toEqual([
      {
        name: 'Oak Cafe',
        address: '1 Oak St, Austin, TX 78701, United States',
        street: '1 Oak St',
        city: 'Austin',
        region: 'TX',
        postalCode: '78701',
        country: 'US',
        rating: 4.4,
        emails: ['a@oak.example', 'b@oak.example'],
        socials: { instagram: 'https://instagram.com/oakcafe' },
      },
    ]);
  });

  it("reads Apollo, with the company's address and each phone in its own country", async () => {
    const header = `First Name, Last Name, Title, Company, Company Name for Emails, Email, Email Status, Contact Owner,
      Mobile Phone, Corporate Phone, Account Owner, Person Linkedin Url, Website, Company Linkedin Url, City, State, Country,
      Company Address, Company City, Company Country, Annual Revenue, Email Sent, Secondary Email, Secondary Email Source`;
    const text = under(header, {
      'First Name': 'Ana',
      'Last Name': 'Roe',
      Title: 'Buyer',
      Company: 'Oak Ltd',
      'Company Name for Emails': 'Oak',
      Email: 'ana@oak.example',
      'Contact Owner': 'desk@seller.example',
      'Mobile Phone': '0171 5550142',
      'Corporate Phone': '020 7946 0958',
      'Person Linkedin Url': 'http://www.linkedin.com/in/ana-roe-example',
      'Company Linkedin Url': 'http://www.linkedin.com/company/oak-example',
      City: 'Berlin',
      Country: 'Germany',
      'Company Address': '1 Oak Road, London, England, United Kingdom',
      'Company City': 'London',
      'Company Country': 'United Kingdom',
      'Annual Revenue': '12500000',
      'Email Sent': 'false',
    });
    expect(await fieldsOf(text)).toEqual([
      {
        name: 'Oak Ltd',
        address: '1 Oak Road, London, England, United Kingdom',
        street: '1 Oak Road',
        city: 'London',
        country: 'GB',
        phone: '+442079460958',
        otherPhones: ['+491715550142'],
        emails: ['ana@oak.example'],
        contactName: 'Ana Roe',
        contactRole: 'Buyer',
        socials: { linkedin: 'http://www.linkedin.com/company/oak-example' },
      },
    ]);
  });

  it("reads Outlook, without the home address, the assistant's phone or a Title of Ms", async () => {
    const header = `Title, First Name, Last Name, Company, Job Title, Business Street, Business Street 2, Business City,
      Business Postal Code, Business Country/Region, Home Street, Home City, Home State, Assistant's Phone, Business Fax,
      Business Phone, Home Phone, Account, E-mail Address, E-mail Type, E-mail Display Name, Manager's Name, Web Page`;
    const text = under(
      header,
      {
        Title: 'Ms',
        'First Name': 'Ana',
        'Last Name': 'Roe',
        'Business Street': '1 Oak St',
        'Business Street 2': 'Suite 4',
        'Business City': 'Austin',
        'Home Street': '9 Home Ln',
        'Home State': 'NV',
        "Assistant's Phone": '(512) 555-0111',
        'Business Fax': '(512) 555-0112',
        'Home Phone': '(512) 555-0113',
        'Business Phone': '(512) 555-0114',
        'E-mail Address': 'ana@oak.example',
        'E-mail Type': 'SMTP',
        'E-mail Display Name': 'Ana Roe (ana@oak.example)',
        'Web Page': 'oak.example',
      },
      { 'First Name': 'Bo', Company: 'Elm', 'Job Title': 'Owner', 'Home City': 'Reno' },
    );
    expect(await fieldsOf(text)).toEqual([
      {
        name: 'Ana Roe',
        address: '1 Oak St, Suite 4, Austin',
        street: '1 Oak St, Suite 4',
        city: 'Austin',
        phone: '(512) 555-0114',
        otherPhones: ['(512) 555-0113'],
        website: 'oak.example',
        emails: ['ana@oak.example'],
        contactName: 'Ana Roe',
      },
      { name: 'Elm', contactName: 'Bo', contactRole: 'Owner' },
    ]);
  });

  it('reads Google Contacts by the label of each phone and address', async () => {
    const header = `First Name, Last Name, Phonetic First Name, Organization Name, Organization Title, Photo, Labels,
      E-mail 1 - Label, E-mail 1 - Value, Phone 1 - Label, Phone 1 - Value, Phone 2 - Label, Phone 2 - Value,
      Address 1 - Label, Address 1 - Formatted, Address 1 - City, Address 2 - Label, Address 2 - Formatted, Address 2 - City,
      Website 1 - Label, Website 1 - Value`;
    const text = under(header, {
      'First Name': 'Ana',
      'Organization Name': 'Oak Ltd',
      'Organization Title': 'Owner',
      Photo: 'https://pictures.example/ana',
      'E-mail 1 - Label': '* Work',
      'E-mail 1 - Value': 'ana@oak.example ::: info@oak.example',
      'Phone 1 - Label': 'Work Fax',
      'Phone 1 - Value': '512-555-0199',
      'Phone 2 - Label': 'Mobile',
      'Phone 2 - Value': '512-555-0142',
      'Address 1 - Label': 'Home',
      'Address 1 - Formatted': '9 Home Ln\nReno',
      'Address 1 - City': 'Reno',
      'Address 2 - Label': 'Work',
      'Address 2 - Formatted': '1 Oak St\nAustin',
      'Address 2 - City': 'Austin',
      'Website 1 - Value': 'https://oak.example',
    });
    expect(await fieldsOf(text)).toEqual([
      {
        name: 'Oak Ltd',
        address: '1 Oak St, Austin',
        street: '1 Oak St',
        city: 'Austin',
        phone: '512-555-0142',
        website: 'https://oak.example',
        emails: ['ana@oak.example', 'info@oak.example'],
        contactName: 'Ana',
        contactRole: 'Owner',
      },
    ]);
  });

  it("reads Mailchimp without taking a member's rating, IP address or ID for a field", async () => {
    const text =
      'Email Address,First Name,MEMBER_RATING,OPTIN_IP,LEID\nana@oak.example,Ana,2,192.168.100.200,123456789';
    expect(await fieldsOf(text)).toEqual([{ name: 'Ana', contactName: 'Ana', emails: ['ana@oak.example'] }]);
  });

  it('reads Zoho', async () => {
    const header =
      'Record Id, Lead Owner, Company, Lead Name, Title, Email, Mobile, No. of Employees, Skype ID, Twitter';
    const row = { 'Lead Owner': 'Sales Desk', Company: 'Oak', 'Lead Name': 'Ana Roe', Title: 'VP', Twitter: 'oak_ltd' };
    expect(await fieldsOf(under(header, row))).toEqual([
      { name: 'Oak', contactName: 'Ana Roe', contactRole: 'VP', socials: { twitter: 'oak_ltd' } },
    ]);
  });

  it('reads HubSpot companies', async () => {
    expect(await rowsOf(fixture('hubspot-companies.csv'))).toMatchObject([
      {
        name: 'Harbor Dental, P.C.',
        category: 'Dentistry',
        address: '12 Brattle St, Cambridge, MA 02138, United States',
        phone: '+16175550142',
        website: 'https://harbordental.example/cambridge',
        socials: { linkedin: 'https://www.linkedin.com/company/harbor-dental' },
        extra: { 'Record ID': '18230041172', 'Company owner': 'Sales Desk', 'Postal Code': '02138' },
      },
      { phone: '+4930901820', website: 'zahnaerzte-mueller.example' },
      { country: 'GB' },
    ]);
  });

  it("reads Salesforce leads without the owner's email, the fax or a Hot rating", async () => {
    const [ann] = await rowsOf(fixture('salesforce-leads.csv'));
    expect(ann).toMatchObject({
      name: 'Lone Star Smiles',
      contactName: 'Ann Example',
      contactRole: 'Office Manager',
      otherPhones: ['512-555-0177'],
      emails: ['ann@lonestarsmiles.example'],
      extra: { FirstName: 'Ann', Rating: 'Hot', Description: 'Called twice.\nPrefers email.' },
    });
    expect(ann.rating).toBeUndefined();
  });

  it('reads Pipedrive people', async () => {
    expect(await rowsOf(fixture('pipedrive-people.csv'))).toMatchObject([
      { name: 'Lone Star Smiles', emails: ['ann@lonestarsmiles.example', 'info@lonestarsmiles.example'] },
      { name: 'José Example', phone: '+34612345678', emails: ['jose@mail.example'] },
      { name: 'Bayside Ortho', contactName: 'Cy Example', address: '1 Wharf Rd, Boston, MA 02110, USA' },
    ]);
  });

  const AUSTIN = { street: '1 Oak St', city: 'Austin', region: 'TX', postalCode: '78701' };
  it.each([
    [
      'Shopify',
      {
        'Default Address Company': 'Oak',
        'Default Address Address1': '1 Oak St',
        'Default Address City': 'Austin',
        'Default Address Province Code': 'TX',
      },
      { name: 'Oak', address: '1 Oak St, Austin, TX', street: '1 Oak St', city: 'Austin', region: 'TX' },
    ],
    [
      "Shopify's orders",
      { 'Billing Company': 'Oak', 'Billing Street': '1 Oak St, Suite 2', 'Billing Address1': '1 Oak St' },
      { name: 'Oak', address: '1 Oak St, Suite 2', street: '1 Oak St, Suite 2' },
    ],
    [
      'QuickBooks',
      { 'Phone Numbers': 'Fax: (512) 555-0104 Mobile: (512) 555-0102', 'Billing Address': '1 Oak St\nAustin TX 78701' },
      { phone: '(512) 555-0102', address: '1 Oak St, Austin TX 78701', ...AUSTIN },
    ],
    [
      'Yelp',
      {
        name: 'Oak',
        'coordinates.latitude': '30.26',
        'coordinates.longitude': '-97.74',
        'location.zip_code': '78701.0',
      },
      { name: 'Oak', latitude: 30.26, longitude: -97.74, address: '78701', postalCode: '78701' },
    ],
    [
      'Yellow Pages',
      { 'website-href': 'http://oak.example', street: '1 Oak St', locality: 'Austin, TX 78701' },
      { website: 'http://oak.example', address: '1 Oak St, Austin, TX 78701', ...AUSTIN },
    ],
    [
      "Mailchimp's addresses",
      {
        'First Name': 'Ana',
        Address: '1 Oak St  Austin  TX  78701',
        OPTIN_IP: '',
        LATITUDE: '32.7',
        LONGITUDE: '-96.8',
      },
      { name: 'Ana', contactName: 'Ana', address: '1 Oak St, Austin, TX, 78701', ...AUSTIN },
    ],
    [
      "Google's office locations",
      {
        Name: 'Oak',
        'Address 1 - City': 'Austin',
        'Address 1 - Street': '1 Oak St',
        'Organization 1 - Location': 'Room 4',
      },
      { name: 'Oak', address: '1 Oak St, Austin', street: '1 Oak St', city: 'Austin' },
    ],
    [
      "a scraper's lists",
      { Emails: "['ana [at] oak.example']", Websites: "['https://oak.example']" },
      { emails: ['ana@oak.example'], website: 'https://oak.example' },
    ],
    [
      'German Outlook',
      { Firma: 'Oak', 'Telefon Assistent': '+49 40 5550109', 'Fax geschäftlich': '+49 40 5550108' },
      { name: 'Oak' },
    ],
    [
      "Outscraper's further people",
      {
        name: 'Oak',
        email_1: 'info@oak.example',
        email_2_full_name: 'Bo Lee',
        'company_insights.phone': '+12145550100',
      },
      { name: 'Oak', emails: ['info@oak.example'] },
    ],
    [
      'the NPI registry',
      {
        'Provider Organization Name (Legal Business Name)': 'OAK',
        'Provider First Line Business Mailing Address': 'PO BOX 9',
        'Provider First Line Business Practice Location Address': '1 OAK ST',
        'Provider Business Practice Location Address Telephone Number': '5125550101',
      },
      { name: 'OAK', address: '1 OAK ST', street: '1 OAK ST', phone: '5125550101' },
    ],
    [
      'a pair of coordinates',
      { Name: 'Oak', 'Lat/Lng': '30.26, -97.74' },
      { name: 'Oak', latitude: 30.26, longitude: -97.74 },
    ],
  ])('reads %s', async (_, row, fields) => {
    expect(await fieldsOf(Papa.unparse([row]))).toEqual([fields]);
  });

  it('takes no lead from a total of millions', async () => {
    expect(await column('Company,Revenue\nOak,1250000\nTotal,1250000', 'name')).toEqual(['Oak']);
  });

  it('takes no lead from the time under a QuickBooks report', async () => {
    const text = ',Customer,Email\n,Oak,ap@oak.example\n"Tuesday, Jan 05, 2027 10:15:22 AM GMT-8",,';
    expect(await column(text, 'name')).toEqual(['Oak']);
  });
});

describe('websites', () => {
  it.each([
    ['hubspot-first-page.csv', [undefined, undefined]],
    ['gosom.csv', [undefined, 'https://elmcafe.example/']],
    ['outscraper.csv', ['https://oaklaw.example/', undefined]],
    ['linkedin.csv', [undefined]],
    ['directory-first.csv', ['https://oaklocks.example', 'https://elmlocks.example']],
    ['invisible.csv', ['oak.example', 'elm.example']],
  ])("takes only a business's own from %s", async (file, sites) => {
    expect(await column(fixture(file), 'website')).toEqual(sites);
  });

  it('puts a profile under socials, and no placeholder', async () => {
    expect(await column(fixture('linkedin.csv'), 'socials')).toEqual([
      { linkedin: 'https://www.linkedin.com/in/ana-roe-example' },
    ]);
    expect(await column(fixture('placeholders.csv'), 'socials')).toEqual([undefined]);
  });

  it.each(['Website', 'URL'])('passes over a site that most rows share under %s', async (header) => {
    const rows = ['Oak', 'Elm', 'Fir'].map((name) => `${name},https://guide.example/${name}`);
    const text = [`Company,${header}`, ...rows, 'Yew,yew.example'].join('\n');
    expect(await column(text, 'website')).toEqual([undefined, undefined, undefined, 'yew.example']);
  });

  it('keeps the site that the branches of a chain share', async () => {
    const rows = ['North', 'South', 'East'].map((name) => `Oakwood ${name},oakwood.example/${name}`);
    expect(await column(['Company,Website', ...rows].join('\n'), 'website')).not.toContain(undefined);
  });

  it('takes a link under an unknown header only where the row bears it out', async () => {
    const text = (oak: string) => `Company,Email,Found URL\nOak,ana@oak.example,https://${oak}.example`;
    expect(await column(text('oak'), 'website')).toEqual(['https://oak.example']);
    expect(await readLeads(text('pine'))).toMatchObject({
      mapping: expect.not.objectContaining({ 'Found URL': 'website' }),
      notes: [expect.stringMatching(/^Column 3 holds .*"mapping"/)],
    });
  });
});

describe('phones and addresses', () => {
  it.each([
    fixture('coords.csv').toString(),
    'Company;Email;Customer No;Annual Revenue;EIN\nOak;ana@oak.example;100-200-301;1.250.000;12-3456789',
    'Company,Email,Manager Email,Fax\nOak,ana@oak.example,boss@seller.example,(512) 555-0199',
    'Company,Email,Technician Email,Reports To Email\nOak,ana@oak.example,sam@seller.example,boss@oak.example',
    'Oak,ana@oak.example,30.267153,12-3456789',
  ])('finds no phone and no colleague in %j', async (text) => {
    const [row] = await rowsOf(text);
    expect([row.phone, row.emails]).toEqual([undefined, ['ana@oak.example']]);
  });

  it.each([
    [fixture('google-phones.csv').toString(), ['512-555-0142', '512-555-0143']],
    [fixture('german.csv').toString(), ['04012345678', '01715550142']],
    [fixture('apollo.csv').toString(), ['+442079460958']],
    [fixture('trunk-zero.csv').toString(), ['+442079460960']],
    [fixture('invisible.csv').toString(), ['+15125550142']],
    ['Name,Country Code,Phone\nOak,+44,020 7946 0958', ['+442079460958']],
    ['Name,Phone,Dial code\nOak,2079460958,44', ['+442079460958']],
    ['Name,Area Code,Phone,Country\nOak,512,555-0142,USA', ['+15125550142']],
    ['Name,Phone\nOak,+49 (0)40 / 555 666', ['+4940555666']],
    ['Name,Phone\nOak,0049 40 555666', ['+4940555666']],
    ['Name,Phone\nOak,512-555-0142 / 512-555-0143', ['512-555-0142', '512-555-0143']],
    ['Name,Phone\nOak,512 555 0142 512 555 0143', ['512 555 0142', '512 555 0143']],
    ['Name,Phone\nOak,office: (512) 555-0142 cell +1 512 555 0143', ['(512) 555-0142', '+15125550143']],
    ['Name,Best phone to call\nOak,5125550142', ['5125550142']],
    ['Name,Phone\nOak,5125550142.0', ['5125550142']],
  ])('finds every phone in %j', async (text, phones) => {
    const [{ phone, otherPhones = [] }] = await rowsOf(text);
    expect([phone, ...otherPhones]).toEqual(phones);
  });

  it.each([
    [fixture('outscraper.csv').toString(), '1 Oak St, Austin, TX 78701', '1 Oak St'],
    [fixture('apollo.csv').toString(), '1 Oak Road, London, England, United Kingdom', '1 Oak Road'],
    [fixture('google-address.csv').toString(), '1 Oak St, Austin, US', '1 Oak St'],
    [
      'Name,Shipping City,Billing Street,Billing City,Shipping Zip\nA,Reno,1 Main St,Austin,89501',
      '1 Main St, Austin',
      '1 Main St',
    ],
    ['Name,Business Address,City,State,Zip\nA,1 Main St,Fargo,ND,58102', '1 Main St, Fargo, ND 58102', '1 Main St'],
    ['Name,Address 1,Address 2,Town\nA,1 Main St,Unit 2,Leeds', '1 Main St, Unit 2, Leeds', '1 Main St, Unit 2'],
    [
      'Name,Address,City\nA,"1 Main St, Austin Plaza",Austin',
      '1 Main St, Austin Plaza, Austin',
      '1 Main St, Austin Plaza',
    ],
    ['Firma;Straße;Hausnummer;Ort\nA;Eichenweg;1;Hamburg', 'Eichenweg 1, Hamburg', 'Eichenweg 1'],
  ])('makes one address of %j', async (text, address, street) => {
    expect((await rowsOf(text))[0]).toMatchObject({ address, street });
  });
});

describe('headers', () => {
  it.each([
    ['name', ['Company name', 'ACCOUNT_NAME', 'Organization - Name', 'Business', 'Practice Name', 'Firmenname']],
    [
      'emails',
      ['E-mail', 'Email Addresses', 'email_2', 'Person - Email - Work', 'Email(s)', 'Email__c', 'E-Mail-Adresse'],
    ],
    [
      'phone',
      ['Phone #', 'Mobile Phone Number', 'Tel.', 'Téléphone', 'Contact number', 'Telefon geschäftlich', 'Handy'],
    ],
    ['website', ['Web site', 'Company Domain Name', 'Home page', 'Homepage', ' website ']],
    ['postalCode', ['Billing Zip/Postal Code', 'MailingPostalCode', 'ZIP', 'ZIP/Postal code of Address']],
    ['socials', ['Facebook Company Page', 'LinkedIn URL', 'Twitter Handle']],
    [undefined, ['Company owner', 'Owner Email', 'Account Number', 'Lead Source', 'Logo URL', 'Fax', 'Email Domain']],
  ])('knows those for %s', async (field, headers) => {
    for (const header of headers) {
      const { mapping } = await readLeads(`${header},NPI\n,1234567893`);
      expect([header, mapping[header.trim()]]).toEqual([header, field]);
    }
  });

  it('goes by the values under vague or foreign ones', async () => {
    const { mapping } = await readLeads(fixture('hand-made.csv'));
    expect(mapping).toEqual({ Who: 'name', 'Where online': 'website', 'Reach at': 'emails', Stars: 'rating' });
    expect(await rowsOf('会社名,メール,電話\n山田商事,info@yamada.example,03-5555-0142')).toEqual([
      { name: '山田商事', emails: ['info@yamada.example'], phone: '03-5555-0142' },
    ]);
  });

  it("takes an owner's address for the lead's only where the row bears it out", async () => {
    const text = (domain: string) => `Business,Owner Email,Website\nThe Shop,ana@${domain},oak.example`;
    expect(await column(text('oak.example'), 'emails')).toEqual([['ana@oak.example']]);
    expect(await column(text('seller.example'), 'emails')).toEqual([undefined]);
  });

  it('takes no address or site under a header that names somebody else', async () => {
    const text =
      'Company,Landlord Email,Insurance Website\nOak,l@land.example,cover.example\nElm,m@lord.example,safe.example';
    expect(await fieldsOf(text)).toEqual([{ name: 'Oak' }, { name: 'Elm' }]);
    const own = 'Company,Dentist Email\nOak,ana@oak.example\nElm,bo@smiles.example';
    expect(await column(own, 'emails')).toEqual([['ana@oak.example'], ['bo@smiles.example']]);
  });

  it('takes Nombre for a first name beside a surname', async () => {
    expect(await fieldsOf('Nombre de la empresa,Nombre,Apellidos\nOak,Ana,Roe')).toEqual([
      { name: 'Oak', contactName: 'Ana Roe' },
    ]);
  });

  it('takes Name for a surname beside a first name', async () => {
    expect(await column('Name;Vorname;Firma\nRoe;Ana;Oak', 'contactName')).toEqual(['Ana Roe']);
  });
});

describe('cells that no field shows whole', () => {
  it('are under extra', async () => {
    const text = `Company,Email,Rating,Phone\nOak,ask reception,4.5,+1 512 555 0142 x12\nElm,a@elm.example,4,\nNord,ute@nord.example (not before May),Hot,`;
    expect(await column(text, 'extra')).toEqual([
      { Email: 'ask reception', Phone: '+1 512 555 0142 x12' },
      undefined,
      { Email: 'ute@nord.example (not before May)', Rating: 'Hot' },
    ]);
  });

  it('never lose a word', async () => {
    const cell = fc.constantFrom(
      '',
      'n/a',
      'ask Zed',
      'a@oak.example',
      'oak.example elm.example',
      'yelp.com/biz/zed',
      '4.5',
      'Zed 512-555-0142',
    );
    const headers = ['Company', 'Name', 'Email', 'Website', 'Phone', 'Address', 'Home Address', 'Rating', 'Facebook'];
    const row = fc.array(cell, { minLength: headers.length, maxLength: headers.length });
    const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 3 }), async (given) => {
      const { rows, cells } = await readLeads(
        Papa.unparse([[...headers, 'NPI'], ...given.map((each) => [...each, '1234567893'])]),
      );
      for (const [index, shown] of rows.entries()) {
        for (const text of cells[index]) expect(JSON.stringify(shown)).toContain(text);
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 150 });
  });
});
