/** What `path_explain` asks of search: whether a path is searched, and what else has its name. */
import type { Project } from '../project.ts';

export interface PathQuestion {
  project: Project;
  /** Absolute. */
  file: string;
  maxNamesakes: number;
  deadline: number;
}

export interface PathAnswer {
  exclusion: Exclusion | undefined;
  maxRankedBytes: number;
  /** Other searched files of the same name, in any letter case. */
  namesakes: string[];
  hasAllNamesakes: boolean;
}

/** Why a search with no filters leaves a path out. */
export interface Exclusion {
  reason: string;
  /** The path itself, or the folder around it, that is left out. */
  at?: string;
  /** The user's own ignore rules have no `file`. */
  rule?: { file?: string; pattern: string };
  /** The argument of `workspace_search` that brings the path in. */
  include_with?: string;
}
