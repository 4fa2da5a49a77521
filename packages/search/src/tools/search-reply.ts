import type { ListReply } from '@repohub/core';
import type { SkipCounts } from '../selection/selector.ts';
import type { SearchInput } from './search-input.ts';

/** A current memo that cites a file. */
export interface MemoNote {
  id: string;
  title: string;
  freshness: string;
}

export interface SearchItem {
  /** In a group's results it starts with the project's alias. */
  path: string;
  /** Only in a group's results. */
  project?: string;
  /** Always relative to the project. */
  source_ref: string;
  basis: 'observed';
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
}

type EchoedOption =
  'root' | 'include' | 'exclude' | 'case_sensitive' | 'hidden' | 'ignored' | 'generated' | 'vendor';

export interface SearchMetadata {
  engine: string;
  mode: SearchInput['mode'];
  validity: 'current';
  scope: Pick<SearchInput, EchoedOption> & { project?: string; group?: string; encoding?: string };
  /** Null if the search ended before the project was listed. */
  files_in_scope: number | null;
  not_scanned: SkipCounts;
}

export type SearchReply = ListReply<SearchItem, SearchMetadata>;
