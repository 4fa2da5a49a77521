/** The delegated side: a bound subagent reads its task before it does anything else. */

import type { HostPlan } from '@repohub/core/hub';
import type { Arguments, HistoryEntry, ToolUse } from '../opencode.ts';
import { cutLines, type Plugin, type Session } from '../plugin.ts';
import { type Binding, bindingIn, boundPrompt, readCall, refusal } from './binding.ts';

const READ = 'workplan_read';
/** `execute` only wraps other calls, which are each checked, and `invalid` is how a call fails. */
const PASSING_TOOLS = ['execute', 'invalid'];

/** After a restart, the session's history tells its binding, and whether it has read its task. */
async function bindingOf(session: Session): Promise<Binding | null> {
  if (session.root === session.id) return null;
  if (session.binding === undefined) {
    const history = await session.plugin.opencode.historyOf(session.id);
    session.binding ??= history.reduce<Binding | null>(
      (binding, next) => after(session.plugin, binding, next),
      null,
    );
  }
  return session.binding;
}

export async function follow(session: Session, happening: HistoryEntry): Promise<void> {
  if (session.root !== session.id)
    session.binding = after(session.plugin, await bindingOf(session), happening);
}

export async function requireFirstRead(session: Session, use: ToolUse): Promise<void> {
  const { plugin } = session;
  const binding = await bindingOf(session);
  // An agent that may not call the hub is shown its task instead.
  if (!binding || !plugin.tools.canRead(READ, session.isOffered)) return;
  if (PASSING_TOOLS.includes(use.tool) || isOwnClaim(plugin, use, binding)) return;
  const read = plugin.tools.argumentsFor(READ, use);
  if (read === null || (binding.hasRead && !read)) return;

  // With the hub away this throws, and the call goes ahead.
  const mismatch = mismatchOf(binding, (await session.context()).plan);
  if (mismatch) throw refusal('TASK_BINDING_PLAN_MISMATCH', mismatch);
  if (binding.hasRead || (read && isOwnTask(read, binding))) return;
  throw refusal(
    'TASK_INITIAL_READ_REQUIRED',
    `First call ${readCall(plugin.tools.wordingFor(READ), binding.taskID)}`,
  );
}

/** What a bound subagent is told at each step, since its prompt may have been compacted away. */
export async function bindingNote(
  session: Session,
  plan: HostPlan | undefined,
): Promise<string | undefined> {
  const binding = await bindingOf(session);
  if (!binding) return undefined;
  const { taskID, planID, hasRead } = binding;
  const { tools, settings } = session.plugin;
  const bound = `You are bound to task ${taskID} of ${planID}, whichever task is current.`;
  const mismatch = mismatchOf(binding, plan);
  if (mismatch) return `${bound} ${mismatch}`;
  if (tools.canRead(READ, session.isOffered)) {
    return hasRead
      ? bound
      : `${bound} Before any other tool, call ${readCall(tools.wordingFor(READ), taskID)}`;
  }
  const { text } = await session.call(READ, { view: 'task', taskID }, settings.timeoutMs);
  return `${bound} You have no tool to read it with, so here it is:\n${cutLines(text, settings.plan.systemContextMaxChars)}`;
}

/** The shortest history that gives a session's binding again. Undefined for a root, which has none. */
export async function essentialHistory(session: Session): Promise<HistoryEntry[] | undefined> {
  if (session.root === session.id) return undefined;
  const binding = await bindingOf(session);
  if (!binding) return [];
  const tool = session.plugin.tools.nameOf(READ);
  const read = { tool, input: { taskID: binding.taskID } };
  return [{ prompt: boundPrompt('', binding, tool) }, ...(binding.hasRead ? [read] : [])];
}

function after(plugin: Plugin, binding: Binding | null, happening: HistoryEntry): Binding | null {
  if ('prompt' in happening) {
    const stated = bindingIn(happening.prompt);
    return stated === undefined ? binding : stated;
  }
  if (!binding) return null;
  const read = plugin.tools.argumentsFor(READ, happening);
  const hasRead = (read && isOwnTask(read, binding)) || isOwnClaim(plugin, happening, binding);
  return hasRead ? { ...binding, hasRead: true } : binding;
}

/** A claim answers with the task, and so counts as reading it. */
function isOwnClaim(
  { tools }: Plugin,
  { tool, input }: Pick<ToolUse, 'tool' | 'input'>,
  binding: Binding,
): boolean {
  return tool === tools.nameOf('workplan_claim') && isOwnTask(input, binding);
}

/** Models fill arguments that they do not mean with null or nothing, which the hub ignores too. */
function isOwnTask({ view, taskID, planID, cursor }: Arguments, binding: Binding): boolean {
  const isTaskView = !view || String(view).toLowerCase() === 'task';
  const isOwnPlan = !planID || planID === binding.planID;
  return isTaskView && isOwnPlan && !cursor && String(taskID).toUpperCase() === binding.taskID;
}

function mismatchOf({ planID }: Binding, plan: HostPlan | undefined): string | undefined {
  if (plan?.planID === planID || plan?.isUnreadable) return undefined;
  return `The main agent no longer has ${planID}. Stop, and ask it to delegate again.`;
}
