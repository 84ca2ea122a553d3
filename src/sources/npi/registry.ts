import pRetry from 'p-retry';
import { z } from 'zod';
import { LeadlineError } from '../../base/errors.js';
import { compact } from '../../base/json.js';
import { toE164 } from '../../base/phone.js';
import { joined } from '../../jobs/scrapes/columns.js';
import type { Business } from '../../leads/lead.js';

export const PAGE_SIZE = 200;
export const LAST_SKIP = 1000;
const TIMEOUT_MS = 15_000;
const UNKNOWN_TAXONOMY = '14';

export interface Criteria {
  specialty?: string;
  city?: string;
  state?: string;
  postalCode?: string;
  lastName?: string;
  firstName?: string;
}

export interface Provider {
  business: Business;
  isOrganisation: boolean;
  /** Both lines of it. */
  street: string;
  zip: string;
}

const text = z.coerce
  .string()
  .trim()
  .nullish()
  .transform((value) => value ?? '');
const listOf = <T extends z.ZodType>(entry: T): z.ZodCatch<z.ZodArray<T>> => z.array(entry).catch([]);
const address = z.object({
  address_purpose: text,
  address_1: text,
  address_2: text,
  city: text,
  state: text,
  postal_code: text,
  country_code: text,
  telephone_number: text,
});
const record = z.object({
  number: z.union([z.string(), z.number()]),
  basic: z.object({ organization_name: text, first_name: text, last_name: text, name: text, credential: text }),
  addresses: listOf(address),
  practiceLocations: listOf(address),
  taxonomies: listOf(z.object({ desc: text, license: text, primary: z.unknown().optional() })),
});
// A refused query is answered with status 200 too.
const answer = z.union([
  z.object({ Errors: z.array(z.object({ number: text, description: text })).min(1) }),
  z.object({ results: z.array(record) }),
]);

/** Throws `invalid_arguments` for a query that the registry refuses, and `registry_unavailable`. */
export async function readRegistryPage(baseUrl: string, criteria: Criteria, skip: number): Promise<Provider[]> {
  const { specialty, city, state, postalCode, lastName, firstName } = criteria;
  const url = new URL(baseUrl);
  const parameters = compact({
    version: '2.1',
    // The registry shows "Dentist, Pediatric Dentistry" but searches for one of the two parts only.
    taxonomy_description: specialty?.split(',').at(-1)?.trim(),
    city,
    state,
    postal_code: postalCode,
    last_name: lastName,
    first_name: firstName,
    // Otherwise a mailing address in the area matches too.
    address_purpose: (city || state || postalCode) && 'LOCATION',
    limit: PAGE_SIZE,
    skip,
  });
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  const reply = await pRetry(() => ask(url), { retries: 2, minTimeout: 500, randomize: true }).catch(() => {
    throw new LeadlineError(
      'registry_unavailable',
      'The NPI registry gave no usable answer. Try again in a few minutes.',
    );
  });
  if ('results' in reply) return reply.results.map((result) => toProvider(result, criteria));
  const reasons = reply.Errors.map(({ number, description }) =>
    number === UNKNOWN_TAXONOMY
      ? 'it has no such specialty. Use its own names, such as "Dentist", "Dermatology", "Family Medicine" or "Chiropractor"'
      : description.slice(0, 200),
  );
  throw new LeadlineError('invalid_arguments', `The NPI registry refused the search: ${reasons.join('; ')}.`);
}

async function ask(url: URL): Promise<z.output<typeof answer>> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((cause) => {
    throw new Error('no answer', { cause });
  });
  const body = await response.text();
  if (response.status === 429 || response.status >= 500) throw new Error(`status ${response.status}`);
  return answer.parse(JSON.parse(body));
}

function toProvider(result: z.output<typeof record>, { city, state, postalCode }: Criteria): Provider {
  const { basic, taxonomies } = result;
  const locations = [
    ...result.addresses.filter(({ address_purpose }) => address_purpose === 'LOCATION'),
    ...result.practiceLocations,
  ];
  // A provider can match by a secondary practice, while the main one is in another city.
  const isAskedFor = (location: z.output<typeof address>): boolean =>
    (!city || location.city.toLowerCase() === city.toLowerCase()) &&
    (!state || location.state === state) &&
    location.postal_code.startsWith(postalCode?.replace('*', '') ?? '');
  const location = locations.find(isAskedFor) ?? locations[0] ?? address.parse({});
  const taxonomy = taxonomies.find(({ primary }) => primary === true) ?? taxonomies[0];
  const street = joined(' ', location.address_1, location.address_2);
  const zip = location.postal_code.replace(/^(\d{5})\d{4}$/, '$1');
  const phone = location.telephone_number;
  return {
    business: compact({
      name: basic.organization_name || joined(' ', basic.first_name, basic.last_name) || basic.name,
      credential: basic.credential,
      category: taxonomy?.desc,
      address: joined(', ', street, location.city, joined(' ', location.state, zip)),
      phone: toE164(phone, location.country_code || 'US') ?? phone,
      npi: String(result.number),
      license: taxonomy?.license,
    }),
    isOrganisation: !!basic.organization_name,
    street,
    zip,
  };
}
