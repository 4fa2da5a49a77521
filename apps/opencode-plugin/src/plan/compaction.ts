import type { ReadReply } from '@repohub/workplan';
import { cutLines, type Session } from '../plugin.ts';

const HEADING = [
  '# repohub: where the work stands',
  "This is the hub's record, which outlasts the summary. Keep its plan id and task ids exactly, and add what it lacks.",
].join('\n');

/** The briefing, then the open tasks in full and the latest changes to the plan, as far as they fit. */
export async function planForCompaction(session: Session): Promise<string | undefined> {
  const { plan, compaction } = session.plugin.settings;
  if (!plan.injectCompactionContext) return undefined;
  const ask = <Reply>(tool: string, input: object) =>
    session.call<Reply>(tool, input, compaction.timeoutMs);
  const budget = plan.compactionContextMaxChars - HEADING.length;

  const briefing = await ask<{ planID?: string }>('briefing', {
    budget_chars: Math.floor(budget / 2),
  });
  if (!briefing.reply.planID) return `${HEADING}\n${briefing.text}`;
  const [active, history] = await Promise.all([
    ask<ReadReply>('workplan_read', { view: 'active' }),
    ask<ReadReply>('workplan_read', { view: 'history' }),
  ]);
  const events = (history.reply.events ?? [])
    .slice(0, plan.recentHistoryLimit)
    .map(({ revision, taskID, type, change }) => `  ${revision} ${taskID ?? type} ${change}`);
  const changes =
    events.length > 0
      ? cutLines(['Latest changes to the plan:', ...events].join('\n'), budget / 6)
      : '';
  const open = cutLines(
    `Open tasks:\n${active.text}`,
    budget - briefing.text.length - changes.length - 3,
  );
  return [HEADING, briefing.text, open, changes].join('\n');
}
