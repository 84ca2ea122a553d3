import { z } from 'zod';
import type { JsonObject } from '../../base/json.js';
import type { Query } from '../../jobs/kind.js';
import { asText, type Columns, columnType, derived, number, text } from '../../jobs/scrapes/columns.js';
import { type ActorRun, queriesOf, runFor, type ScraperActor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { atLeastOneOf, ignoringCase, limit, linkOn, listOf, phrases, readAs } from './kit/inputs.js';

const ACTOR: ScraperActor = {
  id: 'trudax/reddit-scraper-lite',
  unitUsd: 0.004,
  startUsd: 0.02,
  minCapUsd: 0.04,
  unitSecs: 20,
  queryKey: derived(['communityName', 'id', 'postId'], (...keys) => keys),
  counts: (item) => item.dataType === 'post',
};
const REDDIT = 'https://www.reddit.com';
const REDDIT_HOST = /(^|\.)reddit\.com$/;
const USUAL_COMMENTS = 20;

async function columns(): Promise<Columns> {
  const { decodeHTMLStrict } = await import('entities/decode');
  const prose = columnType((value) => (typeof value === 'string' ? asText(decodeHTMLStrict(value)) : undefined));
  return {
    type: text('dataType'),
    id: text('id'),
    postId: text('postId'),
    subreddit: text('communityName'),
    title: prose('title'),
    text: prose('body'),
    author: text('username'),
    score: number('upVotes'),
    comments: number('numberOfComments', 'numberOfReplies'),
    date: text('createdAt'),
    url: text('url'),
  };
}

function readSubreddit(given: string): string | undefined {
  const path = linkOn(REDDIT_HOST, given)?.pathname;
  return (path ? /^\/r\/(\w{2,21})(?:\/\w*\/?)?$/ : /^(?:\/?r\/)?(\w{2,21})\/?$/i).exec(path ?? given)?.[1];
}

function readPost(given: string): string | undefined {
  const short = linkOn(/^redd\.it$/, given);
  const path = short ? `/comments${short.pathname}` : linkOn(REDDIT_HOST, given)?.pathname;
  const post = /^(?:\/(?:r|user)\/[\w-]+)?\/comments\/\w+/.exec(path ?? '')?.[0];
  return post && `${REDDIT}${post}/`;
}

export const redditScrape = defineActorTool({
  name: 'reddit_scrape',
  title: 'Reddit posts',
  rowKind: 'post',
  description:
    'Reddit posts from subreddits, site-wide searches or links. Comments are extra rows. About $4 per 1,000.',
  example: { subreddits: ['smallbusiness'], maxPostsPerSubreddit: 1 },
  mayLack: ['postId'],
  input: z
    .object({
      subreddits: listOf(readAs(readSubreddit, "a subreddit's name or link"), ignoringCase).optional(),
      searchQueries: phrases.optional(),
      postUrls: listOf(readAs(readPost, 'the full link of a post, with /comments/ in it')).optional(),
      maxPostsPerSubreddit: limit(25, 500).describe('Also per search'),
      includeComments: z.boolean().default(false),
      maxCommentsPerPost: z.number().int().min(0).default(USUAL_COMMENTS),
      sortBy: z.enum(['hot', 'new', 'top', 'rising']).default('hot'),
      timeFilter: z.enum(['hour', 'day', 'week', 'month', 'year', 'all']).optional(),
    })
    .refine(...atLeastOneOf('subreddits', 'searchQueries', 'postUrls')),
  scrape({ subreddits = [], searchQueries = [], postUrls = [], maxPostsPerSubreddit: posts, ...options }) {
    const { includeComments, maxCommentsPerPost, sortBy: sort, timeFilter: time } = options;
    const maxComments = includeComments ? maxCommentsPerPost : 0;
    const run = (queries: Query[], inputFor: (labels: string[]) => JsonObject): ActorRun[] => {
      const limited = (_keys: string[], maxPostCount: number, some: Query[]): JsonObject => ({
        ...inputFor(some.map(({ label }) => label)),
        // The Actor's one hard limit counts every row of the run, comments included.
        maxItems: some.length * maxPostCount * (1 + maxComments),
        maxPostCount,
        maxComments,
        skipComments: !maxComments,
        skipCommunity: true,
        includeMediaLinks: true,
      });
      return runFor(ACTOR, queries, limited, 1 + maxComments);
    };
    const order = { sort, ...(time && { time }) };
    const listingOf = (subreddit: string) => ({ url: `${REDDIT}/${subreddit}/${sort}/${time ? `?t=${time}` : ''}` });
    const linked = postUrls.map((label) => ({ label, key: `t3_${label.split('/').at(-2)}`, limit: 1 }));
    const ignoresTime = time && time !== 'all' && (subreddits.length ? sort !== 'top' : !searchQueries.length);
    return {
      runs: [
        ...run(
          queriesOf(
            subreddits.map((name) => `r/${name}`),
            posts,
          ),
          (names) => ({ startUrls: names.map(listingOf), ...order }),
        ),
        ...searchQueries.flatMap((search) =>
          run(queriesOf([search], posts), (searches) => ({
            searches,
            startUrls: [],
            searchPosts: true,
            searchComments: false,
            ...order,
          })),
        ),
        ...run(linked, (urls) => ({ startUrls: urls.map((url) => ({ url })) })),
      ],
      columns,
      notes: [
        ignoresTime && 'Reddit applies timeFilter only to searches, and to subreddits when sortBy is top.',
        !includeComments &&
          maxCommentsPerPost !== USUAL_COMMENTS &&
          'maxCommentsPerPost applies only with includeComments.',
      ].filter((note) => typeof note === 'string'),
    };
  },
});
