import { LAST_COLUMN, NETWORKS, ownColumns } from '../export/own-columns.js';
import { kindOf } from './values.js';

/** Each role's usual headers as single words, the best first. */
const HEADERS = {
  company: `company business organization organisation account practice clinic associatedcompany store shop restaurant
    firm firma unternehmen empresa entreprise societe azienda bedrijf companynameforemails
    personorganization leadorganization dealorganization`,
  name: `name fullname contact person customer client lead provider vendor supplier prospect nom nombre nome naam kunde`,
  firstName: 'first given vorname prenom',
  lastName: 'last surname family nachname apellido',
  category: 'category categories industry sector specialty vertical niche businesstype branche',
  address:
    'address fulladdress fullcombinedaddress fullcombinedaddressofaddress postaladdress adresse direccion location',
  street: 'street streetaddress addressline strasse rue calle',
  city: 'city town towncity citytown citytownvillagelocality locality ort stadt ville ciudad',
  region: 'state stateregion stateprovince statecounty province region',
  postcode: 'postalcode postcode zip zipcode zippostalcode plz codepostal',
  country: 'country countryregion countrycode countryregioncode land pays pais',
  website: `website web site domain homepage webpage webaddress websiteaddress webseite siteweb sitioweb www url
    link`,
  emails: 'email emailaddress emailaddresses mail emailid mailaddress emailadresse courriel correo correoelectronico',
  phone:
    'phone telephone tel telefon telefono telefone telefoon telefonnummer contactnumber contactno mobile cell mobilephone cellphone',
  rating: 'rating googlerating stars starrating totalscore',
  reviewCount: 'reviewcount reviewscount review numberofreviews googlereviews',
  placeId: 'placeid googleplaceid',
  npi: 'npi',
};

/** `contact` is a column that mixes emails, sites and phones. */
export type Role = keyof typeof HEADERS | 'social' | 'contact';

export interface Meaning {
  role: Role;
  /** Lower is better. */
  rank: number;
  /** For `social`, the network. For a part of an address, which address: billing, shipping and so on. */
  group: string;
}

const ADDRESS_GROUPS = 'billing mailing shipping postal physical'.split(' ');
const QUALIFIERS = new Set(
  `company business organization organisation account person contact lead customer primary main work office home other
  direct corporate personal secondary additional alternate alt associated mobile cell`
    .split(/\s+/)
    .concat(ADDRESS_GROUPS),
);
const SUFFIXES = new Set('name number no nr url link page profile handle value of'.split(' '));

const KNOWN = new Map<string, Meaning>([
  ...Object.entries(HEADERS).flatMap(([role, names]) =>
    names.split(/\s+/).map((name, rank): [string, Meaning] => [name, { role: role as Role, rank, group: '' }]),
  ),
  ...NETWORKS.map((group): [string, Meaning] => [group, { role: 'social', rank: 0, group }]),
]);

/** Reads a header in any case and spelling: `Billing City`, `BillingCity`, `Person - Email - Work`, `E-mail 2`. */
export function meaningOf(header: string): Meaning | undefined {
  if (header.length > 80 || /[,;|\t]/.test(header.trim())) return undefined;
  const words = header
    .normalize('NFKD')
    .replace(/\p{M}|__c$|\(s\)/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace('ß', 'ss')
    .match(/\p{L}+/gu);
  return words ? lookUp(words.join(''), 0) : undefined;
}

/** Takes qualifiers and suffixes off, a few at most, until what is left is known. */
function lookUp(name: string, removed: number): Meaning | undefined {
  const known = KNOWN.get(name) ?? KNOWN.get(name.replace(/s$/, ''));
  if (known || removed === 3) return known;
  for (const suffix of SUFFIXES) {
    const meaning = name.endsWith(suffix) && lookUp(name.slice(0, -suffix.length), removed + 1);
    if (meaning && (suffix === 'name' || !isWholeName(meaning))) return meaning;
  }
  for (const word of QUALIFIERS) {
    const rest = name.startsWith(word) ? name.slice(word.length) : name.endsWith(word) && name.slice(0, -word.length);
    const meaning = rest && lookUp(rest, removed + 1);
    if (!meaning || (isWholeName(meaning) && !rest.endsWith('name'))) continue;
    const group = ADDRESS_GROUPS.includes(word) && meaning.role !== 'social' ? word : meaning.group;
    return {
      ...meaning,
      group,
      rank: meaning.rank + (/other|second|addi|alt|home|personal|ship|mobile|cell/.test(word) ? 100 : 0.5),
    };
  }
  return undefined;
}

function isWholeName({ role }: Meaning): boolean {
  return role === 'company' || role === 'name';
}

/** How much a row looks like a header: the number of its cells that are known headers, if those outnumber contacts. */
export function headerScore(cells: string[]): number {
  if (ownColumns(cells).includes(LAST_COLUMN)) return cells.length + 1;
  const known = cells.filter(meaningOf).length;
  return known && known > cells.filter((cell) => kindOf(cell) && !meaningOf(cell)).length ? known : 0;
}
