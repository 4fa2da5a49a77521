import { resolve } from 'node:path';
import {
  defineTool,
  HubError,
  limitField,
  namesFor,
  PATH_NAMES,
  type Project,
  pathField,
  plural,
  resolveInProject,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
  untilDeadline,
} from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import * as z from 'zod';
import type { SearchService } from '../../service/search-service.ts';
import {
  factsOf,
  type OutlineReply,
  outlineNote,
  type RankedReply,
  remarksOf,
  renderExploration,
} from '../common/code-replies.ts';
import { rankingWarnings, resultOf } from '../common/ranked-results.ts';
import { chunkIdOf, locate, resolveChunkId } from '../common/roots.ts';
import { fitMap, type MapReply, MIN_ITEM_BYTES, renderMap } from './map-reply.ts';

const DEFAULT_OUTLINE_LIMIT = 200;
const DEFAULT_MAP_BYTES = 4000;
const MAX_PARSED_FOR_MAP = 4 * 1024 * 1024;
const DEFAULT_SIMILAR_LIMIT = 5;
const MAX_SIMILAR = 100;
/** The chunk itself and its members rank first and are dropped, so this many more are asked for. */
const ROOM_FOR_ITSELF = 30;
const COMPARED_LENGTH = 4000;

const input = z.strictObject({
  target: pathField.optional().meta({ default: '.' }).describe('Folder, file or chunk id.'),
  kind: z
    .enum(['outline', 'similar'])
    .default('outline')
    .describe("A folder's map or a file's symbols; or other code like it."),
  limit: limitField(1000).describe(
    'The most results; 200 if not given, and for a map all that fit. For `similar` 5, and at most 100.',
  ),
  depth: limitField(100).describe(
    "Levels to show, else all. They are an outline's or a map's, and 1 is the outermost alone.",
  ),
  byte_limit: limitField(65_536).describe(
    'The most bytes of a map, of text and of JSON each; 4,000 if not given.',
  ),
  ...targetFields,
});

type ExploreInput = z.output<typeof input> & { target: string };
type Exploration = OutlineReply | RankedReply | MapReply;

export function exploreTool(service: SearchService): Tool {
  return defineTool({
    name: 'explore',
    description:
      "A folder's map (layout, entry points, most used symbols) or a file's outline. No target: " +
      "the project's map. kind=similar gives code like a chunk.",
    whenToUse: 'get to know a folder or file before you read it. It also finds code like a chunk.',
    input,
    daily: ['target', 'depth'],
    aliases: namesFor('target', ...PATH_NAMES, 'file', 'root', 'chunk_id'),
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: (reply: Exploration) =>
      'folders' in reply ? renderMap(reply) : renderExploration(reply),
    handler(given, call): Promise<Exploration> {
      if (given.kind === 'similar' && !given.target)
        throw new HubError(
          'invalid_argument',
          'kind=similar needs a file or a chunk id as target.',
        );
      const explore = given.kind === 'similar' ? findSimilar : outline;
      return explore(service, { ...given, target: given.target || '.' }, call);
    },
  });
}

