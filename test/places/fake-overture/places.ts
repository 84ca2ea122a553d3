import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export const TOWNS = {
  austin: { city: 'Austin', region: 'TX', postalCode: '78701', country: 'US', latitude: 30.267, longitude: -97.743 },
  roundRock: {
    city: 'Round Rock',
    region: 'TX',
    postalCode: '78664',
    country: 'US',
    latitude: 30.508,
    longitude: -97.679,
  },
  dallas: { city: 'Dallas', region: 'TX', postalCode: '75201', country: 'US', latitude: 32.783, longitude: -96.807 },
  boulder: { city: 'Boulder', region: 'CO', postalCode: '80302', country: 'US', latitude: 40.015, longitude: -105.271 },
  munich: { city: 'München', region: null, postalCode: '80331', country: 'DE', latitude: 48.137, longitude: 11.575 },
};

/** A made-up business. What is left out is null in the file, except that it is open, in Austin and 0.9 confident. */
export interface FakePlace {
  name: string | null;
  id?: string;
  /** One of data/categories.tsv, such as `dental_clinic`, or any new name. */
  category?: string | null;
  brand?: string;
  confidence?: number | null;
  status?: 'open' | 'temporarily_closed' | 'permanently_closed' | null;
  websites?: string[];
  emails?: string[];
  phones?: string[];
  socials?: string[];
  street?: string | null;
  city?: string | null;
  region?: string | null;
  postalCode?: string | null;
  country?: string | null;
  latitude?: number;
  longitude?: number;
}

let made = 0;

/**
 * Businesses that differ in name, phone, email and position, the most confident first. They have no website, so that
 * nothing is crawled, unless `changes` gives one.
 */
export function madeUpPlaces(
  count: number,
  changes: Partial<FakePlace> | ((index: number) => Partial<FakePlace>) = {},
  town: Partial<FakePlace> = TOWNS.austin,
): FakePlace[] {
  return Array.from({ length: count }, (_, index) => {
    const serial = made++;
    return {
      ...town,
      name: `Practice ${serial}`,
      category: 'dental_clinic',
      confidence: 0.99 - (0.5 * index) / count,
      emails: [`hello@practice${serial}.example`],
      phones: [`+1512${2_000_000 + serial}`],
      street: `${100 + serial} Main St`,
      latitude: town.latitude + ((serial % 20) - 10) * 0.002,
      longitude: town.longitude + ((Math.floor(serial / 20) % 20) - 10) * 0.002,
      ...(typeof changes === 'function' ? changes(index) : changes),
    };
  });
}

export const PARENTS = new Map(
  readFileSync(new URL('../../../data/categories.tsv', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t', 2) as [string, string]),
);

const hierarchyOf = (category: string): string[] => (category ? [...hierarchyOf(PARENTS.get(category)), category] : []);

function idOf(place: FakePlace): string {
  const hex = createHash('md5').update(JSON.stringify(place)).digest('hex');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** The place as a row in Overture's schema. */
export function overtureRow(given: FakePlace) {
  const place = { ...TOWNS.austin, confidence: 0.9, status: 'open', ...given };
  const { latitude, longitude, category } = place;
  const id = place.id ?? idOf(place);
  const geometry = Buffer.from([1, 1, 0, 0, 0, ...new Uint8Array(new Float64Array([longitude, latitude]).buffer)]);
  const address = {
    freeform: place.street,
    locality: place.city,
    postcode: place.postalCode,
    region: place.region,
    country: place.country,
  };
  const source = {
    property: '',
    dataset: 'meta',
    license: 'CDLA-Permissive-2.0',
    record_id: String(Number.parseInt(id.slice(-12), 16)),
    update_time: '2026-09-01T00:00:00.000Z',
    confidence: place.confidence,
  };
  return {
    id,
    geometry,
    confidence: place.confidence,
    websites: place.websites,
    emails: place.emails,
    socials: place.socials,
    phones: place.phones,
    brand: place.brand && { names: { primary: place.brand } },
    addresses: [address],
    names: { primary: place.name },
    sources: [source],
    operating_status: place.status,
    basic_category: category && hierarchyOf(category).slice(0, 3).at(-1),
    taxonomy: category && { primary: category, hierarchy: hierarchyOf(category) },
    version: 1,
    bbox: { xmin: longitude, xmax: longitude, ymin: latitude, ymax: latitude },
  };
}
