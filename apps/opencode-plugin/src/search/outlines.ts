/** The files that a session has edited, and their outlines for its compaction. */
import path from 'node:path';
import type { HistoryEntry, ToolUse } from '../opencode.ts';
import { cutLines, type Plugin, type Session } from '../plugin.ts';

const EDITING_TOOLS = ['edit', 'write', 'multiedit', 'patch', 'apply_patch'];
const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm;
const MAX_REMEMBERED = 50;

/** A subagent's edits are its root's too. */
export async function noteEdits(session: Session, use: ToolUse): Promise<void> {
  const files = filesEditedBy(session.plugin, use);
  if (files.length === 0) return;
  for (const each of new Set([session, await session.plugin.session(session.root)])) {
    each.edited = [...new Set([...files, ...each.edited])].slice(0, MAX_REMEMBERED);
  }
}

function filesEditedBy({ opencode }: Plugin, happening: HistoryEntry): string[] {
  if (!('tool' in happening) || !EDITING_TOOLS.includes(happening.tool)) return [];
  const { filePath, path: ownPath, patchText = '' } = happening.input;
  const patched = [...String(patchText).matchAll(PATCHED_FILE)].map(([, file]) => file?.trim());
  return [filePath, ownPath, ...patched]
    .filter((file) => typeof file === 'string')
    .map((file) => path.resolve(opencode.directory, file));
}

export async function outlinesOf(session: Session): Promise<string | undefined> {
  const { plugin } = session;
  const { enabled, maxFiles, timeoutMs, budgetChars } = plugin.settings.compaction;
  if (!enabled) return undefined;
  // The history has the edits from before a restart.
  const earlier = (await plugin.opencode.historyOf(session.id))
    .flatMap((each) => filesEditedBy(plugin, each))
    .reverse();
  // Some will be gone, or have no symbols.
  const candidates = [...new Set([...session.edited, ...earlier])].slice(0, maxFiles * 2);
  const answers = await Promise.allSettled(
    candidates.map((target) =>
      session.call<{ results: unknown[] }>('explore', { target }, timeoutMs),
    ),
  );
  const outlines = answers
    .flatMap((answer) =>
      answer.status === 'fulfilled' && answer.value.reply.results.length > 0
        ? [answer.value.text]
        : [],
    )
    .slice(0, maxFiles);
  if (outlines.length === 0) return undefined;
  const share = Math.floor(budgetChars / outlines.length);
  return [
    '# repohub: outlines of the files edited last',
    'Keep the symbols and lines that the remaining work needs.',
    ...outlines.map((outline) => cutLines(outline, share)),
  ].join('\n');
}
