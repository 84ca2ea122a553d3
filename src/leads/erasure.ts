import type { Reply } from '../base/reply.js';
import { unconfirmed } from './choosing.js';
import type { DeletionTerms } from './deleting.js';
import type { Project } from './project.js';
import type { Projects } from './projects.js';

export async function eraseProject(
  projects: Projects,
  project: Project,
  { confirm, dryRun }: DeletionTerms,
): Promise<Reply> {
  const { name, leadCount, searches } = project.summary;
  const whole = `the whole project "${name}" (leads: ${leadCount}, saved searches: ${searches.length})`;
  if (dryRun) return { status: 'estimate', total: leadCount, notes: [`This would delete ${whole}.`] };
  if (!confirm) throw unconfirmed(`With no filter this deletes ${whole}.`);
  const deleted = (await projects.deleteProject(name))?.leadCount ?? 0;
  return { status: 'done', deleted, remaining: 0, notes: [`Deleted ${whole}. The do-not-contact list is kept.`] };
}
