import { z } from 'zod';
import { LeadlineError } from '../../base/errors.js';
import { nextCall, type Reply } from '../../base/reply.js';
import { nameArgument } from '../../leads/project-name.js';
import { fitNotes } from '../../rows/page.js';
import { defineTool, type ToolContext } from '../tool.js';
import { readSavedCall, type SavedCall } from './saved-call.js';
import { scheduleFor } from './schedule.js';

const ECHOED_BYTES = 1000;

export const saveSearch = defineTool({
  name: 'save_search',
  title: 'Save a search',
  description:
    'Save a call, such as google_maps_leads, in a project, to repeat it for new leads only. Runs nothing; gives its cost and a schedule to paste.',
  input: z.object({
    project: nameArgument,
    name: nameArgument,
    tool: z.string().trim().max(100),
    arguments: z.record(z.string(), z.unknown()).default({}),
    replace: z.boolean().default(true),
  }),
  effect: 'writes',
  async call({ project, name, tool, arguments: given, replace }, context) {
    const call = readSavedCall(project, tool, given, context);
    const { cost, notes = [] } = await estimate(call, context);
    // As given, since what a tool makes of its arguments need not be readable as arguments again.
    const args = Object.fromEntries(Object.entries(given).filter(([key]) => key !== 'project' && key in call.args));
    const search = { name, tool, arguments: args, savedAt: new Date().toISOString() };
    const replaced = await (await context.services.projects()).saveSearch(project, search, { replace });
    const { schedule, note } = scheduleFor({ project, name }, context.services.onApify);
    const isShort = Buffer.byteLength(JSON.stringify(args)) <= ECHOED_BYTES;
    return {
      status: 'done',
      saved: { project, name, tool, ...(isShort && { arguments: args }) },
      ...(replaced && { replaced }),
      ...(cost && { cost }),
      schedule,
      notes: fitNotes(
        [note, ...(cost ? ['Nothing was spent: cost is the estimate for one run.'] : []), ...notes],
        context.caller.replyBytes,
      ),
      next: nextCall('run_saved_search', { project, name }),
    };
  },
});

/** A search that could not run today, for lack of a token or of budget, may well run next week, so it is saved. */
async function estimate({ tool, args }: SavedCall, context: ToolContext): Promise<Pick<Reply, 'cost' | 'notes'>> {
  const { cost, notes, error } = await tool.call({ ...args, dryRun: true }, context).catch((failure): Reply => {
    if (!(failure instanceof LeadlineError)) throw failure;
    if (failure.code !== 'over_budget' && failure.code !== 'no_token') throw failure;
    return { status: 'failed', error: failure.info };
  });
  return { cost, notes: error ? [`It could not run now. ${error.message}`] : notes };
}
