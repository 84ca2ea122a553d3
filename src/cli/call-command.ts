import { text as readText } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { LeadlineError, messageOf } from '../base/errors.js';
import { redact } from '../base/redact.js';
import type { Reply, Row } from '../base/reply.js';
import type { Services } from '../tools/tool.js';
import type { CallCommand } from './command-line.js';
import { callToFile } from './out-file.js';
import { type CommandTerms, WholeCall, withoutPage } from './whole-call.js';

const EXIT = { finished: 0, failed: 1, stillRunning: 2 };

/** `leadline call`. Gives the exit code. */
export async function callCommand(
  services: Services,
  { tool, json, out, preset }: CallCommand,
  terms: CommandTerms,
): Promise<number> {
  const request = { tool, args: parseArguments(json === '-' ? await readText(process.stdin) : json) };
  const call = new WholeCall(services, request, terms);
  const reply = await (out === undefined ? call.finish() : callToFile(services, request, { out, preset }, terms));
  await pipeline(async function* () {
    for await (const text of asJson(reply, call.rows(reply))) yield redact(text, terms.token);
  }, process.stdout).catch((error) => {
    // A reader such as `head` has all that it wants.
    if (error.code !== 'EPIPE') throw error;
  });
  await call.delivered();
  if (reply.error) console.error(`leadline: ${reply.error.message}`);
  if (reply.error || reply.status === 'failed') return EXIT.failed;
  return reply.status === 'running' ? EXIT.stillRunning : EXIT.finished;
}

function parseArguments(json = '{}'): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const advice = `Quote them for your shell, as in '{"domains":["example.com"]}'.`;
    throw new LeadlineError('invalid_arguments', `The arguments are not JSON (${messageOf(error)}). ${advice}`);
  }
}

async function* asJson(reply: Reply, rows: AsyncIterable<Row[]>): AsyncGenerator<string> {
  const frame = JSON.stringify(withoutPage(reply));
  if (!reply.items) return yield `${frame}\n`;
  yield `${frame.slice(0, -1)},"items":[`;
  let separator = '\n';
  for await (const batch of rows) {
    if (!batch.length) continue;
    yield separator + batch.map((row) => JSON.stringify(row)).join(',\n');
    separator = ',\n';
  }
  yield '\n]}\n';
}
