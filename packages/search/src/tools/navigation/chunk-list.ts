/** Several chunks in one reply, within one budget. */
import { HubError, jsonBytes, printable } from '@repohub/core';
import { type ChunkReply, renderChunk } from '../common/code-replies.ts';

/** A note grows by at most this much when it names a later line. */
const NOTE_SLACK = 8;

/** An id that could not be read, as it was given. */
export interface Failure {
  chunk_id: string;
  error: { code: string; message: string };
}

export interface ChunkList {
  results: (ChunkReply | Failure)[];
}

/** Short chunks stay whole, and the long ones share what is left evenly. */
export function fitChunks(whole: ChunkList['results'], byteLimit: number): ChunkList {
  const places = whole.map((full, at) => {
    const bare = 'error' in full ? full : cutTo(full, 0);
    const least = Math.min(jsonBytes(bare), jsonBytes(full));
    return { full, at, least, wanted: jsonBytes(full) - least };
  });
  const needed = places.reduce((sum, { least }) => sum + least + 1, jsonBytes({ results: [] }));
  if (needed > byteLimit) {
    const message = `These ids need a byte_limit of ${needed} with no text at all. Raise it, or give fewer.`;
    throw new HubError('limit_exceeded', message);
  }

  const results = [...whole];
  let room = byteLimit - needed;
  places.sort((left, right) => left.wanted - right.wanted);
  for (const [done, { full, at, least, wanted }] of places.entries()) {
    const share = Math.floor(room / (places.length - done));
    const fitted = wanted <= share || 'error' in full ? full : cutTo(full, share);
    results[at] = fitted;
    room -= jsonBytes(fitted) - least;
  }
  return { results };
}

/** Drops what stands around the chunk, and keeps the first lines that fit in `room` bytes. */
function cutTo(chunk: ChunkReply, room: number): ChunkReply {
  const kept: string[] = [];
  let left = room - NOTE_SLACK;
  for (const line of chunk.content.split('\n')) {
    // A line's quotes take as much as its escaped line feed will.
    left -= jsonBytes(line);
    if (left < 0) break;
    kept.push(line);
  }
  const { doc_comment, context_before, context_after, ...rest } = chunk;
  const lastLine = chunk.start_line + kept.length - 1;
  const loss =
    lastLine >= chunk.end_line
      ? 'The lines around it are'
      : `The text from line ${lastLine + 1} is`;
  const note = `${loss} left out, to fit byte_limit.`;
  return { ...rest, content: kept.join('\n'), note };
}

export function renderChunks({ results }: ChunkList): string {
  return results
    .map((result) =>
      'error' in result
        ? `${printable(result.chunk_id)}: ${result.error.code}: ${result.error.message}`
        : renderChunk(result),
    )
    .join('\n\n');
}
