import { z } from 'zod';
import { boolean, flag, number, text } from '../../jobs/scrapes/columns.js';
import { runFor } from '../../jobs/scrapes/scrape.js';
import { defineActorTool } from './kit/actor-tool.js';
import { atLeastOneOf, limit, linkOn, listOf, marketplace, phrases, readAs } from './kit/inputs.js';

const ACTOR = { id: 'junglee/amazon-crawler', unitUsd: 0.005, unitSecs: 10, queryKey: text('input') };
const ENDINGS = 'com co.uk de fr it es ca com.au co.jp in com.mx com.br nl se pl com.be ie com.tr ae sa eg sg co.za';
const AMAZON_HOST = /(^|\.)amazon\.(com?\.)?[a-z]{2,3}$/;
const SHORT_LINK_HOST = /^(a\.co|amzn\.(to|eu|asia))$/;
const FEWEST_ON_A_PAGE = 16;

const columns = {
  title: text('title'),
  asin: text('asin'),
  brand: text('brand'),
  price: number('price.value'),
  listPrice: number('listPrice.value'),
  currency: text('price.currency', 'listPrice.currency'),
  rating: number('stars'),
  reviewCount: number('reviewsCount'),
  inStock: boolean('inStock'),
  monthlySales: text('monthlyPurchaseVolume'),
  seller: text('seller.name'),
  sponsored: flag('categoryPageData.isSponsored'),
  url: text('url'),
};

function readProduct(given: string): string | undefined {
  if (/^(B[A-Z\d]{9}|\d{9}[\dX])$/i.test(given) && /\d/.test(given)) return given.toUpperCase();
  const url = linkOn(AMAZON_HOST, given);
  const asin = url && /\/(?:dp|product|aw\/d)\/([A-Z\d]{10})(?:\/|$)/i.exec(url.pathname)?.[1];
  if (!url || !asin) return linkOn(SHORT_LINK_HOST, given)?.href;
  return `https://www.${url.hostname.replace(/^.*?(?=amazon\.)/, '')}/dp/${asin.toUpperCase()}`;
}

export const amazonSearch = defineActorTool({
  name: 'amazon_search',
  title: 'Search Amazon',
  rowKind: 'product',
  description: 'Amazon products by keyword, link or ASIN: price, rating, stock, seller. About $5 per 1,000.',
  example: { searchQueries: ['coffee mug'], maxResultsPerQuery: 1 },
  input: z
    .object({
      searchQueries: phrases.optional(),
      productUrls: listOf(readAs(readProduct, 'an ASIN or a link to one Amazon product'))
        .optional()
        .describe('Links or ASINs'),
      marketplace: marketplace('amazon', ENDINGS.split(' ')),
      maxResultsPerQuery: limit(20, 100),
    })
    .refine(...atLeastOneOf('searchQueries', 'productUrls')),
  scrape({ searchQueries = [], productUrls = [], marketplace, maxResultsPerQuery }) {
    const site = `https://www.${marketplace}`;
    const searches = searchQueries.map((label) => ({
      label,
      key: `${site}/s?${new URLSearchParams({ k: label })}`,
      limit: maxResultsPerQuery,
    }));
    const products = new Map(productUrls.map((label) => [label.includes('/') ? label : `${site}/dp/${label}`, label]));
    const queries = [...searches, ...[...products].map(([key, label]) => ({ label, key, limit: 1 }))];
    return {
      runs: runFor(ACTOR, queries, (urls, most) => ({
        categoryOrProductUrls: urls.map((url) => ({ url })),
        maxItemsPerStartUrl: most,
        maxSearchPagesPerStartUrl: Math.ceil(most / FEWEST_ON_A_PAGE) + 1,
        scrapeProductDetails: true,
        maxOffers: 0,
        scrapeSellers: false,
        maxProductVariantsAsSeparateResults: 0,
      })),
      columns,
    };
  },
});