async function outline(
  service: SearchService,
  given: ExploreInput,
  call: ToolCall,
): Promise<OutlineReply | MapReply> {
  const { project, id, target } = await resolveChunkId(given.target, 'target', call);
  if (statIfPresent(resolve(project.root, id))?.isDirectory())
    return mapFolder(service, given, call, { project, id, target });
  const subject = { project, field: 'target', deadline: call.deadline };
  const outer = id.includes('#')
    ? await service.run('readChunk', { ...subject, id, contextLines: 0, allowsFile: true })
    : undefined;
  const file = await service.run('readOutline', { ...subject, path: outer?.path ?? id });
  const { startLine = 0, endLine = Number.POSITIVE_INFINITY } = outer?.chunk ?? {};
  const inside = file.chunks.filter(
    (chunk) => startLine <= chunk.startLine && chunk.endLine <= endLine,
  );
  // The levels of a chunk's outline start at its members.
  const firstLevel = (file.chunks.find(({ key }) => key === outer?.chunk.key)?.depth ?? -1) + 1;
  const chunks = inside.filter(({ depth }) => !given.depth || depth < firstLevel + given.depth);
  const deeperCount = inside.length - chunks.length;

  // The innermost symbols go first when there are too many.
  const limit = given.limit || DEFAULT_OUTLINE_LIMIT;
  const kept = new Set([...chunks].sort((left, right) => left.depth - right.depth).slice(0, limit));
  const results = chunks
    .filter((chunk) => kept.has(chunk))
    .map((chunk) => ({
      chunk_id: chunkIdOf(target, project, file.path, chunk),
      ...factsOf(chunk),
      depth: chunk.depth,
    }));
  const hasMore = chunks.length > limit;
  const notes = [
    outlineNote(file) ?? (results.length === 0 && 'There are no symbols in it.'),
    hasMore && `These are ${limit} of ${chunks.length}. Raise limit, or give a chunk id as target.`,
    deeperCount > 0 && `Left out: ${plural(deeperCount, 'deeper symbol')}.`,
  ];
  return {
    ...locate(target, project, file.path),
    within: outer?.chunk.key ? chunkIdOf(target, project, file.path, outer.chunk) : undefined,
    results,
    has_more: hasMore || deeperCount > 0 || undefined,
    ...remarksOf(notes, []),
  };
}

async function mapFolder(
  service: SearchService,
  given: ExploreInput,
  { deadline }: ToolCall,
  { project, id, target }: { project: Project; id: string; target: Target },
): Promise<MapReply> {
  const bytes = given.byte_limit || DEFAULT_MAP_BYTES;
  const making = service.run('map', {
    project,
    folder: resolveInProject(project, id || '.', 'target'),
    maxBytes: MAX_PARSED_FOR_MAP,
    maxItems: Math.ceil(bytes / MIN_ITEM_BYTES),
    deadline,
  });
  const map = await untilDeadline(making, deadline);
  if (!map) {
    const message =
      'The project is large, and its map is still being made. Ask again in a few seconds.';
    throw new HubError('deadline_exceeded', message);
  }
  const limits = { bytes, files: given.limit, depth: given.depth };
  return fitMap(map, limits, (path) => locate(target, project, path).path.replace(/\/$/, ''));
}

async function findSimilar(
  service: SearchService,
  given: ExploreInput,
  call: ToolCall,
): Promise<RankedReply> {
  const { deadline } = call;
  const { project, id, target: own } = await resolveChunkId(given.target, 'target', call);
  const job = { project, id, field: 'target', contextLines: 0, allowsFile: true, deadline };
  const { path, chunk, content, docComment } = await service.run('readChunk', job);
  const target = given.group || given.project ? await call.target() : own;

  const limit = Math.min(given.limit || DEFAULT_SIMILAR_LIMIT, MAX_SIMILAR);
  const ranking = await service.run('rank', {
    scopes: target.projects.map((each) => ({ project: each })),
    text: `${chunk.name}\n${docComment}\n${content.text}`.slice(0, COMPARED_LENGTH),
    isLikeness: true,
    mode: 'hybrid',
    limit: limit + ROOM_FOR_ITSELF,
    deadline,
  });
  const others = ranking.hits.filter((hit) => {
    const overlaps = hit.chunk.startLine <= chunk.endLine && chunk.startLine <= hit.chunk.endLine;
    return !(hit.project.id === project.id && hit.path === path && overlaps);
  });
  return {
    results: others.slice(0, limit).map((hit) => resultOf(target, hit)),
    ranked_by: ranking.mode,
    ...remarksOf(
      [others.length === 0 && 'Nothing is like it.'],
      rankingWarnings(target, ranking, 'auto'),
    ),
  };
}
