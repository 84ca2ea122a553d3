import type { Business } from './lead.js';

export const ADDRESS_PARTS = ['street', 'city', 'region', 'postalCode'];

const COUNTRY = String.raw`(?:, [^,\d]+)?$`;
const LAYOUTS = [
  String.raw`(?<city>[^,\d]+), (?<region>[A-Z]{2}),? (?<postalCode>\d{5}(?:-?\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d)`,
  String.raw`(?<city>[^,\d]+) (?<region>NSW|VIC|QLD|SA|WA|TAS|NT|ACT) (?<postalCode>\d{4})`,
  String.raw`(?<city>[^,\d]+) (?<postalCode>[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})`,
  String.raw`(?<postalCode>\d{4} [A-Z]{2}|\d{4,5}) (?<city>[^,\d]+)`,
].map((layout) => new RegExp(`^(?:(?<street>.+), )?${layout}${COUNTRY}`));

/** The parts of a one-line address, where its postcode makes the layout plain. One without a comma is a street. */
export function addressParts(address: string): Business {
  if (address.length > 300) return {};
  for (const layout of LAYOUTS) {
    const parts = layout.exec(address.trim())?.groups;
    if (parts && address.includes(',') && (parts.street || parts.region)) return { ...parts };
  }
  return /^[^,]*\d[^,]*$/.test(address) ? { street: address } : {};
}
