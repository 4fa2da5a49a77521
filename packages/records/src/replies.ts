import type { ListReply, Warning } from '@repohub/core';
import type { AnchorStatus, Freshness } from './anchors/anchor.ts';
import type { RecordKind, Source, Validity } from './record.ts';

export interface AnchorReport {
  /** As it was cited. */
  anchor: string;
  status: AnchorStatus;
  /** Where it is now, if that is elsewhere. */
  now?: string;
  diff?: string;
  note?: string;
}

/** A record in any view. Empty fields are left out. */
export interface RecordItem {
  id: string;
  revision: number;
  kind?: RecordKind;
  schema_version?: string;
  source?: Source;
  writer_class?: string;
  validity?: Validity;
  /** Why a verification is not current, or what could not be checked of one that is. */
  validity_reason?: string;
  freshness?: Freshness;
  created_at?: string;
  updated_at?: string;
  title?: string;
  summary?: string;
  next_action?: string;
  change_summary?: string;
  change_state?: 'recorded' | 'unknown';
  baseline_commit?: string;
  dirty?: boolean;
  background_refs?: string[];
  remaining_checks?: string[];
  risks?: string[];
  run_refs?: string[];
  topic_key?: string;
  scope?: string;
  configuration?: string;
  temporal_kind?: string;
  as_of?: string;
  search_as_of?: string;
  payload?: Record<string, unknown>;
  payload_complete?: boolean;
  anchors?: AnchorReport[];
  evidence_refs?: string[];
  supersedes?: string;
  superseded_by?: string;
}

export interface RecordsMetadata {
  mode: string;
  project: string;
}

export type RecordsReply = ListReply<RecordItem, RecordsMetadata>;

export interface WriteReply {
  /** `partial`: nothing was saved, and `record` is the one that stood in the way. */
  status: 'ok' | 'partial';
  record: RecordItem;
  duplicate: boolean;
  warnings: Warning[];
}

export interface BackupReply {
  status: 'ok';
  archive_name: string;
  archive_bytes: number;
  sha256: string;
  records: number;
  revisions: number;
  files: number;
  plans: number;
  portable: true;
}

/** A current memo that cites a file. */
export interface CitingMemo {
  path: string;
  id: string;
  title: string;
  freshness: Freshness;
}
