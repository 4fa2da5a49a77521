/** The delegating side: checks a description's `[T-NNN]`, and writes the binding into the prompt. */
import { HubError } from '@repohub/core';
import type { ReadReply } from '@repohub/workplan';
import type { Arguments } from '../opencode.ts';
import type { Session } from '../plugin.ts';
import { boundPrompt, markerIn, refusal, unboundPrompt } from './binding.ts';

export const DELEGATING_TOOLS = ['task', 'subagent'];

const NO_SUCH_TASK = ['TASK_NOT_FOUND', 'PLAN_NOT_FOUND', 'PLAN_TRANSFERRED'];

/** The subagent's prompt, or undefined to leave it as it is. */
export async function promptFor(session: Session, input: Arguments): Promise<string | undefined> {
  const { description, prompt } = input;
  if (typeof description !== 'string' || typeof prompt !== 'string') return undefined;
  const mayBeExempt = session.plugin.settings.plan.exemptAgents.includes(
    String(input.subagent_type ?? input.agent),
  );
  // An agent that splits work into tasks runs before there is a plan, so it needs no task id then.
  if (mayBeExempt && !(await session.context()).plan?.isActive) return undefined;

  const taskID = markerIn(description);
  const { project, plan } = await session.context();
  if (!project && !plan?.planID) return undefined;
  if (taskID) return bind(session, taskID, prompt);
  session.plugin.log.note('delegation', 'A delegation names no task, and goes on unbound.');
  return unboundPrompt(prompt);
}

async function bind(session: Session, taskID: string, prompt: string): Promise<string> {
  const { settings, tools, log } = session.plugin;
  const { reply } = await session
    .call<ReadReply>('workplan_read', { view: 'task', taskID }, settings.timeoutMs)
    .catch((error: unknown) => {
      if (!(error instanceof HubError) || !NO_SUCH_TASK.includes(error.code)) throw error;
      log.note('delegation', `Refused ${taskID}: ${error.code}.`);
      throw refusal('TASK_BINDING_INVALID', `${taskID} cannot be delegated. ${error.message}`);
    });
  const { planID, revision, shared, task } = reply;
  if (task?.status === 'cancelled') {
    throw refusal(
      'TASK_BINDING_INVALID',
      `${taskID} is cancelled. Reopen it, or delegate another task.`,
    );
  }
  log.note('delegation', `Bound a subagent to ${taskID} at revision ${revision}.`);
  const binding = { planID, taskID: task?.id ?? taskID, revision };
  return boundPrompt(
    prompt,
    binding,
    tools.wordingFor('workplan_read'),
    shared && 'workplan_claim',
  );
}
