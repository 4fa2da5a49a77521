/** Our server and our hooks, among the person's own in a host's settings. */

import { isRecord } from '@repohub/core';
import type { UrlOptions } from '@repohub/daemon/client';
import { editTable, placeItem, type Table } from './documents.ts';
import { SERVER_NAME, type SetUp } from './set-up.ts';

type HookEvent = 'SessionStart' | 'PreToolUse';

/** SessionStart fires after compaction too. */
const MATCHERS: Record<HookEvent, Table> = {
  SessionStart: {},
  PreToolUse: { matcher: `^mcp__${SERVER_NAME}__.*` },
};

/** Codex and Claude Code show their model the structured result where there is one, and it is the larger. */
const CHEAPEST: UrlOptions = { tool_surface: 'core.v1', result_content: 'text' };

/** How one host's entry for a server is written. */
export interface ServerForm {
  /** These keys belong to a stdio server or name another token, so they would conflict with ours. */
  replacedKeys: string[];
  /** The tables of fixed headers, where a token would be used in place of the host's own. */
  headerKeys: string[];
  fill(entry: Table, url: string, setUp: SetUp): void;
}

export function placeServer(servers: Table, form: ServerForm, setUp: SetUp): void {
  if (setUp.isRemoval) {
    delete servers[SERVER_NAME];
    return;
  }
  editTable(servers, SERVER_NAME, (entry) => {
    for (const key of form.replacedKeys) delete entry[key];
    for (const key of form.headerKeys) editTable(entry, key, dropAuthorization);
    form.fill(entry, withChoices(setUp.url, entry), setUp);
  });
}

function dropAuthorization(headers: Table): void {
  for (const name of Object.keys(headers))
    if (name.toLowerCase() === 'authorization') delete headers[name];
}

/** The person's own choices are kept, from `url` or else from the entry's earlier one. */
function withChoices(url: string, entry: Table): string {
  const [address] = url.split('?');
  const query = /\?(.*)/.exec(url.includes('?') ? url : String(entry.url))?.[1] ?? '';
  const chosen = [...new URLSearchParams(query).keys()].map((key) => key.replaceAll('-', '_'));
  // Codex's lists of tools could name one that core.v1 reaches only through call_tool.
  if (entry.enabled_tools || entry.disabled_tools) chosen.push('tool_surface');
  const added = Object.entries(CHEAPEST).filter(([key]) => !chosen.includes(key));
  return `${address}?${[query, ...added.map((pair) => pair.join('='))].filter(Boolean).join('&')}`;
}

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
      const ourGroup = hookFor && { ...matcher, hooks: [hookFor(event as HookEvent)] };
      placeItem(events, event, isOurGroup, ourGroup);
    }
  });
}
