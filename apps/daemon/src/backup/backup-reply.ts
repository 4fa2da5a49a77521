/** The command line prints this too, so it loads no schema. */
import { plural, printable } from '@repohub/core';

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

export function renderBackup(reply: BackupReply): string {
  const contents = [
    plural(reply.records, 'record'),
    plural(reply.revisions, 'revision'),
    plural(reply.files, 'file'),
    ...(reply.plans > 0 ? [plural(reply.plans, 'plan')] : []),
  ];
  const archive = `${printable(reply.archive_name)} (${reply.archive_bytes} bytes, ${reply.sha256})`;
  return `${archive}: ${contents.join(', ')}.`;
}
