import { getCountries } from 'libphonenumber-js/min';

const NICKNAMES = {
  USA: 'US',
  'United States of America': 'US',
  UK: 'GB',
  GBR: 'GB',
  'Great Britain': 'GB',
  England: 'GB',
  Scotland: 'GB',
  Wales: 'GB',
  'Northern Ireland': 'GB',
  UAE: 'AE',
  'Czech Republic': 'CZ',
  Turkey: 'TR',
  Holland: 'NL',
  'Hong Kong': 'HK',
  CAN: 'CA',
  AUS: 'AU',
  DEU: 'DE',
  FRA: 'FR',
};

let codes: Map<string, string> | undefined;

/** The ISO code for a country as a sheet names it. */
export function countryCode(name: string): string | undefined {
  codes ??= knownNames();
  return codes.get(name) ?? codes.get(keyOf(name));
}

function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^the |\./g, '');
}

function knownNames(): Map<string, string> {
  const languages = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'].map(
    (locale) => new Intl.DisplayNames(locale, { type: 'region' }),
  );
  const names = getCountries().flatMap((code) =>
    [code, ...languages.map((language) => language.of(code) ?? code)].map((name) => [name, code] as const),
  );
  return new Map([...names, ...Object.entries(NICKNAMES)].map(([name, code]) => [keyOf(name), code]));
}
