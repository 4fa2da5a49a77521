import { isRecord } from '@repohub/core';
import { editTable, placeItem, type Table } from './documents.ts';
import { SERVER_NAME } from './set-up.ts';

type HookEvent = 'SessionStart' | 'PreToolUse';

/** SessionStart fires after compaction too. */
const MATCHERS: Record<HookEvent, Table> = {
  SessionStart: {},
  PreToolUse: { matcher: `^mcp__${SERVER_NAME}__.*` },
};

/** Puts our hooks among the person's, in the form that Codex and Claude Code share. With no `hookFor`, takes them out. */
export function placeHooks(
  document: Table,
  isOurs: (hook: Table) => boolean,
  hookFor: ((event: HookEvent) => Table) | undefined,
): void {
  const isOurHook = (hook: unknown): boolean => isRecord(hook) && isOurs(hook);
  const hooksOf = (group: unknown): unknown[] =>
    isRecord(group) && Array.isArray(group.hooks) ? group.hooks : [];
  const isOurGroup = (group: unknown): boolean =>
    hooksOf(group).length > 0 && hooksOf(group).every(isOurHook);

  editTable(document, 'hooks', (events) => {
    for (const [event, matcher] of Object.entries(MATCHERS)) {
      const groups = events[event];
      // The person may have added a hook of their own to our group.
      for (const group of Array.isArray(groups) ? groups : []) {
        if (!isOurGroup(group) && hooksOf(group).some(isOurHook))
          placeItem(group, 'hooks', isOurHook, undefined);
      }
      placeItem(
        events,
        event,
        isOurGroup,
        hookFor && { ...matcher, hooks: [hookFor(event as HookEvent)] },
      );
    }
  });
}
