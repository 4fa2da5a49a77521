import { plural, printable, renderWarnings } from '@repohub/core';
import type { DataItem } from '../data/data-job.ts';
import type { DataReply } from '../tools/data-snapshot.ts';

const NOUNS = {
  text_range: 'line',
  log: 'line',
  json: 'record',
  jsonl: 'record',
  delimited: 'record',
};

export function renderData(reply: DataReply): string {
  const { items, counts, status, metadata, next_cursor } = reply;
  const [first] = items;
  // A table's names are said once, and not in every row.
  const isTable = metadata.mode === 'delimited' && first?.kind !== 'count';
  const columns = first?.record ? Object.keys(first.record) : metadata.columns;
  const noun =
    { count: 'value', byte_range: 'piece' }[first?.kind as string] ?? NOUNS[metadata.mode];
  const total = plural(counts.matched ?? 0, noun);
  return [
    ...(isTable ? [`columns: ${JSON.stringify(columns)}`] : []),
    ...items.map((item) => renderItem(item, isTable)),
    status === 'partial' ? `Partial: at least ${total}.` : `${total}.`,
    ...renderWarnings(reply.warnings),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function renderItem(item: DataItem, isTable: boolean): string {
  const { kind, line, text, record, too_large } = item;
  if (kind === 'count')
    return `${item.count} ${'value' in item ? JSON.stringify(item.value) : '(absent)'}`;
  if (kind === 'byte_range') {
    const content = text === undefined ? `base64 ${item.bytes_base64}` : JSON.stringify(text);
    return `bytes ${item.byte_start}-${item.byte_end}: ${content}`;
  }
  if (text !== undefined) return `${line}:${text}${item.clipped ? '…' : ''}`;
  const place = line ?? `[${item.record_index}]`;
  if (too_large)
    return `${place}: ${too_large.bytes} bytes, with the fields ${too_large.fields.map(printable).join(', ')}`;
  return `${place}:${JSON.stringify(isTable ? Object.values(record as object) : record)}`;
}
