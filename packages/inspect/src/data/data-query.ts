import { isDeepStrictEqual } from 'node:util';
import {
  checkDeadline,
  completenessOf,
  DEFAULT_BYTE_LIMIT,
  defineTool,
  HubError,
  hasCode,
  type ListReply,
  type ListSummary,
  NOT_FRESH,
  namesFor,
  type PagedResult,
  Pager,
  plural,
  printable,
  projectOf,
  type RemoteFile,
  type RemotePlace,
  remotePlaceOf,
  renderWarnings,
  type Tool,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import { sameStamp, stampOf, statIfPresent } from '@repohub/core/files';
import { parseEncoding, UTF8 } from '@repohub/core/text';
import { type OutsideReads, pathAsWritten, readablePath } from '../common/given-paths.ts';
import { type DataInput, dataInput, queryOf } from './data-input.ts';
import {
  type DataItem,
  type DataJob,
  type DataMode,
  type DataResult,
  type DataSource,
  GROWN,
  hasGrown,
} from './data-job.ts';

const TIME_LIMIT_MS = 30_000;
/** What a page needs besides its items. */
const ENVELOPE_BYTES = 2048;
const SMALLEST_ITEM_BYTES = 256;

const FROM_REMOTE: Warning = { code: 'remote_index', message: `This file is ${NOT_FRESH}.` };

interface NamedSource {
  source: DataSource;
  path: string;
  ref: string;
  /** Runs before each further page, since a grant can be revoked. */
  checkAccess?(): void;
  /** For a file without a byte order mark, unless the call names another. */
  encoding: string;
}

export interface DataNeeds {
  outsideReads: OutsideReads;
  readRemote(place: RemotePlace, call: ToolCall): Promise<RemoteFile>;
}

export function dataQueryTool(query: QueryData, needs: DataNeeds): Tool {
  const pager = new Pager<DataItem, DataMetadata>();
  return defineTool({
    name: 'data_query',
    description:
      'Read part of a file or git: ref: a line or byte range, a JSON pointer, a log (pattern, tail), ' +
      'or JSONL/CSV records with filters, fields (a.b) and count_by. Streams any size.',
    whenToUse:
      'read lines, or filter and count JSON, JSONL, CSV or logs, in place of cat, jq or tail.',
    input: dataInput,
    aliases: {
      ...namesFor('path', 'file_path', 'filePath', 'file'),
      ...namesFor('line_start', 'offset', 'start_line'),
      end_line: 'line_end',
      limit: 'item_limit',
    },
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderData,

    async handler(input, call) {
      if (input.cursor) return pager.nextPage(input.cursor, input, call);
      const { source, path, ref, checkAccess, encoding } = await sourceOf(needs, input, call);
      const job = {
        ...queryOf(input, path),
        source,
        name: JSON.stringify(source.kind === 'git' ? ref : path),
        encoding: input.encoding ? parseEncoding(input.encoding) : encoding,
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

async function sourceOf(
  { outsideReads, readRemote }: DataNeeds,
  input: DataInput,
  call: ToolCall,
): Promise<NamedSource> {
  const given = input.ref ?? input.path;
  if (given === undefined || (input.ref && input.path))
    throw new HubError('invalid_argument', 'Pass either path or ref.');
  const field = input.ref ? 'ref' : 'path';

  const place = remotePlaceOf(given, call);
  if (place) {
    const { bytes, path, source_ref: ref } = await readRemote(place, call);
    return { source: { kind: 'remote', bytes }, path, ref, encoding: UTF8 };
  }
  const project = await projectOf(call);
  const { encoding } = project;
  const [, commit, pathThen] = /^git:([^:]+)(?::(.+))?$/s.exec(given) ?? [];
  if (commit) {
    const path = pathThen && pathAsWritten(project, pathThen, field);
    return {
      source: { kind: 'git', root: project.root, offLimits: project.offLimits, commit, path },
      path: path ?? '',
      ref: given,
      encoding,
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
    encoding,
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

interface DataMetadata extends Partial<NonNullable<DataResult['table']>> {
  mode: DataMode;
  dialect: string | undefined;
  encoding: string;
  /** A field that a record lacks passes no filter, and is given as null. */
  missing_field_policy: 'no_match_project_null';
}

/** Runs the job in a thread. */
type QueryData = (job: DataJob) => Promise<DataResult>;

export type DataReply = ListReply<DataItem, DataMetadata>;

/** A finished query. It holds a window of the items, and reads the source again for the next. */
class DataSnapshot implements PagedResult<DataItem, DataMetadata> {
  readonly summary: ListSummary<DataMetadata>;
  readonly length: number;
  readonly bytes: number;
  private window: { start: number; items: string[] };
  private stamp: DataResult['stamp'];
  private readonly firstSize: number;
  private isFirstRead = true;

  constructor(
    private readonly query: QueryData,
    private readonly job: DataJob,
    { window, matched, isComplete, warnings, stamp, table }: DataResult,
    private readonly ref: string,
    private readonly checkAccess?: () => void,
  ) {
    const { mode, dialect, encoding, source } = job;
    const isRemote = source.kind === 'remote';
    this.summary = {
      ...completenessOf(isComplete, { matched }),
      warnings: isRemote ? [...warnings, FROM_REMOTE] : warnings,
      metadata: {
        mode,
        dialect,
        encoding,
        missing_field_policy: 'no_match_project_null',
        ...table,
      },
    };
    this.length = matched;
    this.window = { start: 0, items: window };
    this.stamp = stamp;
    this.firstSize = stamp.size;
    this.bytes = window.reduce(
      (sum, item) => sum + item.length,
      isRemote ? source.bytes.length : 0,
    );
  }

  async read(offset: number, count: number, deadline: number): Promise<DataItem[]> {
    if (!this.isFirstRead) await this.checkSource(deadline);
    this.isFirstRead = false;
    const { start, items } = this.window;
    if (count > 0 && (offset < start || offset >= start + items.length)) {
      const next = await this.itemsFrom(offset, deadline);
      await this.checkSource(deadline);
      this.window = { start: offset, items: next };
    }
    const from = offset - this.window.start;
    return this.window.items.slice(from, from + count).map((json): DataItem => {
      const item: DataItem = JSON.parse(json);
      return item.kind === 'count' ? item : { ...item, source_ref: this.ref };
    });
  }

  warningsFor(items: DataItem[]): Warning[] {
    const isSaid = this.summary.warnings.some(({ code }) => code === GROWN.code);
    const warnings = this.stamp.size > this.firstSize && !isSaid ? [GROWN] : [];
    if (items.some((item) => item.clipped)) {
      warnings.push({
        code: 'lines_clipped',
        message: 'Long lines are cut. Raise byte_limit, or read a byte range.',
      });
    }
    if (items.some((item) => item.too_large)) {
      const message =
        'A record is too large for a page. Pass fields or a longer pointer, or raise byte_limit.';
      warnings.push({ code: 'record_too_large', message });
    }
    return warnings;
  }

  private async itemsFrom(skip: number, deadline: number): Promise<string[]> {
    const job = { ...this.job, skip, size: this.firstSize, deadline };
    const { window } = await this.query(job);
    checkDeadline(deadline);
    return window;
  }

  /** A file may grow between pages, as long as its earlier part gives the same items. */
  private async checkSource(deadline: number): Promise<void> {
    const { source, name } = this.job;
    this.checkAccess?.();
    if (source.kind !== 'file') return;
    const stats = statIfPresent(source.file);
    if (stats && sameStamp(this.stamp, stats)) return;
    if (stats && hasGrown(this.stamp, stats)) {
      const { start, items } = this.window;
      const again = await this.itemsFrom(start, deadline).catch((error) => {
        if (!hasCode(error, 'decode_failed')) throw error;
      });
      if (isDeepStrictEqual(again, items)) {
        this.stamp = stampOf(stats);
        return;
      }
    }
    throw new HubError(
      'source_changed',
      `${name} has changed since the first page. Repeat the first call.`,
    );
  }
}
