import {
  DEFAULT_BYTE_LIMIT,
  defineTool,
  HubError,
  Pager,
  type Project,
  projectOf,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import type { DataItem, DataSource } from '../data/data-job.ts';
import { pathInHistory } from '../history/git-options.ts';
import { renderData } from '../rendering/render-data.ts';
import type { SearchService } from '../search-service.ts';
import { type DataInput, dataInput, queryOf } from './data-input.ts';
import { type DataMetadata, DataSnapshot } from './data-snapshot.ts';
import { readablePath } from './outside-reads.ts';

const TIME_LIMIT_MS = 30_000;
/** What a page needs besides its items. */
const ENVELOPE_BYTES = 2048;
const SMALLEST_ITEM_BYTES = 256;

interface Named {
  source: DataSource;
  path: string;
  ref: string;
  /** Asked again before each further page, since a grant can be revoked. */
  checkAccess?(): void;
}

export function dataQueryTool(service: SearchService): Tool {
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
      const { source, path, ref, checkAccess } = sourceOf(service, project, input, call);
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
      const result = await service.inspect('queryData', job, call.deadline);
      const snapshot = new DataSnapshot(service, job, result, ref, checkAccess);
      return pager.firstPage(
        snapshot,
        { ...input, item_limit: input.item_limit || input.tail },
        call,
      );
    },
  });
}

function sourceOf(
  service: SearchService,
  project: Project,
  input: DataInput,
  call: ToolCall,
): Named {
  const given = input.ref ?? input.path;
  if (given === undefined || (input.ref && input.path))
    throw new HubError('invalid_argument', 'Pass either path or ref.');
  const field = input.ref ? 'ref' : 'path';

  const [, commit, pathThen] = /^git:([^:]+)(?::(.+))?$/s.exec(given) ?? [];
  if (commit) {
    const path = pathThen && pathInHistory(project, pathThen, field);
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
    readablePath(service, project, named, field, call);
  const { file, path, isOutside } = locate();
  const ref = pinned ? given : `source:mutable:${path}`;
  return {
    source: { kind: 'file', file, sha256 },
    path,
    ref,
    checkAccess: isOutside ? locate : undefined,
  };
}
