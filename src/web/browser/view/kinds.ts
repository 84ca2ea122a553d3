import type { Row, RowKind } from '../../../base/reply.js';

export interface KindColumn {
  field: string;
  label?: string;
  /** Fields shown in small print below it. */
  under?: string[];
  /** The field that holds the address that it links to. */
  link?: string;
}

type Nouns = [one: string, many?: string];

/** Rows that stand among a kind's own, and are counted apart from them. */
interface OtherRows {
  nouns: Nouns;
  where: string;
  holds(row: Row): boolean;
}

export interface RowView {
  nouns: Nouns;
  /** The most useful first, since a narrow table leaves out the last. */
  columns: (KindColumn | string)[];
  others?: OtherRows[];
}

const titled = (label: string, ...under: string[]): KindColumn => ({ field: 'title', label, link: 'url', under });
const having = (field: string, ...nouns: Nouns): OtherRows => ({
  nouns,
  where: `${field} present`,
  holds: (row) => field in row,
});

const UNREAD_PAGES = having('error', 'page not read', 'pages not read');
const CONTACT: KindColumn = { field: 'contactName', under: ['contactRole'] };
const BUSINESS_COLUMNS: RowView['columns'] = [
  { field: 'name', link: 'url', under: ['closed', 'category', 'address'] },
  { field: 'emails', under: ['emailCheck'] },
  'phone',
  { field: 'website', under: ['siteIssues', 'socials'] },
  CONTACT,
  'rating',
  'reviewCount',
  'notes',
];

export const KINDS: Record<RowKind, RowView> = {
  lead: { nouns: ['lead'], columns: BUSINESS_COLUMNS },
  business: { nouns: ['business', 'businesses'], columns: BUSINESS_COLUMNS },
  company: {
    nouns: ['company', 'companies'],
    columns: [{ field: 'name', link: 'url', under: ['industries', 'address'] }, 'website', 'employees', 'followers'],
  },
  site: {
    nouns: ['site'],
    columns: [
      { field: 'input', label: 'Site', under: ['about', 'techStack'] },
      { field: 'status', under: ['siteIssues', 'reason'] },
      'emails',
      'phones',
      CONTACT,
      'socials',
    ],
  },
  passage: {
    nouns: ['passage'],
    columns: [
      { field: 'title', label: 'Page', under: ['url', 'error'] },
      { field: 'markdown', label: 'Text' },
    ],
    others: [UNREAD_PAGES],
  },
  plan: {
    nouns: ['plan'],
    columns: [
      { field: 'plan', under: ['url', 'error'] },
      'price',
      'features',
      'change',
      { field: 'markdown', label: 'Text' },
    ],
    others: [
      {
        nouns: ['removed plan'],
        where: 'change contains removed',
        holds: ({ change }) => String(change).includes('removed'),
      },
      having('markdown', 'passage of text', 'passages of text'),
      UNREAD_PAGES,
    ],
  },
  review: {
    nouns: ['review'],
    columns: [
      { field: 'author', under: ['place', 'company'] },
      'rating',
      'title',
      { field: 'text', label: 'Review' },
      'date',
    ],
  },
  post: {
    nouns: ['post'],
    columns: [titled('Post', 'subreddit', 'author'), 'text', 'score', 'comments', 'date'],
    others: [{ nouns: ['comment'], where: 'type=comment', holds: ({ type }) => type === 'comment' }],
  },
  video: {
    nouns: ['video'],
    columns: [titled('Video', 'channel', 'author', 'duration'), 'views', 'likes', 'comments', 'date', 'shares'],
  },
  result: { nouns: ['result'], columns: [titled('Result', 'url'), 'description', 'position', 'query'] },
  product: {
    nouns: ['product'],
    columns: [titled('Product', 'brand', 'condition'), 'price', 'rating', 'reviewCount', 'seller', 'date'],
  },
  posting: {
    nouns: ['job posting'],
    columns: [titled('Job', 'company'), 'location', 'salary', 'jobType', 'date'],
  },
};

/** An Actor's own rows, of which nothing may be assumed. */
export const ANY_ROWS: RowView = { nouns: ['row'], columns: [] };
