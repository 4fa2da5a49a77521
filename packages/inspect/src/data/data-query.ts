import {
  DEFAULT_BYTE_LIMIT,
  defineTool,
  HubError,
  Pager,
  type Project,
  plural,
  printable,
  projectOf,
  renderWarnings,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import { type OutsideReads, pathAsWritten, readablePath } from '../common/given-paths.ts';
import { type DataInput, dataInput, queryOf } from './data-input.ts';
import type { DataItem, DataSource } from './data-job.ts';
import {
  type DataMetadata,
  type DataReply,
  DataSnapshot,
  type QueryData,
} from './data-snapshot.ts';

const TIME_LIMIT_MS = 30_000;
/** What a page needs besides its items. */
const ENVELOPE_BYTES = 2048;
const SMALLEST_ITEM_BYTES = 256;

interface NamedSource {
  source: DataSource;
  path: string;
  ref: string;
  /** Runs before each further page, since a grant can be revoked. */
  checkAccess?(): void;
}

export function dataQueryTool(query: QueryData, outsideReads: OutsideReads): Tool {
  const pager = new Pager<DataItem, DataMetadata>();
  return defineTool({
    name: 'data_query',
    description:
      'Read part of a file or git: ref: a line or byte range, a JSON pointer, a log (pattern, tail), ' +
      'or JSONL/CSV records with filters, fields (a.b) and count_by. Streams any size.',
    whenToUse:
      'read lines, or filter and count JSON, JSONL, CSV or logs, in place of cat, jq or tail.',
    input: dataInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderData,

    async handler(input, call) {
      if (input.cursor) return pager.nextPage(input.cursor, input, call);
      const project = await projectOf(call);
      const { source, path, ref, checkAccess } = sourceOf(outsideReads, project, input, call);
      const job = {
        ...queryOf(input, path),
        source,
        name: JSON.stringify(source.kind === 'git' ? ref : path),
        encoding: input.encoding ? parseEncoding(input.encoding) : project.encoding,
        maxItemBytes: Math.max(
          SMALLEST_ITEM_BYTES,
          (input.byte_limit || DEFAULT_BYTE_LIMIT) - ENVELOPE_BYTES,
        ),
        deadline: call.deadline,
      };

      const snapshot = new DataSnapshot(query, job, await query(job), ref, checkAccess);
      return pager.firstPage(
        snapshot,
        { ...input, item_limit: input.item_limit || input.tail },
        call,
      );
    },
  });
}

function sourceOf(
  outsideReads: OutsideReads,
  project: Project,
  input: DataInput,
  call: ToolCall,
): NamedSource {
  const given = input.ref ?? input.path;
  if (given === undefined || (input.ref && input.path))
    throw new HubError('invalid_argument', 'Pass either path or ref.');
  const field = input.ref ? 'ref' : 'path';

  const [, commit, pathThen] = /^git:([^:]+)(?::(.+))?$/s.exec(given) ?? [];
  if (commit) {
    const path = pathThen && pathAsWritten(project, pathThen, field);
    return {
      source: { kind: 'git', root: project.root, offLimits: project.offLimits, commit, path },
      path: path ?? '',
      ref: given,
    };
  }
  if (/^(?:record|snapshot|state):/.test(input.ref ?? '')) {
    const message =
      'ref must start with source: or git:. Records are read by project_records, and runs by run_inspect.';
    throw new HubError('invalid_argument', message);
  }
  const [, pinned, sha256] = /^source:(.+)@sha256:([0-9a-f]{64})$/s.exec(given) ?? [];
  const named = pinned ?? given.replace(/^source:(?:mutable:)?/, '');
  const locate = (): ReturnType<typeof readablePath> =>
    readablePath(outsideReads, project, named, field, call);
  const { file, path, isOutside } = locate();
  const ref = pinned ? given : `source:mutable:${path}`;
  return {
    source: { kind: 'file', file, sha256 },
    path,
    ref,
    checkAccess: isOutside ? locate : undefined,
  };
}

const NOUNS = {
  text_range: 'line',
  log: 'line',
  json: 'record',
  jsonl: 'record',
  delimited: 'record',
};

function renderData(reply: DataReply): string {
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
