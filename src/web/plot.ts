import type { Row } from '../base/reply.js';

const ACROSS = 125;
const DOWN = 75;
const TOWNS_NAMED = 8;
const MARGIN = 1.15;
/** About a kilometre, so that a lone lead has some surroundings. */
const LEAST_DEGREES = 0.01;

/** Leads counted into a grid, whose size does not grow with their number. */
export interface Plot {
  total: number;
  /** Those that have coordinates. */
  placed: number;
  north: number;
  south: number;
  west: number;
  east: number;
  across: number;
  down: number;
  /** From the top left. */
  cells: [x: number, y: number, count: number][];
  /** The largest first. `x` and `y` are shares of the width and height. */
  towns: { name: string; count: number; x: number; y: number }[];
}

interface Town {
  name: string;
  /** Its leads' places in the lists of coordinates. */
  members: number[];
}

export async function plotOf(batches: AsyncIterable<Row[]>): Promise<Plot> {
  const latitudes: number[] = [];
  const longitudes: number[] = [];
  const towns = new Map<string, Town>();
  let total = 0;
  for await (const batch of batches) {
    total += batch.length;
    for (const { latitude, longitude, city } of batch) {
      if (typeof latitude !== 'number' || typeof longitude !== 'number') continue;
      latitudes.push(latitude);
      longitudes.push(longitude);
      if (typeof city !== 'string') continue;
      const town = towns.get(city.toLowerCase()) ?? { name: city, members: [] };
      town.members.push(latitudes.length - 1);
      towns.set(city.toLowerCase(), town);
    }
  }
  const frame = frameAround(latitudes, longitudes);
  const xOf = (longitude: number): number => (longitude - frame.west) / (frame.east - frame.west);
  const yOf = (latitude: number): number => (frame.north - latitude) / (frame.north - frame.south);
  const counts = new Map<number, number>();
  for (const [index, latitude] of latitudes.entries()) {
    const cell = Math.floor(yOf(latitude) * DOWN) * ACROSS + Math.floor(xOf(longitudes[index] ?? 0) * ACROSS);
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return {
    total,
    placed: latitudes.length,
    ...frame,
    across: ACROSS,
    down: DOWN,
    cells: [...counts].map(([cell, count]) => [cell % ACROSS, Math.floor(cell / ACROSS), count]),
    towns: [...towns.values()]
      .sort((a, b) => b.members.length - a.members.length)
      .slice(0, TOWNS_NAMED)
      .map(({ name, members }) => ({
        name,
        count: members.length,
        x: xOf(median(longitudes, members)),
        y: yOf(median(latitudes, members)),
      })),
  };
}

/** A frame of the grid's shape, in which a kilometre is as long across as it is down. */
function frameAround(latitudes: number[], longitudes: number[]): Pick<Plot, 'north' | 'south' | 'west' | 'east'> {
  const [latitude, tall] = extentOf(latitudes);
  const [longitude, wide] = extentOf(longitudes);
  const widthPerHeight = ACROSS / DOWN / Math.max(0.1, Math.cos((latitude * Math.PI) / 180));
  const halfHeight = (Math.max(tall, wide / widthPerHeight, LEAST_DEGREES) * MARGIN) / 2;
  const halfWidth = halfHeight * widthPerHeight;
  return {
    north: latitude + halfHeight,
    south: latitude - halfHeight,
    west: longitude - halfWidth,
    east: longitude + halfWidth,
  };
}

/** Unlike an average, it is not drawn away by a namesake in another state. */
function median(values: number[], members: number[]): number {
  return Float64Array.from(members, (member) => values[member] ?? 0).sort()[members.length >> 1] ?? 0;
}

function extentOf(values: number[]): [middle: number, span: number] {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  return [(least + most) / 2, most - least];
}
