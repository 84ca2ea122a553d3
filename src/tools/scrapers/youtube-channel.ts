import { z } from 'zod';
import { day, number, text } from '../../jobs/scrapes/columns.js';
import { queriesOf, runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { atLeastOneOf, ignoringCase, limit, linkOn, listOf, readAs } from './kit/inputs.js';

const ACTOR = { id: 'streamers/youtube-scraper', unitUsd: 0.004, unitSecs: 8, queryKey: text('input') };
const YOUTUBE = 'https://www.youtube.com';
const YOUTUBE_HOST = /(^|\.)youtube\.com$|^youtu\.be$/;

const columns = {
  title: text('title'),
  url: text('url'),
  date: day('date'),
  duration: text('duration'),
  views: number('viewCount'),
  likes: number('likes'),
  comments: number('commentsCount'),
  description: text('text'),
  channel: text('channelName', 'aboutChannelInfo.channelName'),
  channelUrl: text('channelUrl'),
  subscribers: number('numberOfSubscribers', 'aboutChannelInfo.numberOfSubscribers'),
  channelViews: number('channelTotalViews', 'aboutChannelInfo.channelTotalViews'),
  channelVideos: number('channelTotalVideos', 'aboutChannelInfo.channelTotalVideos'),
};

function readChannel(given: string): string | undefined {
  if (/^UC[\w-]{22}$/.test(given)) return `${YOUTUBE}/channel/${given}`;
  const url = linkOn(YOUTUBE_HOST, given);
  const handle = url ? undefined : /^@?([\p{L}\p{M}\p{N}_.-]{1,30})$/u.exec(given)?.[1];
  const path = handle
    ? `/@${encodeURIComponent(handle)}`
    : /^\/(@|channel\/|c\/|user\/)[^/]+/.exec(url?.pathname ?? '')?.[0];
  return path && `${YOUTUBE}${path}`;
}

function readVideo(given: string): string | undefined {
  const url = linkOn(YOUTUBE_HOST, given);
  const inPath = url?.hostname === 'youtu.be' ? /^\/([^/]+)/ : /^\/(?:shorts|live|embed)\/([^/]+)/;
  const id = url ? (url.searchParams.get('v') ?? inPath.exec(url.pathname)?.[1]) : given;
  return /^[\w-]{11}$/.test(id ?? '') ? `${YOUTUBE}/watch?v=${id}` : undefined;
}

export const youtubeChannel = defineActorTool({
  name: 'youtube_channel',
  title: 'YouTube videos',
  rowKind: 'video',
  description: "A channel's newest videos, or given videos: views, likes, subscribers. About $4 per 1,000.",
  example: { channelUrls: ['@NASA'], maxVideosPerChannel: 1 },
  input: z
    .object({
      channelUrls: listOf(readAs(readChannel, "a channel's link, @handle or ID"), ignoringCase)
        .optional()
        .describe('Links or @handles'),
      videoUrls: listOf(readAs(readVideo, "a video's link or ID")).optional(),
      maxVideosPerChannel: limit(15, 100),
    })
    .refine(...atLeastOneOf('channelUrls', 'videoUrls')),
  scrape({ channelUrls = [], videoUrls = [], maxVideosPerChannel }) {
    const queries = [...queriesOf(channelUrls, maxVideosPerChannel), ...queriesOf(videoUrls, 1)];
    return {
      runs: runFor(ACTOR, queries, (urls, maxResults) => ({
        startUrls: urls.map((url) => ({ url })),
        maxResults,
        maxResultsShorts: 0,
        maxResultStreams: 0,
        sortVideosBy: 'NEWEST',
      })),
      columns,
      whyShort: channelUrls.length ? "A channel's Shorts and live streams are not fetched." : undefined,
    };
  },
});
