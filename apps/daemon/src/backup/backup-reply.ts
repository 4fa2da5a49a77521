/** The command line prints this too, so it loads no schema. */
import { type Counts, describeCounts, printable } from '@repohub/core';

export interface BackupReply {
  status: 'ok';
  archive_name: string;
  archive_bytes: number;
  sha256: string;
  records: number;
  revisions: number;
  files: number;
  plans: number;
  /** Those four, and the totals of every other part. */
  counts: Counts;
  portable: true;
}

export function renderBackup(reply: BackupReply): string {
  const contents = describeCounts(reply.counts, ['records', 'revisions', 'files']);
  const archive = `${printable(reply.archive_name)} (${reply.archive_bytes} bytes, ${reply.sha256})`;
  return `${archive}: ${contents.join(', ')}.`;
}
