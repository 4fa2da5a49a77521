/** A search of a project's commits: `workspace_search` asks for it, and inspect carries it out. */
import type { Project } from '../project.ts';
import type { Warning } from '../reply.ts';

export type HistoryChannel = 'commit' | 'path' | 'diff';

export interface HistoryQuery {
  project: Project;
  /** The folder or file to search, as the caller gave it. */
  root: string;
  include: string[];
  exclude: string[];
  channels: HistoryChannel[];
  pattern: string;
  isRegex: boolean;
  caseSensitive: boolean;
  revision: string;
  since?: string;
  until?: string;
  limit: number;
  deadline: number;
}

/** One commit's match in one channel. */
export interface HistoryHit {
  channel: HistoryChannel;
  revision: string;
  date: string;
  author: string;
  subject: string;
  /** The first matching line of the message or the diff; or the first matching path. */
  text: string;
  /** Where `text` stands: the commit, or a file as the commit or its parent has it. */
  source_ref: string;
  path?: string;
  line?: number;
  change?: 'added' | 'removed' | 'modified' | 'renamed';
  /** How many lines or paths of the commit match, if more than one. */
  count?: number;
  /** Some of the other files that match. */
  also_in?: string[];
}

export interface HistoryResult {
  status: 'ok' | 'partial' | 'unsupported';
  hits: HistoryHit[];
  commitsRead: number;
  warnings: Warning[];
}
