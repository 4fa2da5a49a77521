import { plural, printable, renderWarnings } from '@repohub/core';
import type { BackupReply, RecordsReply, WriteReply } from '../replies.ts';
import { renderRecord } from './render-record.ts';

export function renderRecords(reply: RecordsReply): string {
  const { items, counts, metadata, next_cursor } = reply;
  const lines = items.flatMap(renderRecord);
  const isSingle = metadata.mode !== 'search' && metadata.mode !== 'list' && reply.status === 'ok';
  if (!isSingle) {
    const total = `${plural(counts.matched ?? 0, 'record')}, project ${metadata.project}.`;
    lines.push(counts.relation === 'exact' ? total : `Partial: at least ${total}`);
  }
  lines.push(...renderWarnings(reply.warnings));
  if (next_cursor) lines.push(`More: cursor=${next_cursor}`);
  return lines.join('\n');
}

export function renderWrite({ status, record, duplicate, warnings }: WriteReply): string {
  const receipt = `${status} id=${record.id} revision=${record.revision}`;
  return [
    duplicate ? `${receipt} duplicate=true` : receipt,
    ...(record.payload ? renderRecord(record) : []),
    ...renderWarnings(warnings),
  ].join('\n');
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
