import type { ListReply } from '@repohub/core';
import type { Channel } from '../navigation/symbol-query.ts';
import type { SkipCounts } from '../selection/selector.ts';
import type { SearchInput } from './search-input.ts';

/** A current memo that cites a file. */
export interface MemoNote {
  id: string;
  title: string;
  freshness: string;
}

export type Validity = 'current' | 'stale' | 'unknown';

export interface SearchItem {
  /** In a group's results it starts with the project's alias. */
  path: string;
  /** Only in a group's results. */
  project?: string;
  /** Always relative to the project. */
  source_ref: string;
  /** `generated_index`: it comes from a file of tags, and not from the source. */
  basis: 'observed' | 'generated_index';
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
  /** The rest is only in mode `symbol`. */
  name?: string;
  kind?: string;
  chunk_id?: string;
  channel?: Channel;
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
  | 'language';

export interface SearchMetadata {
  engine: string;
  mode: SearchInput['mode'];
  validity: Validity;
  scope: Pick<SearchInput, EchoedOption> & { project?: string; group?: string; encoding?: string };
  /** Null in mode `symbol`, and if the search ended before the project was listed. */
  files_in_scope: number | null;
  not_scanned: SkipCounts;
}

export type SearchReply = ListReply<SearchItem, SearchMetadata>;
