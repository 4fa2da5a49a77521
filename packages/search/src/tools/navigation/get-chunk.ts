import { resolve } from 'node:path';
import {
  type Alias,
  defineTool,
  HubError,
  limitField,
  nameSome,
  namesFor,
  PATH_NAMES,
  type Project,
  pathField,
  type RemotePlace,
  remotePlaceOf,
  type Tool,
  type ToolCall,
  targetFields,
  translation,
} from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import * as z from 'zod';
import type { ChunkText } from '../../code/navigation/one-file.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import type { SearchService } from '../../service/search-service.ts';
import { filesIn } from '../../text/scan/match-batch.ts';
import { type ChunkReply, type FoundSymbol, factsOf, renderChunk } from '../common/code-replies.ts';
import { noteMemosOnce } from '../common/note-memos.ts';
import { chunkIdOf, locate, placeOf, resolveChunkId } from '../common/roots.ts';
import { type ChunkList, type Failure, fitChunks, renderChunks } from './chunk-list.ts';
import { Finder, NAME } from './find.ts';

const MAX_CONTEXT_LINES = 20;
const MAX_IDS = 20;
const DEFAULT_BYTE_LIMIT = 40_000;
/** Words with spaces, which are neither `path#name` nor `path:line`. */
const TITLE = /^(?!.*(?:#|:\d+$)).* /;

const RANGE = /^([^#]+):(\d{1,9})-(\d{1,9})$/;

const FRAME = /^([\w.-][\w./-]*):(\d+)(?::\d+)?$/;
const MAX_NAMESAKES = 1000;
const MAX_MARKS_IN_ID = 8;

const input = z.strictObject({
  chunk_id: pathField
    .optional()
    .describe(
      '`path#Type.name`, a unique name, `path:line` (what holds it) or `path:10-20`. A path alone is the whole file. `search`, `find` and `explore` give ids.',
    ),
  chunk_ref: pathField.optional().describe('Another name for `chunk_id`.'),
  chunk_ids: z
    .array(pathField.min(1))
    .max(MAX_IDS)
    .optional()
    .describe('Several at once. The reply then has `results`.'),
  file: pathField.optional().describe('Where a name is defined. With no id, the file to read.'),
  line_start: z.int().min(0).optional().describe("Reads from this line of the id's file instead."),
  line_end: z.int().min(0).optional().describe('The last line to read.'),
  byte_limit: limitField(1_048_576).describe(
    'The most bytes of JSON for `chunk_ids`; 40,000 if not given. The longest texts are cut.',
  ),
  context_lines: z
    .int()
    .min(0)
    .optional()
    .describe('Lines to add before and after it; more than 20 count as 20.'),
  ...targetFields,
});

/** The arguments of Read in Claude Code and OpenCode, and those of `find`. */
const aliases: Record<string, Alias> = {
  ...namesFor('file', ...PATH_NAMES),
  ...namesFor('chunk_id', 'id', 'symbol', 'name'),
  ...namesFor('line_start', 'offset', 'start_line'),
  end_line: 'line_end',
  limit: translation(z.int().min(0).describe('`line_end`, as a count of lines'), (count, known) =>
    count > 0 ? { line_end: (Number(known.line_start) || 1) + count - 1 } : {},
  ),
};

type ChunkInput = z.output<typeof input>;

/** A chunk's reply, and the file that it comes from. */
interface Reading {
  /** Undefined for a remote's file. */
  project?: Project;
  path: string;
  reply: ChunkReply;
}

export function getChunkTool(service: SearchService): Tool {
  return defineTool({
    name: 'get_chunk',
    description:
      'Read functions or types as they are now. chunk_id: path#name (it outlasts edits), ' +
      'path:line, path:10-20, or a unique name. chunk_ids reads several.',
    whenToUse: 'read a function, and not its whole file. It takes the lines of a stack trace too.',
    input,
    daily: ['chunk_id', 'chunk_ids'],
    aliases,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: (reply: ChunkReply | ChunkList) =>
      'results' in reply ? renderChunks(reply) : renderChunk(reply),

    async handler(given, call): Promise<ChunkReply | ChunkList> {
      const id = given.chunk_id ?? given.chunk_ref;
      const wanted = id ?? given.file;
      if (given.chunk_ids?.length)
        return readSeveral(service, [...(id ? [id] : []), ...given.chunk_ids], given, call);
      if (wanted === undefined)
        throw new HubError('invalid_argument', 'chunk_id or chunk_ids is required.');
      const reading = await readOne(service, wanted, given, call);
      await addMemos(service, [reading], call);
      return reading.reply;
    },
  });
}

async function readSeveral(
  service: SearchService,
  ids: string[],
  given: ChunkInput,
  call: ToolCall,
): Promise<ChunkList> {
  const readings: Reading[] = [];
  const errors: HubError[] = [];
  const results: (ChunkReply | Failure)[] = [];
  for (const id of new Set(ids)) {
    try {
      const reading = await readOne(service, id, given, call);
      // Several lines of a stack trace may lie in one function.
      if (readings.some(({ reply }) => reply.chunk_id === reading.reply.chunk_id)) continue;
      readings.push(reading);
      results.push(reading.reply);
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      errors.push(error);
      results.push({ chunk_id: id, error: { code: error.code, message: error.message } });
    }
  }
  // What every id fails with is a fault of the call, such as an unknown project.
  if (readings.length === 0 && errors.every(({ message }) => message === errors[0]?.message))
    throw errors[0];
  await addMemos(service, readings, call);
  return fitChunks(results, given.byte_limit || DEFAULT_BYTE_LIMIT);
}

async function readOne(
  service: SearchService,
  written: string,
  { context_lines: asked = 0, line_start, line_end, file }: ChunkInput,
  call: ToolCall,
): Promise<Reading> {
  const [, givenId = written, first = line_start, last = line_end] = RANGE.exec(written) ?? [];
  const lines =
    first || last ? { first: Number(first) || 1, last: Number(last) || Infinity } : undefined;
  const isName = !lines && written !== file && (NAME.test(givenId) || TITLE.test(givenId));
  const contextLines = Math.min(asked, MAX_CONTEXT_LINES);
  const isInRemote = isName && file !== undefined && remotePlaceOf(file, call);
  const place = remotePlaceOf(isInRemote ? `${file}#${givenId}` : givenId, call);
  if (place) return readRemote(service, place, { lines, contextLines, asked }, call);

  const fullId = isName ? await idOfName(service, givenId, file, call) : givenId;
  const { project, id: writtenId, target } = await resolveChunkId(fullId, 'chunk_id', call);
  const id = await withWholePath(service, project, writtenId, call);
  // A word that names no file is more likely a mistaken symbol, and is refused as one.
  const allowsFile = id.includes('/') || statIfPresent(resolve(project.root, id))?.isFile();
  const { deadline } = call;
  const job = { project, id, field: 'chunk_id', contextLines, lines, allowsFile, deadline };
  const text = await service.run('readChunk', job);
  const { path, chunk } = text;
  const reply: ChunkReply = {
    chunk_id: chunkIdOf(target, project, path, chunk),
    ...locate(target, project, path),
    ...contentFields(text, asked),
  };
  if (text.content.cutAtLine) {
    reply.note = `The text is cut at line ${text.content.cutAtLine}. explore lists the symbols in it.`;
  }
  return { project, path, reply };
}

function contentFields(
  { chunk, content, docComment, before, after }: ChunkText,
  askedContext: number,
): Omit<ChunkReply, 'chunk_id' | 'path'> {
  return {
    ...factsOf(chunk),
    content: content.text,
    doc_comment: docComment || undefined,
    context_before: before || undefined,
    context_after: after || undefined,
    context_lines_clamped: askedContext > MAX_CONTEXT_LINES || undefined,
  };
}

async function readRemote(
  service: SearchService,
  place: RemotePlace,
  choice: { lines?: { first: number; last: number }; contextLines: number; asked: number },
  { deadline }: ToolCall,
): Promise<Reading> {
  const { rest } = place;
  // A file's name can hold a `#` or end like a line, so the server says where it ends.
  const marks = [...rest.matchAll(/#|:\d{1,9}(?::\d+)?$/g)].slice(0, MAX_MARKS_IN_ID);
  const shorter = marks.map(({ index }) => rest.slice(0, index)).reverse();
  const file = await service.remotes.read(place, deadline, shorter);
  const ending = rest.slice((shorter[file.spelling - 1] ?? rest).length);
  const text = await service.run('readChunkOfText', {
    ...choice,
    path: file.path,
    bytes: file.bytes,
    key: ending.startsWith('#') ? ending.slice(1) : undefined,
    line: ending.startsWith(':') ? Number.parseInt(ending.slice(1), 10) : undefined,
    deadline,
  });
  const { path, revision } = file;
  const { cutAtLine } = text.content;
  const reply: ChunkReply = {
    chunk_id: `${path}${placeOf(text.chunk)}`,
    path,
    ...contentFields(text, choice.asked),
    revision,
    validity: 'unknown',
    note: cutAtLine ? `The text is cut at line ${cutAtLine}.` : undefined,
  };
  return { path, reply };
}

/** A stack frame may give only the end of a file's path. */
async function withWholePath(
  service: SearchService,
  project: Project,
  id: string,
  call: ToolCall,
): Promise<string> {
  const [, given, line] = FRAME.exec(id) ?? [];
  if (!given || statIfPresent(resolve(project.root, given))) return id;
  const pattern = { text: given, isRegex: false, caseSensitive: true, multiline: false };
  const { encoding } = project;
  const limits = { maxMatches: MAX_NAMESAKES, deadline: call.deadline, keepsLines: false };
  const request = {
    project,
    filters: DEFAULT_FILTERS,
    subject: 'path',
    pattern,
    encoding,
    ...limits,
  } as const;
  const { batches } = await service.searchText(request, call.signal);
  const ids = batches
    .flatMap(filesIn)
    .flatMap(({ path }) => (path.endsWith(`/${given}`) ? `${path}:${line}` : []));
  if (ids.length < 2) return ids[0] ?? id;
  const message = `Several files end in ${JSON.stringify(given)}. Give one of: ${nameSome(ids)}.`;
  throw new HubError('source_not_found', message, { candidates: ids.slice(0, MAX_IDS) });
}

function addMemos(
  service: SearchService,
  readings: Reading[],
  { session }: ToolCall,
): Promise<void> {
  const files = readings.flatMap(({ project, path, reply }) =>
    project ? { project, path, items: [reply] } : [],
  );
  return noteMemosOnce(service, files, session);
}

/** Finds the id of a name that is defined once. A near match comes back to be refused. */
async function idOfName(
  service: SearchService,
  name: string,
  file: string | undefined,
  call: ToolCall,
): Promise<string> {
  const query = { symbol: name, filter_path: file, kind: 'definition' } as const;
  // The caller never sees this answer, so its memos must not count as told.
  const unseen = { ...call, session: undefined };
  const found = await new Finder(service, await call.target(), query, call.deadline).definition(
    unseen,
  );
  const ids = (found.results as FoundSymbol[]).flatMap(({ chunk_id }) => chunk_id ?? []);
  const [only] = ids;
  if (!only || (found.note && !found.has_more)) return name;
  if (ids.length === 1 && !found.warnings?.length) return only;
  const message = `${JSON.stringify(name)} may be defined more than once. Give one of: ${nameSome(ids)}.`;
  throw new HubError('invalid_argument', message, { candidates: ids });
}
