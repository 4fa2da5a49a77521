/** What `search`, `find`, `explore` and `get_chunk` answer. The field names are codesearch's. */
import {
  type MemoNote,
  NOT_FRESH,
  printable,
  renderMemos,
  renderWarnings,
  type Warning,
} from '@repohub/core';
import type { RankMode } from '../../code/index/rank-code.ts';
import type { FileOutline } from '../../code/navigation/one-file.ts';
import type { Chunk, ChunkKind } from '../../code/symbols/outline.ts';
import { type FileRow, renderByFile, unindented } from './match-lines.ts';
import type { Located } from './roots.ts';

export interface ChunkFacts {
  kind: ChunkKind;
  signature: string;
  start_line: number;
  end_line: number;
}

export interface RankedResult extends Located, ChunkFacts {
  chunk_id: string;
  /** From 0 to 1. */
  score: number;
  content?: string;
  /** `content` ends at this line, before the chunk does. */
  content_cut_at_line?: number;
  memos?: MemoNote[];
}

export interface LiteralResult extends Located {
  start_line: number;
  end_line: number;
  snippet: string;
  score: number;
  memos?: MemoNote[];
}

export interface FoundSymbol extends Located, ChunkFacts {
  chunk_id?: string;
  line: number;
  score: number;
  memos?: MemoNote[];
}

interface FoundImport {
  imported: string;
  line: number;
  kind: string;
}

interface FoundDependent extends Located {
  line: number;
  import_statement: string;
  /** It reaches the file through a re-export or its own package, and this is its first use. */
  indirect?: true;
}

interface OutlineItem extends ChunkFacts {
  chunk_id: string;
  /** How many symbols are around it. */
  depth: number;
}

export interface Results<Result> {
  results: Result[];
  /** There are more results than these. */
  has_more?: true;
  note?: string;
  warnings?: Warning[];
}

export interface RankedReply extends Results<RankedResult> {
  ranked_by: RankMode;
  low_confidence?: true;
  suggested_tool?: string;
}

export interface LiteralReply extends Results<LiteralResult> {
  auto_promoted_to_regex?: true;
  relaxed_fallback?: true;
}

export interface OutlineReply extends Results<OutlineItem> {
  path: string;
  /** The chunk that was asked for, where it is not the whole file. */
  within?: string;
}

export interface ChunkReply extends Located, ChunkFacts {
  chunk_id: string;
  content: string;
  /** The comment just above it. */
  doc_comment?: string;
  context_before?: string;
  context_after?: string;
  context_lines_clamped?: true;
  /** Only for a remote's file: the commit that was indexed, and that it may not be the latest. */
  revision?: string;
  validity?: 'unknown';
  note?: string;
  memos?: MemoNote[];
}

export type FindReply = Results<FoundSymbol | FoundImport | FoundDependent>;

export function factsOf({ kind, signature, startLine, endLine }: Chunk): ChunkFacts {
  return { kind, signature, start_line: startLine, end_line: endLine };
}

