/**
 * A search that found nothing had the wrong folder, filter, letter case or name. The hub looks
 * without the first three, and then by the pattern's words.
 */
import path from 'node:path';
import { hasCode, preview, printable } from '@repohub/core';
import type { HostProject } from '@repohub/core/hub';
import { piecesOf } from '@repohub/core/words';
import type { RankedReply, SearchReply } from '@repohub/search/tools';
import type { ToolUse } from '../opencode.ts';
import type { Session } from '../plugin.ts';

const MAX_PATTERN_LENGTH = 1000;

export async function rescue(
  session: Session,
  { tool, input }: ToolUse,
  { alias }: HostProject,
): Promise<string | undefined> {
  const { plugin } = session;
  const { pattern } = input;
  if (typeof pattern !== 'string' || pattern.length > MAX_PATTERN_LENGTH) return undefined;
  const wanted = tool === 'glob' ? nameIn(pattern) : pattern;
  if (!wanted) return undefined;

  const textMode = input.literal ? 'exact' : 'regex';
  const mode = tool === 'glob' ? 'filename' : textMode;
  const opening = `[repohub] ${tool} found nothing, but`;
  const quoted = JSON.stringify(preview(wanted, 100));
  const lines = await matchesOf(session, mode, wanted);
  if (lines.length > 0) {
    plugin.log.note('rescue', `Found matches for an empty ${tool}.`);
    return [
      `${opening} the whole of project "${alias}", in any letter case, has ${quoted} here:`,
      ...lines,
    ].join('\n');
  }

  const related = await relatedTo(session, wanted);
  if (related.length === 0) return undefined;
  plugin.log.note('rescue', `Found related code for an empty ${tool}.`);
  return [
    `${opening} project "${alias}" has related code. None of it matches ${quoted}:`,
    ...related,
    `${plugin.tools.wordingFor('get_chunk')} gives the text of each.`,
  ].join('\n');
}

/** The longest plain part of a glob's file name, without its ending. A glob of only wildcards has none. */
function nameIn(glob: string): string | undefined {
  const stem = path.posix
    .basename(glob)
    .replace(/\{[^}]*\}|\[[^\]]*\]/g, '*')
    .replace(/(?<=.)\..*$/, '');
  const [longest = ''] = stem.split(/[*?]+/).sort((left, right) => right.length - left.length);
  return longest.length >= 3 ? longest : undefined;
}

async function matchesOf(session: Session, mode: string, pattern: string): Promise<string[]> {
  const { rescueLimit, rescueTimeoutMs } = session.plugin.settings.guards;
  const input = {
    mode,
    pattern,
    item_limit: rescueLimit,
    max_matches: 1000,
    time_limit_ms: Math.ceil(rescueTimeoutMs / 2),
  };
  try {
    const { reply } = await session.call<SearchReply>('workspace_search', input, rescueTimeoutMs);
    const lines = reply.items.map(({ path, line, text = '' }) =>
      line === undefined
        ? `  ${printable(path)}`
        : `  ${printable(path)}:${line}: ${preview(text, 160)}`,
    );
    const more = (reply.counts.matched ?? 0) - lines.length;
    const bound = reply.counts.relation === 'exact' ? '' : 'at least ';
    const rest = `${session.plugin.tools.wordingFor('workspace_search')} has ${bound}${more} more.`;
    return more > 0 ? [...lines, rest] : lines;
  } catch (error) {
    // A pattern that is not a valid regex may have been meant as plain text.
    if (mode === 'regex' && hasCode(error, 'invalid_argument'))
      return matchesOf(session, 'exact', pattern);
    throw error;
  }
}

async function relatedTo(session: Session, pattern: string): Promise<string[]> {
  const { rescueLimit, rescueTimeoutMs } = session.plugin.settings.guards;
  const query = wordsIn(pattern).join(' ');
  if (!query) return [];
  const { reply } = await session.call<RankedReply>(
    'search',
    { query, limit: rescueLimit },
    rescueTimeoutMs,
  );
  if (reply.low_confidence) return [];
  return reply.results.map(
    ({ chunk_id, start_line, signature }) =>
      `  ${printable(chunk_id)} (${start_line}) ${preview(signature, 160)}`,
  );
}

/** A name that occurs nowhere may still contain the right words, so ranked search is tried. */
function wordsIn(pattern: string): string[] {
  const { identifiers, unspaced } = piecesOf(pattern.replace(/\\./g, ' '));
  return [...identifiers.flat().filter((word) => word.length > 2), ...unspaced];
}
