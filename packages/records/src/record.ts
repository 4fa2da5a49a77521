import { randomBytes } from 'node:crypto';
import type { Owners } from '@repohub/core';
import type { Authors } from '@repohub/core/sync';
import type { Anchor } from './anchors/anchor.ts';
import type { Fields, RecordKind } from './payloads.ts';

export type { RecordKind };

interface KindTraits {
  /** All worktrees of a repository share its records. */
  owner: 'repository' | 'worktree';
  /** A run left it, where the other kinds are written on purpose. */
  isObserved: boolean;
}

/** The word index stores a kind's position here, in three bits, so a new kind goes at the end. */
export const KINDS: Record<RecordKind, KindTraits> = {
  memo: { owner: 'repository', isObserved: false },
  checkpoint: { owner: 'worktree', isObserved: false },
  verification: { owner: 'worktree', isObserved: false },
  environment: { owner: 'worktree', isObserved: true },
  run: { owner: 'worktree', isObserved: true },
  artifact: { owner: 'worktree', isObserved: true },
};
export const RECORD_KINDS = Object.keys(KINDS) as RecordKind[];
export const VALIDITIES = ['current', 'stale', 'unknown', 'superseded'] as const;
export const SOURCES = ['observed', 'imported', 'user_asserted', 'llm_proposed'] as const;

export type Validity = (typeof VALIDITIES)[number];
export type Source = (typeof SOURCES)[number];

/** What no revision changes. Times are UTC, as `toISOString` writes them. */
export interface RecordHeader {
  id: string;
  kind: RecordKind;
  schemaVersion: string;
  source: Source;
  writerClass: string;
  createdAt: string;
}

export const VERSION_LENGTH = 16;

/** A revision's place among those of all hubs, each of which numbers its own. */
export interface Lineage {
  /** Names the revision on every hub. */
  version: string;
  /** Every version that it follows. Without it, it follows all of the record's earlier revisions. */
  replaces?: string[];
  /** The numbers of the revisions that were written beside it, and that nothing has replaced. */
  rivals?: number[];
  /** Who wrote it on another hub. Later revisions keep the name, since they keep that text. */
  author?: string;
  /** Who wrote the record first, if that is not `author`. */
  firstAuthor?: string;
  isEditedHere?: true;
}

export interface Revision {
  revision: number;
  updatedAt: string;
  validity: Validity;
  /** The id of the record that this one replaced. */
  supersedes: string | null;
  /** The payload as it is stored, shown and exported. Code reads it through `fields`. */
  payload: object;
  evidenceRefs: string[];
  anchors: Anchor[];
  /** Absent for receipts, and for what 0.1.0 wrote. */
  lineage?: Lineage;
}

export type RecordData = RecordHeader & Revision;

export interface RecordRow extends RecordData {
  key: number;
  owner: number;
  latestRevision: number;
}

/** A record at one of its revisions. Its kind decides the type of its fields. */
export type StoredRecord<Kind extends RecordKind = RecordKind> = {
  [Each in Kind]: RecordRow & { kind: Each; fields: Fields<Each> };
}[Kind];

export function ownerOf(kind: RecordKind, owners: Owners): string {
  return KINDS[kind].owner === 'repository' ? owners.repositoryId : owners.id;
}

/** For a revision that is written on this hub. */
export function lineageAfter(previous?: Revision): Lineage {
  const version = randomBytes(VERSION_LENGTH / 2).toString('hex');
  const { author, firstAuthor } = previous?.lineage ?? {};
  return author ? { version, author, firstAuthor, isEditedHere: true } : { version };
}

export function authorsOf({ lineage }: Revision): Authors {
  return {
    author: lineage?.author,
    first_author: lineage?.firstAuthor,
    edited_here: lineage?.isEditedHere,
  };
}

/** Once a teammate has changed a record, it no longer has the word of its first source. */
export function sourceOf({ source, lineage }: RecordData): Source {
  return lineage?.author ? 'imported' : source;
}