/** Leaves out what would be empty. */
export function remarksOf(
  notes: (string | false | undefined)[],
  warnings: Warning[],
): Pick<Results<never>, 'note' | 'warnings'> {
  return {
    note: notes.filter(Boolean).join(' ') || undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/** What stands between the key of a holder and the name of a member, or the title of a test. */
const KEY_JOINTS = ['.', ' > '];
/** Most of an outline is functions and members, which go without a word. */
const KIND_WORDS: Partial<Record<ChunkKind, string>> = {
  Class: ' class',
  Struct: ' struct',
  Trait: ' trait',
  Enum: ' enum',
  TypeAlias: ' type',
  Interface: ' interface',
  Module: ' module',
  Macro: ' macro',
  Const: ' const',
  Variable: ' var',
};

type AnyResult = (RankedReply | LiteralReply | FindReply)['results'][number];

export function renderResults(reply: RankedReply | LiteralReply | FindReply): string {
  const results: AnyResult[] = reply.results;
  const located = results.filter((result) => 'path' in result);
  return [
    ...renderByFile(results.flatMap(rowOf)),
    ...results.flatMap(renderResult),
    ...renderMemos(located),
    ...renderRemarks(reply),
  ].join('\n');
}

export function renderExploration(reply: OutlineReply | RankedReply): string {
  if (!('path' in reply)) return renderResults(reply);
  const { path, results, within } = reply;
  // Every id starts with the path, which is said once, and a member's with the key of its holder.
  const holders: string[] = [];
  const lines = results.map((item) => {
    const { chunk_id, depth, kind, signature } = item;
    const key = chunk_id.slice(path.length);
    const holder = holders[depth - 1];
    holders.splice(depth);
    holders[depth] = key;
    const isInHolder = holder !== undefined && KEY_JOINTS.some((at) => key.startsWith(holder + at));
    const name = printable(isInHolder ? key.slice(holder.length).trimStart() : key);
    const about = within || kind === 'Block' ? ` ${signature}` : (KIND_WORDS[kind] ?? '');
    return `${' '.repeat(depth)}${name} ${spanOf(item)}${about}`;
  });
  const start = printable(results[0]?.chunk_id.slice(0, path.length) ?? path);
  const hint = lines.some((line) => !/^ *"?#/.test(line)) ? ' (ids: path#Outer.inner)' : '';
  return [`${start}${hint}`, ...lines, ...renderRemarks(reply)].join('\n');
}

export function renderChunk(reply: ChunkReply): string {
  const { chunk_id, content, doc_comment = '', context_before = '', context_after, note } = reply;
  // Both end just above the chunk, so the longer holds the other.
  const above = context_before.length > doc_comment.length ? context_before : doc_comment;
  const firstLine = reply.start_line - (above ? above.split('\n').length : 0);
  const from = above ? `, shown from line ${firstLine}` : '';
  const isRange = chunk_id.endsWith(`:${reply.start_line}-${reply.end_line}`);
  const extent = isRange ? from : ` (${spanOf(reply)}${from})`;
  const origin = reply.validity ? `, ${NOT_FRESH}` : '';
  const parts = [`${printable(chunk_id)}${extent}${origin}`, above, content, note, context_after];
  return [...parts.filter(Boolean), ...renderMemos([reply])].join('\n');
}

export function renderRemarks({ note, warnings = [] }: Results<unknown>): string[] {
  return [...(note ? [note] : []), ...renderWarnings(warnings)];
}

/** Results that are lines of files. */
function rowOf(result: AnyResult): FileRow[] {
  if ('snippet' in result)
    return [{ path: result.path, row: `${result.start_line}:${unindented(result.snippet)}` }];
  if (!('import_statement' in result)) return [];
  const { path, line, import_statement, indirect } = result;
  return [{ path, row: `${line}:${import_statement}${indirect ? ' (indirect)' : ''}` }];
}

function renderResult(result: AnyResult): string | never[] {
  if ('snippet' in result || 'import_statement' in result) return [];
  if ('imported' in result) return `${result.line}: ${result.kind} ${printable(result.imported)}`;

  const id = printable(result.chunk_id ?? result.path);
  const heading = `${id} (${spanOf(result)})`;
  if ('line' in result || result.content === undefined) return `${heading} ${result.signature}`;
  const cut = result.content_cut_at_line ? `\n… cut at line ${result.content_cut_at_line}` : '';
  return `${heading}\n${result.content}${cut}\n`;
}

export function spanOf({ start_line, end_line }: { start_line: number; end_line: number }): string {
  return start_line === end_line ? String(start_line) : `${start_line}-${end_line}`;
}

export function outlineNote({ hasParser, problem }: FileOutline): string | undefined {
  if (!hasParser) return 'There is no parser for this kind of file.';
  if (problem === 'not_parsed') return 'The file is minified, or too hard to parse.';
  return problem && 'The parser could not read all of the file, so something may be missing.';
}

export const MAX_FOUND = 200;

export function moreAdvice(limit: number): string {
  return `There are more: ${limit < MAX_FOUND ? 'raise limit, or ' : ''}pass filter_path.`;
}
