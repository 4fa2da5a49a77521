/** What `workspace_search` answers, as data and as text. */
import {
  type ListReply,
  type MemoNote,
  nameSome,
  plural,
  printable,
  renderMemos,
  renderWarnings,
} from '@repohub/core';
import type { HistoryChannel, HistoryHit } from '@repohub/core/git';
import type { Channel } from '../../code/navigation/symbol-query.ts';
import { type SkipReason, WIDENING_ARGUMENTS } from '../../files/filters.ts';
import type { SkipCounts } from '../../files/selector.ts';
import { type FileRow, renderByFile, runsOf, unindented } from '../common/match-lines.ts';
import type { SearchInput } from './input.ts';

const SHORT_HASH_LENGTH = 12;
/** A reader sees the number of fewer items than this at a glance. */
const MIN_ITEMS_FOR_TOTALS = 20;

/** The warnings that are the same for call after call. */
export const STANDING_REMOTE_CODES = ['remote_index', 'remote_unindexed'];

export type Validity = 'current' | 'stale' | 'unknown';

export interface SearchItem
  extends Partial<Pick<HistoryHit, 'date' | 'author' | 'subject' | 'change' | 'also_in'>> {
  /** In a group's results it starts with the project's alias. Empty for a commit's message. */
  path: string;
  /** Only in a group's results. */
  project?: string;
  /** Always relative to the project. */
  source_ref: string;
  /** `generated_index`: it comes from a file of tags, and not from the source. */
  basis: 'observed' | 'generated_index' | 'git_revision' | 'remote_index';
  /** The remote that it is from. `path` then has the repository and commit in it. */
  remote?: string;
  line?: number;
  text?: string;
  /** The line was too long, and `text` is the part around the match. */
  clipped?: true;
  context_before?: string[];
  context_after?: string[];
  /** The file's matching lines, with output `count`. */
  count?: number;
  /** Only on a file's first item on the page. */
  memos?: MemoNote[];
  /** The rest is only in modes `symbol` and `git_history`, and the last two also from a remote. */
  name?: string;
  kind?: string;
  chunk_id?: string;
  channel?: Channel | HistoryChannel;
  validity?: Validity;
  revision?: string;
}

export interface SearchMetadata {
  engine: string;
  mode: SearchInput['mode'];
  validity: Validity;
  /** The arguments that chose what was searched. */
  scope: Partial<SearchInput>;
  /** Null in modes `symbol` and `git_history`, with remotes, and if the search ended before the project was listed. */
  files_in_scope: number | null;
  not_scanned: SkipCounts;
  /** This agent session was told lately that such files are skipped, and none that is indexed has a match. */
  skips_told?: true;
  /** This agent session was told lately what the remotes hold and lack, so the text is brief about it. */
  remotes_told?: true;
  /** The pattern concerns indentation, or spans lines. */
  layout_matters?: true;
  commits?: { read: number; matched: number };
}

export type SearchReply = ListReply<SearchItem, SearchMetadata>;

export function renderSearch(reply: SearchReply): string {
  const isBrief = reply.metadata.remotes_told;
  const hasRemoteItem = reply.items.some(({ remote }) => remote);
  const lines = [
    ...renderFindings(reply),
    ...renderMemos(reply.items.filter(({ count }) => count === undefined)),
    ...(isBrief && hasRemoteItem
      ? ['A remote shows the commit after @, which may be behind.']
      : []),
    ...renderWarnings(
      reply.warnings.filter(({ code }) => !(isBrief && STANDING_REMOTE_CODES.includes(code))),
    ),
  ];
  if (reply.next_cursor)
    lines.push(`More, as they were at this search: cursor=${reply.next_cursor}`);
  return lines.join('\n');
}

function renderFindings(reply: SearchReply): string[] {
  const { items, metadata } = reply;
  if (metadata.mode === 'git_history') return renderHistory(reply);
  if (metadata.mode === 'symbol') return [...items.map(renderSymbol), renderTotals(reply)];

  return [...renderMatches(items, metadata), ...renderExtent(reply)];
}

export function renderMatches(items: SearchItem[], metadata: SearchMetadata): string[] {
  const isVerbatim = metadata.layout_matters || items.some((item) => item.context_before);
  const rows = linesOf(items).flatMap(({ path, line, mark, text, isAfterGap }): FileRow[] => {
    if (line === undefined) return [{ path, row: text }];
    const row = `${line}${mark}${isVerbatim ? text : unindented(text ?? '')}`;
    return [...(isAfterGap ? [{ path, row: '--' }] : []), { path, row }];
  });
  return renderByFile(rows);
}

