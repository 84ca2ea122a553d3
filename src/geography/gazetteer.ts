import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { unzipSync } from 'fflate';
import { LRUCache } from 'lru-cache';
import type { Point } from './geometry.js';
import { indexPartOf, nameKey } from './name-key.js';

export type Level = 'country' | 'region' | 'county' | 'town';

/** A country or a part of one. A town whose parent is a town is a district of it. */
export interface Locale extends Point {
  /** Unique in the gazetteer. */
  id: string;
  level: Level;
  name: string;
  /** The two-letter code. */
  country: string;
  population: number;
  /** Every name and abbreviation, as `nameKey` spells it. The first is that of `name`. */
  keys: string[];
  parent?: Locale;
}

export interface ZipCode extends Point {
  code: string;
  town: string;
  state: string;
  /** How far from its centre its addresses may lie. */
  reachKm: number;
}

// The alias in package.json finds the file from the source and from the bundle alike.
const ARCHIVE = createRequire(import.meta.url).resolve('#data/gazetteer.zip');
const KEEP_MS = 60_000;

/** Its lines become objects only when they are asked for. */
class CountryTable {
  private readonly lines: string[];
  private readonly locales: Locale[] = [];

  constructor(private readonly country: string) {
    this.lines = readTable(`countries/${country}.tsv`).split('\n');
  }

  at(line: number): Locale {
    this.locales[line] ??= this.parse(line);
    return this.locales[line];
  }

  all(): Locale[] {
    return this.lines.map((_, line) => this.at(line));
  }

  private parse(line: number): Locale {
    const [level, name = '', parent, latitude, longitude, population, keys] = this.lines[line]?.split('\t') ?? [];
    let allKeys: string[] | undefined;
    return {
      id: `${this.country}:${line}`,
      level: level as Level,
      name,
      country: this.country,
      latitude: Number(latitude),
      longitude: Number(longitude),
      population: Number(population),
      parent: parent ? this.at(Number(parent)) : undefined,
      get keys() {
        allKeys ??= [nameKey(name), ...(keys ? keys.split('|') : [])];
        return allKeys;
      },
    };
  }
}

const countries = new LRUCache<string, CountryTable>({
  max: 12,
  ttl: KEEP_MS,
  ttlAutopurge: true,
  memoMethod: (country) => new CountryTable(country),
});
const archive = new LRUCache<string, Buffer>({
  max: 1,
  ttl: 1000,
  ttlAutopurge: true,
  memoMethod: (path) => readFileSync(path),
});

function readTable(name: string): string {
  const files = unzipSync(archive.memo(ARCHIVE), { filter: (file) => file.name === name });
  return new TextDecoder().decode(files[name]);
}

/** The other cells of the line whose first cell is `key`. */
function lookUp(table: string, key: string): string[] {
  const text = `\n${readTable(table)}\n`;
  const start = text.indexOf(`\n${key}\t`);
  return start < 0 ? [] : text.slice(start + key.length + 2, text.indexOf('\n', start + 1)).split('\t');
}

export function localesNamed(key: string): Locale[] {
  return lookUp(indexPartOf(key), key).map((id) => countries.memo(id.slice(0, 2)).at(Number(id.slice(3))));
}

/** The country, then its regions, its counties and its towns, each with the most populous first. */
export function localesOf(country: string): Locale[] {
  return countries.memo(country).all();
}

/** The names of the world's countries, regions and larger towns, the most populous first. */
export function wellKnownNames(): string[] {
  return readTable('well-known.txt').split('\n');
}

export function findZipCode(code: string): ZipCode | undefined {
  const [town, state = '', latitude, longitude, reachKm] = lookUp(`zip-codes/${code[0]}.tsv`, code);
  if (!town) return undefined;
  return { code, town, state, latitude: Number(latitude), longitude: Number(longitude), reachKm: Number(reachKm) };
}

/** The locale itself, then all that it lies in, up to its country. */
export function lineageOf(locale: Locale): Locale[] {
  return [locale, ...(locale.parent ? lineageOf(locale.parent) : [])];
}

export function liesIn(locale: Locale | undefined, outer: Locale): boolean {
  return locale !== undefined && (locale.id === outer.id || liesIn(locale.parent, outer));
}

export function regionOf(locale: Locale): Locale | undefined {
  return lineageOf(locale).find(({ level }) => level === 'region');
}

/** "Austin, Texas, US", "Texas, US" or "United States". Typed back, it finds the same place or a larger namesake. */
export function labelOf(locale: Locale): string {
  if (locale.level === 'country') return locale.name;
  const region = locale.level === 'region' ? undefined : regionOf(locale);
  return [locale.name, region?.name, locale.country].filter(Boolean).join(', ');
}
