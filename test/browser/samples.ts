import { DEFAULT_SETTINGS } from '../fake-apify/account.js';
import { place, range, startWorld } from '../leads/world.js';

const FIRST = 'Alder Bluebonnet Cedar Driftwood Elm Foxglove Granite Hilltop Juniper Lakeside Mesa Northgate'.split(
  ' ',
);
const SECOND = ['Dental', 'Family Dentistry', 'Smiles', 'Orthodontics', 'Dental Studio'];
const RATINGS = [4.9, 4.6, 4.2, 4.8, 3.8, 4.7, 4.4, 5, 3.4, 4.1, 4.5, 2.7];

export const practiceName = (index: number) =>
  `${FIRST[index % FIRST.length]} ${SECOND[index % SECOND.length]}${index < 60 ? '' : ` ${Math.floor(index / 60) + 1}`}`;

export const ratingOf = (index: number) => RATINGS[index % RATINGS.length];

/** Made-up Maps items. */
export const practices = (count: number, fieldsOf = (_index: number) => ({})) =>
  range(0, count).map((index) =>
    place(index, {
      title: practiceName(index),
      totalScore: ratingOf(index),
      reviewsCount: 7 + index * 3,
      ...fieldsOf(index),
    }),
  );

/** A world in which Apify's bills and counts come as late as they really do. */
export async function startLaggingWorld(options?: Parameters<typeof startWorld>[0]) {
  const world = await startWorld(options);
  const { settleMs, countLagMs } = DEFAULT_SETTINGS;
  Object.assign(world.apify.settings, { settleMs, countLagMs });
  return world;
}

export const HOSTILE = '<img src=x onerror=alert(1)></script><script>alert(2)</script>"\'&amp;';
