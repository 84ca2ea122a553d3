import { LeadlineError } from '../../../base/errors.js';
import { compact, isObject, type JsonObject } from '../../../base/json.js';
import { h } from '../dom.js';
import type { Host } from '../view/host.js';
import { token } from './token.js';

const given = document.querySelector('main')?.dataset ?? {};
const root = given.root ?? '';

/** Whether the server can pay for Google Maps. */
export const hasApifyToken = given.apify !== undefined;

export function projectUrl(project: string): string {
  return `${root}/projects/${encodeURIComponent(project)}`;
}

type RouteQuery = Record<string, string | number | boolean | undefined>;

function queryOf(query: RouteQuery): URLSearchParams {
  return new URLSearchParams(Object.entries(compact(query)).map(([name, value]) => [name, String(value)]));
}

async function post<Answer>(path: string, body: BodyInit, type: string): Promise<Answer> {
  const headers = { 'Content-Type': type, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { method: 'POST', headers, body }).catch(() => {
    throw new Error('The server did not answer. Check that it is still running.');
  });
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer as Answer;
  if (response.status === 401) throw new Error('The server did not accept your token. Reload the page to enter it.');
  const { code, message = `The server said ${response.status}.` } = isObject(answer) ? answer : {};
  throw new LeadlineError(String(code), String(message));
}

/** On a project's page, the address names the project. */
export function postJson<Answer>(route: string, body: JsonObject): Promise<Answer> {
  const { project } = given;
  const [base, sent] = project ? [projectUrl(project), { ...body, project: undefined }] : [`${root}/page`, body];
  return post(`${base}/${route}`, JSON.stringify(sent), 'application/json');
}

export const host: Host = {
  pageSize: 25,
  call: (tool, args, waitSecs) => postJson(`tools/${tool}?${queryOf({ wait: waitSecs })}`, args),
  open: (href) => h('a', { href, target: '_blank', rel: 'noopener noreferrer' }).click(),
};

/** A file is no JSON, so it goes to the REST route. */
export function upload<Answer>(project: string, file: File, query: RouteQuery): Promise<Answer> {
  const path = `${root}/api/v1/projects/${encodeURIComponent(project)}/leads?${queryOf(query)}`;
  return post(path, file, 'application/octet-stream');
}