/** A short answer that is whole needs no totals. It says which kinds of file were passed over, if that is news. */
function renderExtent(reply: SearchReply): string[] {
  const { items, status, snapshot_ref, metadata } = reply;
  const isWhole = status === 'ok' && snapshot_ref === null;
  const needsSum = items.length > 1 && items[0]?.count !== undefined;
  if (!isWhole || needsSum || items.length === 0 || items.length >= MIN_ITEMS_FOR_TOTALS)
    return [renderTotals(reply)];
  const reasons = Object.keys(metadata.not_scanned);
  return reasons.length > 0 && !metadata.skips_told ? [`Not searched: ${reasons.join(', ')}.`] : [];
}

interface ShownLine {
  path: string;
  /** Absent where the item is a whole file. `text` is then its count, if it has one. */
  line?: number;
  mark?: ':' | '-';
  text?: string;
  /** Lines of the same file are left out between the context before it and this one. */
  isAfterGap?: boolean;
}

/** Each line once, where the contexts of matches overlap. */
function linesOf(items: SearchItem[]): ShownLine[] {
  return runsOf(items, ({ path }) => path).flatMap((matches) => {
    let lastShown = 0;
    return matches.flatMap((item, at): ShownLine[] => {
      const { path, context_before: before = [], context_after: after = [] } = item;
      if (item.line === undefined) return [{ path, text: item.count?.toString() }];
      const firstLine = item.line - before.length;
      const nextMatch = matches[at + 1]?.line ?? Number.POSITIVE_INFINITY;
      return [...before, item.text, ...after].flatMap((text, offset) => {
        const line = firstLine + offset;
        if (line <= lastShown || line >= nextMatch) return [];
        const isAfterGap = Boolean(item.context_before) && at > 0 && line > lastShown + 1;
        lastShown = line;
        return { path, line, mark: line === item.line ? ':' : '-', text, isAfterGap };
      });
    });
  });
}

/** In grep's own format, for programs: `path:line:text` for a match, `path-line-text` for context. */
export function renderItems(items: SearchItem[]): string[] {
  const hasContext = items.some((item) => item.context_before);
  return linesOf(items).flatMap(({ path, line, mark = ':', text, isAfterGap }, at, all) => {
    const isApart = isAfterGap || (hasContext && at > 0 && path !== all[at - 1]?.path);
    const fields = [printable(path), line, text].filter((field) => field !== undefined);
    return [...(isApart ? ['--'] : []), fields.join(mark)];
  });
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

/** A line for each commit, and under it what matched. Each ref can be given to `data_query` as it is. */
function renderHistory({ items, counts, status, metadata: { commits } }: SearchReply): string[] {
  const lines = items.flatMap((item, at) => {
    const { revision, project, date = '', author = '', subject } = item;
    const isSameCommit = items[at - 1]?.revision === revision && items[at - 1]?.project === project;
    const place = project ? `${project} ` : '';
    const commit = shorten(`git:${revision}`);
    const heading = `${place}${commit} ${date.slice(0, 10)} ${printable(author)}: ${subject}`;
    return [...(isSameCommit ? [] : [heading]), ...renderMatch(item)];
  });
  if (status === 'unsupported') return lines;
  const hits = plural(counts.matched ?? 0, 'hit');
  const totals = `${hits} in ${commits?.matched} of ${plural(commits?.read ?? 0, 'commit')}.`;
  return [...lines, status === 'partial' ? `Partial: at least ${totals}` : totals];
}

function renderMatch({
  channel,
  text,
  subject,
  source_ref,
  line,
  change,
  count,
  also_in,
}: SearchItem): string[] {
  if (channel === 'commit') return text === subject ? [] : [`  message: ${text}`];
  const others = also_in ? `, also in ${nameSome(also_in)}` : '';
  const more = count ? ` (${count} matches${others})` : '';
  const ref = printable(shorten(source_ref));
  if (channel === 'diff') return [`  ${change} at line ${line} of ${ref}${more}: ${text}`];
  return [`  ${change} ${ref}${change === 'renamed' ? ` (${text})` : ''}${more}`];
}

function shorten(ref: string): string {
  return ref.replace(
    /^git:([0-9a-f]+)/,
    (_, hash: string) => `git:${hash.slice(0, SHORT_HASH_LENGTH)}`,
  );
}
