import type { ListReply, MemoNote } from '@repohub/core';
import type { HistoryChannel, HistoryHit } from '@repohub/core/git';
import type { SkipCounts } from '../files/selector.ts';
import type { Channel } from '../navigation/symbol-query.ts';
import type { SearchInput } from './search-input.ts';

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
  basis: 'observed' | 'generated_index' | 'git_revision';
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
  /** The rest is only in modes `symbol` and `git_history`. */
  name?: string;
  kind?: string;
  chunk_id?: string;
  channel?: Channel | HistoryChannel;
  validity?: Validity;
  revision?: string;
}

type EchoedOption =
  | 'root'
  | 'include'
  | 'exclude'
  | 'case_sensitive'
  | 'hidden'
  | 'ignored'
  | 'generated'
  | 'vendor'
  | 'symbol_kind'
  | 'language'
  | 'match_kind'
  | 'pattern_syntax'
  | 'revision'
  | 'since'
  | 'until';

export interface SearchMetadata {
  engine: string;
  mode: SearchInput['mode'];
  validity: Validity;
  scope: Pick<SearchInput, EchoedOption> & { project?: string; group?: string; encoding?: string };
  /** Null in modes `symbol` and `git_history`, and if the search ended before the project was listed. */
  files_in_scope: number | null;
  not_scanned: SkipCounts;
  commits?: { read: number; matched: number };
}

export type SearchReply = ListReply<SearchItem, SearchMetadata>;
