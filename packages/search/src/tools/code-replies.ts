/** What `search`, `find`, `explore` and `get_chunk` answer. The field names are codesearch's. */
import type { MemoNote, Warning } from '@repohub/core';
import type { RankMode } from '../engine/rank-code.ts';
import type { Chunk, ChunkKind } from '../symbols/outline.ts';
import type { Located } from './code-scope.ts';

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

/** For a usage, the id, kind and signature are those of the symbol around it. */
export interface FoundSymbol extends Located, ChunkFacts {
  chunk_id?: string;
  line: number;
  score: number;
  /** The line of a usage. */
  text?: string;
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
}

export interface ChunkReply extends Located, ChunkFacts {
  chunk_id: string;
  content: string;
  /** The comment just above it. */
  doc_comment?: string;
  context_before?: string;
  context_after?: string;
  context_lines_clamped?: true;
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
