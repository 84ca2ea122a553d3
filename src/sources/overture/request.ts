import { LeadlineError } from '../../base/errors.js';
import { type Area, findArea, requireArea } from '../../geography/locations.js';
import { nameKey } from '../../geography/name-key.js';
import { splitLocation } from '../../geography/split-location.js';
import { type Criterion, kindOf } from './kinds.js';

export interface PlacesRequest {
  searchQueries: string[];
  locations?: string[];
  radiusKm?: number;
}

export interface AreaSearch {
  area: Area;
  criteria: Criterion[];
}

const SENTENCES_PER_NOTE = 4;

/** What to search for where, and notes that say so. Throws `unknown_location` and `invalid_arguments`. */
export function understand(request: PlacesRequest): { searches: AreaSearch[]; notes: string[] } {
  const { searchQueries, locations = [], radiusKm } = request;
  const searches = new Map<string, AreaSearch>();
  const said = { kinds: new Set<string>(), areas: new Set<string>() };
  const areasByText = new Map<string, Area[]>();
  for (const query of searchQueries) {
    const { term, places } = placesOf(query, locations);
    const kind = kindOf(term);
    said.kinds.add(`"${term}" means ${kind.description}.`);
    for (const text of places) {
      const areas = areasByText.get(text) ?? areasOf(text, radiusKm);
      areasByText.set(text, areas);
      for (const area of areas) {
        said.areas.add(describe(text, area, radiusKm));
        searches.set(area.label, { area, criteria: [...(searches.get(area.label)?.criteria ?? []), ...kind.criteria] });
      }
    }
  }
  return { searches: [...searches.values()], notes: [said.kinds, said.areas].flatMap(inNotes) };
}

/** A query's own location, as in "dentists in Austin" or "dentists Austin TX", counts beside the given ones. */
function placesOf(query: string, locations: string[]): { term: string; places: string[] } {
  const own = splitLocation(query);
  if (locations.length) {
    // "Jack in the Box" is a name.
    if (!own || !kindOf(own.term).isKnown || !findArea(own.location)) return { term: query, places: locations };
    const isGiven = locations.some((text) => nameKey(text).includes(nameKey(own.location.split(',')[0] ?? '')));
    return { term: own.term, places: isGiven ? locations : [...locations, own.location] };
  }
  if (own) return { term: own.term, places: [own.location] };
  const words = query.split(/\s+/);
  for (let length = words.length - 1; length > 0 && !kindOf(query).isKnown; length--) {
    const [term, location] = [words.slice(0, length).join(' '), words.slice(length).join(' ')];
    if (findArea(location) && kindOf(term).criteria.length === 1) return { term, places: [location] };
  }
  throw new LeadlineError(
    'invalid_arguments',
    `Say where to search for "${query}": give locations, such as ["Austin, TX"].`,
  );
}

/** "Austin and Dallas" is two, and "Trinidad and Tobago" one. */
function areasOf(text: string, radiusKm?: number): Area[] {
  const whole = findArea(text, radiusKm);
  return whole ? [whole] : text.split(/,? (?:and|or|&) |; */i).map((part) => requireArea(part, radiusKm));
}

function describe(text: string, { kind, label, namesakes }: Area, radiusKm?: number): string {
  const extents = { town: ', without its neighbours', region: ', the whole state or province', country: '' };
  const extent = kind in extents ? extents[kind as keyof typeof extents] : '';
  const unusedRadius = radiusKm && kind !== 'circle' ? ' (a radius applies only to a town, ZIP code or point)' : '';
  const others = namesakes.length ? ` Others of that name: ${namesakes.join('; ')}.` : '';
  return `"${text}" means ${label}${extent}${unusedRadius}.${others}`;
}

function inNotes(sentences: Set<string>): string[] {
  const all = [...sentences];
  return all.flatMap((_, at) => (at % SENTENCES_PER_NOTE ? [] : all.slice(at, at + SENTENCES_PER_NOTE).join(' ')));
}
