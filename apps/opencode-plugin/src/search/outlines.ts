/** The files that a session has edited, and their outlines for its compaction. */
import path from 'node:path';
import { cutLines } from '../cut-lines.ts';
import type { ToolUse } from '../host.ts';
import type { Session } from '../sessions.ts';
import type { Surroundings } from '../surroundings.ts';

const EDITING_TOOLS = ['edit', 'write', 'multiedit', 'patch', 'apply_patch'];
const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm;
const MAX_REMEMBERED = 50;

/** A subagent's edits are its root's too. */
export async function noteEdits(
  around: Surroundings,
  session: Session,
  { tool, input }: ToolUse,
): Promise<void> {
  if (!EDITING_TOOLS.includes(tool)) return;
  const patched = [...String(input.patchText ?? '').matchAll(PATCHED_FILE)].map(([, file]) =>
    file?.trim(),
  );
  const files = [input.filePath, input.path, ...patched]
    .filter((file) => typeof file === 'string')
    .map((file) => path.resolve(around.host.directory, file));
  for (const each of new Set([session, await around.sessions.get(session.root)])) {
    each.edited = [...new Set([...files, ...each.edited])].slice(0, MAX_REMEMBERED);
  }
}

export async function outlinesOf(
  around: Surroundings,
  session: Session,
): Promise<string | undefined> {
  const { enabled, maxFiles, timeoutMs, budgetChars } = around.settings.compaction;
  if (!enabled) return undefined;
  // Some will be gone, or have no symbols.
  const candidates = session.edited.slice(0, maxFiles * 2);
  const answers = await Promise.allSettled(
    candidates.map((target) =>
      around.call<{ results: unknown[] }>(session, 'explore', { target }, timeoutMs),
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
