import path from 'node:path';
import type { ListReply, MemoNote } from '@repohub/core';
import type { Exclusion } from '@repohub/core/files';

export type PathKind = 'file' | 'directory' | 'symlink' | 'other' | 'missing';

/** One line of an ignore file. */
export interface IgnoreRuleFacts {
  source: string;
  pattern: string;
  line?: number;
}

export interface GitFacts {
  state: 'tracked' | 'ignored' | 'untracked' | 'missing' | 'not_repository' | 'unavailable';
  /** Why it is `unavailable`. */
  problem?: string;
  /** From the project's top, so `..` for a project in a repository's subfolder. */
  repository_root?: string;
  worktree_id?: string;
  tracked?: boolean;
  ignored?: boolean;
  untracked?: boolean;
  /** For what is tracked: whether it differs from HEAD. */
  modified?: boolean;
  ignore_rule?: IgnoreRuleFacts;
}

export interface TextFacts {
  encoding: {
    bom: 'utf-8' | 'utf-16le' | 'utf-16be' | 'none';
    binary: boolean;
    utf8_valid: boolean;
    /** The common encodings in which the bytes survive a round trip. That proves none right. */
    candidates: string[];
    requested: string;
    decode_success: boolean;
    byte_round_trip: boolean;
    observation_partial: boolean;
  };
  newlines?: {
    crlf: number;
    lf: number;
    cr: number;
    final_newline: boolean | null;
    partial: boolean;
  };
}

export interface SearchFacts extends Partial<Omit<Exclusion, 'rule'>> {
  covered: boolean;
  /** Whether `search` ranks it too. */
  ranked?: boolean;
  ignore_rule?: IgnoreRuleFacts;
}

export interface PathFacts extends Partial<TextFacts> {
  workspace_id: string;
  path: string;
  /** Absent for a link that leads out of the project. */
  resolved_path?: string;
  exists: boolean;
  kind: PathKind;
  resolved_kind?: PathKind;
  size?: number;
  content_hash?: string;
  /** `data_query` refuses it once the file has changed. */
  source_ref?: string;
  action?: string;
  links: {
    symlink: boolean;
    reparse_point: false;
    junction: false;
    hardlink_count?: number;
    target?: string;
    leaves_project?: true;
  };
  git?: GitFacts;
  /** The outermost first. */
  rules: { path: string; scope_root: string; source_ref: string }[];
  basename_candidates: string[];
  search: SearchFacts;
  memos?: MemoNote[];
}

export type PathReply = ListReply<PathFacts, { project: string }>;

/** `file` is absolute, or undefined for the user's own rules. */
export function ruleFactsOf(
  root: string,
  file: string | undefined,
  pattern: string,
  line?: number,
): IgnoreRuleFacts {
  return {
    source: file ? path.relative(root, file) : "the user's global ignore file",
    pattern,
    line,
  };
}
