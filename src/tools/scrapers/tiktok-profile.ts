import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import type { Query } from '../../jobs/kind.js';
import { day, flag, number, text } from '../../jobs/scrapes/columns.js';
import { runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { atLeastOneOf, limit, linkOn, listOf, readAs } from './kit/inputs.js';

// The unit price is that of its sibling, clockworks/tiktok-profile-scraper, until Apify gives the current one.
const ACTOR = {
  id: 'clockworks/tiktok-scraper',
  unitUsd: 0.003,
  minCapUsd: 0.5,
  unitSecs: 5,
  queryKey: text('input', 'searchHashtag.name', 'authorMeta.name'),
};

const NO_DOWNLOADS = {
  shouldDownloadVideos: false,
  shouldDownloadCovers: false,
  shouldDownloadAvatars: false,
  shouldDownloadMusicCovers: false,
  shouldDownloadSlideshowImages: false,
};

const columns = {
  text: text('text'),
  url: text('webVideoUrl'),
  date: day('createTimeISO'),
  seconds: number('videoMeta.duration'),
  views: number('playCount'),
  likes: number('diggCount'),
  comments: number('commentCount'),
  shares: number('shareCount'),
  saves: number('collectCount'),
  author: text('authorMeta.name'),
  authorName: text('authorMeta.nickName'),
  bio: text('authorMeta.signature'),
  website: text('authorMeta.bioLink'),
  verified: flag('authorMeta.verified'),
  followers: number('authorMeta.fans'),
  authorLikes: number('authorMeta.heart'),
  authorVideos: number('authorMeta.video'),
};

function reader(inLink: RegExp, typed: RegExp): (given: string) => string | undefined {
  return (given) => {
    const url = linkOn(/(^|\.)tiktok\.com$/, given);
    return (url ? inLink.exec(percentDecode(url.pathname)) : typed.exec(given))?.[1]?.toLowerCase();
  };
}

const readProfile = reader(/^\/@([\w.]+)\/?$/, /^@?([\w.]{1,24})$/);
const readHashtag = reader(/^\/tag\/([\p{L}\p{M}\p{N}_]+)\/?$/u, /^#?([^\s#@/,.]+)$/);

function marked(mark: string, names: string[], most: number): Query[] {
  return names.map((key) => ({ label: `${mark}${key}`, key, limit: most }));
}

export const tiktokProfile = defineActorTool({
  name: 'tiktok_profile',
  title: 'TikTok videos',
  rowKind: 'video',
  description: 'Latest TikTok videos of profiles or hashtags: views, likes, followers, bio. About $3 per 1,000.',
  example: { profileUrls: ['@tiktok'], maxPostsPerProfile: 1 },
  mayLack: ['website'],
  input: z
    .object({
      profileUrls: listOf(readAs(readProfile, "a profile's link or @name")).optional().describe('Links or @names'),
      hashtags: listOf(readAs(readHashtag, 'one hashtag')).optional(),
      maxPostsPerProfile: limit(10, 100),
      maxResultsPerHashtag: limit(10, 100),
    })
    .refine(...atLeastOneOf('profileUrls', 'hashtags')),
  scrape: ({ profileUrls = [], hashtags = [], maxPostsPerProfile, maxResultsPerHashtag }) => ({
    // The Actor has one limit for both kinds, so each kind gets its own run.
    runs: [
      ...runFor(ACTOR, marked('@', profileUrls, maxPostsPerProfile), (profiles, resultsPerPage) => ({
        profiles,
        resultsPerPage,
        profileScrapeSections: ['videos'],
        profileSorting: 'latest',
        ...NO_DOWNLOADS,
      })),
      ...runFor(ACTOR, marked('#', hashtags, maxResultsPerHashtag), (tags, resultsPerPage) => ({
        hashtags: tags,
        resultsPerPage,
        ...NO_DOWNLOADS,
      })),
    ],
    columns,
  }),
});
