import type { Project } from '@repohub/core';
import type { Anchor } from './anchors/anchor.ts';

/** A kind's place in this list is stored in the text index, so new kinds go at the end. */
export const RECORD_KINDS = [
  'memo',
  'checkpoint',
  'verification',
  'environment',
  'run',
  'artifact',
] as const;
export const VALIDITIES = ['current', 'stale', 'unknown', 'superseded'] as const;
export const SOURCES = ['observed', 'imported', 'user_asserted', 'llm_proposed'] as const;

export type RecordKind = (typeof RECORD_KINDS)[number];
export type Validity = (typeof VALIDITIES)[number];
export type Source = (typeof SOURCES)[number];
export type Payload = Record<string, unknown>;

/** The ids that records can belong to. */
export type Owners = Pick<Project, 'id' | 'repositoryId'>;

/** What no revision changes. Times are UTC, as `toISOString` writes them. */
export interface RecordHeader {
  id: string;
  kind: RecordKind;
  schemaVersion: string;
  source: Source;
  writerClass: string;
  createdAt: string;
}

export interface Revision {
  revision: number;
  updatedAt: string;
  validity: Validity;
  /** The id of the record that this one replaced. */
  supersedes: string | null;
  payload: Payload;
  evidenceRefs: string[];
  anchors: Anchor[];
}

export type RecordData = RecordHeader & Revision;

/** A record at one of its revisions. */
export interface StoredRecord extends RecordData {
  key: number;
  owner: number;
  latestRevision: number;
}

/** Memos belong to the repository, in all its worktrees. Every other kind belongs to one worktree. */
export function ownerOf(kind: RecordKind, owners: Owners): string {
  return kind === 'memo' ? owners.repositoryId : owners.id;
}

export function refTo(record: { id: string }): string {
  return `record:${record.id}`;
}

/** Replies give `record:ID` refs, so one is accepted wherever an id is. */
export function idIn(idOrRef: string): string {
  return idOrRef.trim().replace(/^record:/, '');
}

/** A restored payload can hold anything, so its fields are read with care. */
export function textIn(payload: Payload, field: string): string {
  const value = payload[field];
  return typeof value === 'string' ? value : '';
}

export function listIn(payload: Payload, field: string): string[] {
  const value = payload[field];
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

export function objectIn(payload: Payload, field: string): Payload {
  const value = payload[field];
  return typeof value === 'object' && value !== null ? (value as Payload) : {};
}
