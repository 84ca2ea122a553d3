import { heldKeys, probeKeys } from '../../leads/identity.js';
import type { Business } from '../../leads/lead.js';
import type { Findings } from './delivery.js';
import type { PlaceFeed } from './place-feed.js';
import type { Candidate } from './vetting.js';

// Runs that start together are not all seen in the same second.
const PULLS_TO_START = 2;
/** Once the target is in hand, a location that yields little may buy this many times any other's places for its share. */
const MOST_FOR_SPREAD = 1.5;

/** A test of whether a business differs from all that it was given before. */
export function firstSights(): (business: Business) => boolean {
  const seen = new Set<string>();
  return (found) => {
    if (probeKeys(found).some((key) => seen.has(key))) return false;
    for (const key of heldKeys({ found })) seen.add(key);
    return true;
  };
}

/**
 * A stopped run cannot go on. So a location that has its share still runs until the target is met, in case another
 * runs dry, unless one that is waiting for its turn could make up for that.
 */
export function hasEnough(feed: PlaceFeed, feeds: PlaceFeed[], target: number): boolean {
  const leadsOf = (some: PlaceFeed[]): number => some.reduce((sum, { expectedLeads }) => sum + expectedLeads, 0);
  const open = feeds.filter(({ hasEnded }) => !hasEnded);
  const fromEnded = leadsOf(feeds) - leadsOf(open);
  const share = Math.ceil(Math.max(target / feeds.length, (target - fromEnded) / open.length));
  const isMet = leadsOf(feeds) >= target;
  if (feed.expectedLeads < share) {
    return (
      isMet && feeds.every((other) => other === feed || feed.places.length >= other.places.length * MOST_FOR_SPREAD)
    );
  }
  return isMet || (feed.pulls > PULLS_TO_START && open.some(({ pulls }) => !pulls));
}

/** Merges duplicates. With a target it takes one lead from each run in turn, until it has enough. */
export async function gather(feeds: PlaceFeed[], target: number | undefined): Promise<Findings> {
  const isFirstSight = firstSights();
  const taken = feeds.map((): Candidate[] => []);
  let duplicates = 0;
  let leads = 0;
  const turns = feeds.map((feed, index) => ({ source: feed.candidates(), own: taken[index] ?? [] }));
  for (let turn = turns.shift(); turn && leads !== target; turn = turns.shift()) {
    const next = await turn.source.next();
    if (next.done) continue;
    const isNew = isFirstSight(next.value.business);
    if (isNew) turn.own.push(next.value);
    else duplicates++;
    const isLead = isNew && !next.value.dropped;
    if (isLead) leads++;
    if (isLead && target) turns.push(turn);
    else turns.unshift(turn);
  }
  const candidates = taken.flat();
  const found = feeds.reduce((sum, { places }) => sum + places.length, 0);
  return { candidates, duplicates, beyondTarget: found - candidates.length - duplicates };
}
