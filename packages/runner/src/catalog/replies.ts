import type { ListReply, Proof } from '@repohub/core';
import type { ApprovalState } from '../approvals/run-requests.ts';
import type { IssueCode } from './catalog.ts';
import type { Manifest } from './manifest.ts';

export interface CatalogItem extends Partial<ApprovalState> {
  kind: 'catalog_item' | 'issue' | 'status';
  execution_available: boolean;
  id?: string;
  revision?: string;
  summary?: string;
  match_reason?: 'exact_id' | 'lexical' | 'list';
  source_ref?: string;
  /** Their names; one that is required ends in `*`. */
  arguments?: string[];
  manifest?: Manifest;
  proof?: Proof;
  issue_code?: IssueCode;
  detail?: Record<string, string>;
  generation_id?: string;
  source_fingerprint?: string;
  issue_count?: number;
}

export type CatalogMode = 'search' | 'get' | 'list' | 'audit' | 'status';
export type CatalogReply = ListReply<CatalogItem, { mode: CatalogMode; project: string }>;
