import type { Database } from '../database/index.ts';
import type { Project } from '../project.ts';
import type { Arrival } from './arrivals.ts';

/** A file that the remote lacks. */
export interface Offer {
  id: string;
  title: string;
  /** What else a person should know of its content, in a few words. */
  detail: string;
  file: string;
  content: object;
  /** The remote's files that it makes needless. */
  replaces: string[];
  /** The project's files whose text it carries. */
  citedPaths: string[];
  /** Why another hub would refuse it. */
  problem?: string;
}

/** One capability's share in one sync. All of the remote's files are taken before anything is offered. */
export interface Exchange {
  /** Merges one untrusted file, in a transaction. It gives nothing for old news, and throws to refuse. */
  take(file: string, content: unknown): Arrival | undefined;
  offers(author: string): Iterable<Offer>;
}

export interface SyncContext {
  database: Database;
  project: Project;
  stateDirectory: string;
}

export interface SyncPart {
  /** Each of its files has a name that starts with this. */
  prefix: string;
  open(context: SyncContext): Exchange;
}
