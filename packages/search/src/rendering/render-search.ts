import { plural, printable, renderMemos, renderWarnings } from '@repohub/core';
import { type SkipReason, WIDENING_ARGUMENTS } from '../files/skip-reasons.ts';
import type { SearchItem, SearchReply } from '../tools/search-reply.ts';
import { renderHistory } from './render-history.ts';

export function renderSearch(reply: SearchReply): string {
  const lines = [
    ...renderFindings(reply),
    ...renderMemos(reply.items),
    ...renderWarnings(reply.warnings),
  ];
  if (reply.next_cursor)
    lines.push(`More, as they were at this search: cursor=${reply.next_cursor}`);
  return lines.join('\n');
}

function renderFindings(reply: SearchReply): string[] {
  const { items, metadata } = reply;
  if (metadata.mode === 'git_history') return renderHistory(reply);
  return [
    ...(metadata.mode === 'symbol' ? items.map(renderSymbol) : renderItems(items)),
    renderTotals(reply),
  ];
}

/** In grep's format: `path:line:text` for a match, `path-line-text` for context. */
export function renderItems(items: SearchItem[]): string[] {
  const lines: string[] = [];
  let lastShown = 0;
  items.forEach((item, index) => {
    const path = printable(item.path);
    if (item.line === undefined) {
      lines.push(item.count === undefined ? path : `${path}:${item.count}`);
      return;
    }

    const before = item.context_before ?? [];
    const firstLine = item.line - before.length;
    const isSameFile = items[index - 1]?.path === item.path;
    if (!isSameFile) lastShown = 0;
    const hasGap = !isSameFile || firstLine > lastShown + 1;
    if (item.context_before && index > 0 && hasGap) lines.push('--');

    const next = items[index + 1];
    const nextMatch = next?.path === item.path ? next.line : undefined;
    [...before, item.text, ...(item.context_after ?? [])].forEach((text, offset) => {
      const line = firstLine + offset;
      if (line <= lastShown || line >= (nextMatch ?? Number.POSITIVE_INFINITY)) return;
      const mark = line === item.line ? ':' : '-';
      lines.push(`${path}${mark}${line}${mark}${text}`);
      lastShown = line;
    });
  });
  return lines;
}

function renderSymbol({
  chunk_id,
  path,
  line,
  text = '',
  kind = 'tag',
  validity,
}: SearchItem): string {
  if (chunk_id) return `${printable(chunk_id)} (${line}) ${text}`;
  const place = `${printable(path)}${line ? `:${line}` : ''}`;
  return `${place} ${printable(`${kind} ${text}`)} (from a symbol index; ${validity})`;
}

export function renderTotals({ counts, metadata, status }: SearchReply): string {
  const { scope, mode, files_in_scope } = metadata;
  const where = scope.group ? `group ${scope.group}` : `project ${scope.project}`;
  const matched = counts.matched ?? 0;
  const files = plural(counts.files ?? 0, 'file');
  const noun = mode === 'symbol' ? 'symbol' : 'matching line';
  const found = mode === 'filename' ? files : `${plural(matched, noun)} in ${files}`;

  let totals = `${found}, ${where}.`;
  if (status === 'partial') totals = `Partial: at least ${totals}`;
  else if (matched === 0 && files_in_scope !== null)
    totals = `No match in ${plural(files_in_scope, 'file')}, ${where}.`;

  const skipped = Object.entries(metadata.not_scanned).map(([reason, count]) => {
    const argument = matched === 0 ? WIDENING_ARGUMENTS[reason as SkipReason] : undefined;
    return argument ? `${count} ${reason} (${argument})` : `${count} ${reason}`;
  });
  return skipped.length > 0 ? `${totals} Not searched: ${skipped.join(', ')}.` : totals;
}
