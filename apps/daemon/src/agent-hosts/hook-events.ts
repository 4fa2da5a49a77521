/** Answers the hook events of Codex and Claude Code, which share one format. */

import { checkDepth, pathField } from '@repohub/core';
import { HOOK_TOOL } from '@repohub/core/hub';
import { parseExactly } from '@repohub/core/schemas';
import type { Logger } from 'pino';
import * as z from 'zod';
import { defineOperation } from '../define-operation.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Caller, Injected } from '../dispatch/tool-call.ts';
import { failureResult, type ToolResult, toFailure } from '../dispatch/tool-result.ts';
import type { Surface } from '../surfaces/surface.ts';

const sessionId = z.string().min(1).max(256);

// Hosts send more than this, and add to it.
const hookEvent = z.object({
  hook_event_name: z.enum(['SessionStart', 'PreToolUse']),
  cwd: pathField,
  /** In a subagent, this is still the root's. */
  session_id: sessionId,
  agent_id: sessionId.optional(),
  tool_input: z.record(z.string(), z.unknown()).nullish(),
  /** Codex changes a call's arguments only for a hook that allows it, and asks its person all the same. */
  allow: z.boolean().optional(),
});

export const hookOperation = defineOperation({ input: hookEvent, handler: answerHook });

async function answerHook(
  event: z.output<typeof hookEvent>,
  { caller, dispatcher }: { caller: Caller; dispatcher: Dispatcher },
): Promise<object> {
  const { hook_event_name: hookEventName, cwd, session_id, agent_id, tool_input, allow } = event;
  const session = agent_id ?? caller.sessionHint ?? session_id;
  // A root session names itself as its parent, which overrides any parent that the model made up.
  const injected: Injected = { cwd, session, parent_session: session_id };

  if (hookEventName === 'PreToolUse') {
    const updatedInput = { ...tool_input, ...injected };
    const permissionDecision = allow ? 'allow' : undefined;
    return { hookSpecificOutput: { hookEventName, permissionDecision, updatedInput } };
  }

  const briefing = await dispatcher.call('briefing', injected, { ...caller, resultMode: 'text' });
  // Outside a project, the session starts as if there were no hook.
  if (briefing.isError) return {};
  const additionalContext =
    'The repohub briefing, which its tool briefing repeats. Its tools know this folder, so ' +
    `leave project out.\n${briefing.content[0]?.text}`;
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

/** A Codex hook can call a tool that is not listed, which spares it a process for each event. */
export function withHookTool(surface: Surface, dispatcher: Dispatcher, log: Logger): Surface {
  return {
    list: (principal) => surface.list(principal),
    guide: (principal) => surface.guide(principal),
    async call(name, given, caller): Promise<ToolResult> {
      if (name !== HOOK_TOOL) return surface.call(name, given, caller);
      try {
        checkDepth(given);
        const event = parseExactly(hookEvent, given);
        const text = JSON.stringify(await answerHook(event, { caller, dispatcher }));
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        return failureResult(toFailure(error, log));
      }
    },
  };
}
