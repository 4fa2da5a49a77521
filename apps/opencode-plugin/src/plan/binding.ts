/** A delegation's task, as it is written into the subagent's prompt and read from there again. */

import { Refusal } from '../opencode.ts';

const MARKER = /^\s*\[(T-\d{3,})\]/;
/** What was meant as a marker: at the start also `[T-3]`, `[t003]` or `[T-abc]`, but nowhere `list[t-1]`. */
const ATTEMPT = /^\s*\[\s*[Tt](?:[-_ ]?\d|-)|(?<!\w)\[T-\d+\]/g;

const OPENING = /^<repohub-task(?: plan="([\w-]+)" task="(T-\d+)" revision="(\d+)")?>$/m;
const CLOSING = '</repohub-task>';

/** The task that a subagent was given. */
export interface Binding {
  planID: string;
  taskID: string;
  /** The plan's, when the task was delegated. */
  revision: number;
  hasRead: boolean;
}

/** The task that a delegation's description names. A bad attempt to name one is refused. */
export function markerIn(description: string): string | undefined {
  const attempts = description.match(ATTEMPT)?.length ?? 0;
  const taskID = MARKER.exec(description)?.[1];
  if (attempts === 0 || (taskID && attempts === 1)) return taskID;
  throw refusal(
    'TASK_BINDING_INVALID',
    'Start the description with exactly one task id, as in "[T-003] Add the cache", or name none.',
  );
}

export function refusal(code: string, message: string): Refusal {
  return new Refusal(`${code}: ${message}`);
}

export function readCall(readTool: string, taskID: string): string {
  return `${readTool} ${JSON.stringify({ view: 'task', taskID })}`;
}

export function boundPrompt(
  prompt: string,
  { planID, taskID, revision }: Omit<Binding, 'hasRead'>,
  readTool: string,
  /** Given for a shared plan. */
  claimTool?: string,
): string {
  return [
    `<repohub-task plan="${planID}" task="${taskID}" revision="${revision}">`,
    `You are bound to task ${taskID} of ${planID}. Before any other tool, call ${readCall(readTool, taskID)}`,
    claimTool
      ? `The plan is shared, so then call ${claimTool} ${JSON.stringify({ planID, taskID })}, and complete the task yourself.`
      : 'You can read the plan but not change it. Report your evidence to the main agent, which records it.',
    CLOSING,
    withoutBlock(prompt),
  ].join('\n');
}

export function unboundPrompt(prompt: string): string {
  const warning =
    'Warning: this delegation is bound to no task, since its description starts with no [T-NNN].';
  return ['<repohub-task>', warning, CLOSING, withoutBlock(prompt)].join('\n');
}

/** Undefined if the prompt says nothing of it, and null if it says that there is none. */
export function bindingIn(prompt: string): Binding | null | undefined {
  const [opening, planID, taskID, revision] = OPENING.exec(prompt) ?? [];
  if (!opening) return undefined;
  return planID && taskID ? { planID, taskID, revision: Number(revision), hasRead: false } : null;
}

/** A model that has seen its earlier delegations may copy their block into the next. */
function withoutBlock(prompt: string): string {
  const end = prompt.indexOf(CLOSING);
  const hasBlock = prompt.trimStart().startsWith('<repohub-task') && end >= 0;
  return hasBlock ? prompt.slice(end + CLOSING.length).trimStart() : prompt;
}
