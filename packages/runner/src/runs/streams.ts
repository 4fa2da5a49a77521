/** Reads stored output and artifacts. */

import { isUtf8 } from 'node:buffer';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { HubError } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { RunnerContext } from '../context.ts';
import { secretsIn } from '../processes/environment.ts';
import { maskText } from '../processes/masker.ts';
import type { LogName, StreamName, StreamState } from '../processes/messages.ts';
import { gapNote, HEAD_BYTES, TAIL_BYTES } from '../processes/output-capture.ts';
import { readSlice, type Slice } from './read-slice.ts';
import { isFinished, type Receipt, type StreamPage } from './replies.ts';

const MAX_CHARACTER_BYTES = 4;

const STEP_BYTES = 1024 * 1024;
const POLL_MS = 25;
const MAX_WAIT_MS = 1000;

export type Positions = Record<StreamName, number>;

interface Step {
  /** Bytes that came faster than they were read, and are not kept. */
  skipped: number;
  base64: string;
  position: number;
}

export type Followed = Record<StreamName, Step> & { isOver: boolean };

export function streamFile(context: RunnerContext, runId: string, name: LogName): string {
  return `${context.folderOf(runId)}/${name}.log`;
}

/** Where only one stream had output, that one is all of it, in order. */
export function logOfBoth({
  stdout_bytes,
  stderr_bytes,
}: Pick<Receipt, `${StreamName}_bytes`>): LogName {
  if (stderr_bytes === 0) return 'stdout';
  return stdout_bytes === 0 ? 'stderr' : 'output';
}

export function streamSize(context: RunnerContext, runId: string, name: StreamName): number {
  return statIfPresent(streamFile(context, runId, name))?.size ?? 0;
}

/**
 * The end of a stream for a model to read: whole lines where it has them, with no escape codes.
 * It leaves out the lines that have one of the `told` texts.
 */
export function tailText(
  { bytes, size }: Slice,
  length: number,
  isRepeated: (line: string) => boolean,
): string | undefined {
  // Colour codes may have split a secret, and a progress bar redraws its line after a carriage return.
  const text = maskText(stripVTControlCharacters(bytes.toString()), secretsIn({}))
    .split('\n')
    .map((line) => line.split('\r').findLast((part) => part.trim() !== '') ?? '')
    .filter((line) => !isRepeated(line))
    .join('\n')
    .replace(/[^\P{Cc}\t\n]/gu, '?');
  if (size === bytes.length && Buffer.byteLength(text) <= length) return text || undefined;

  const end = Buffer.from(text).subarray(-length).toString();
  const firstBreak = end.trimEnd().indexOf('\n');
  return `[…]${firstBreak < 0 ? end.replace(/^\uFFFD+/, '') : end.slice(firstBreak)}`;
}

export interface PageRequest {
  offset: number;
  length: number;
  view: 'ref' | 'text' | 'bytes';
  /** More may come. */
  isGrowing: boolean;
  /** Text is then given only if the bytes are UTF-8. */
  mayBeBinary: boolean;
}

export function readPage(file: string, request: PageRequest): Omit<StreamPage, 'ref'> {
  const { offset, length, view, isGrowing, mayBeBinary } = request;
  const slice = readSlice(file, offset, view === 'ref' ? 0 : length + 1);
  if (offset > slice.size) {
    throw new HubError(
      'invalid_argument',
      `offset is past the end; there are ${slice.size} bytes.`,
    );
  }
  const bytes = wholeCharacters(slice.bytes, length);
  const isText = !mayBeBinary || (isUtf8(bytes) && !bytes.includes(0));
  const end = offset + bytes.length;
  return {
    size_bytes: slice.size,
    offset,
    next_offset: end,
    text: view !== 'ref' && isText ? bytes.toString() : undefined,
    bytes_base64:
      view === 'bytes' || (view === 'text' && !isText) ? bytes.toString('base64') : undefined,
    eof: end >= slice.size && !isGrowing,
    truncated: end < slice.size,
    availability: 'stored',
  };
}

/** The first `length` bytes, less a character that the cut would split. */
function wholeCharacters(bytes: Buffer, length: number): Buffer {
  const isInsideCharacter = (at: number): boolean => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  for (let end = length; end > Math.max(0, length - MAX_CHARACTER_BYTES); end--) {
    if (!isInsideCharacter(end)) return bytes.subarray(0, end);
  }
  return bytes.subarray(0, length);
}

/** A run's output as it comes, for a terminal. Positions count all that was printed. */
export async function followRun(
  context: RunnerContext,
  found: { id: string; receipt: Receipt },
  from: Positions,
): Promise<Followed> {
  const giveUpAt = Date.now() + MAX_WAIT_MS;
  for (;;) {
    const hasEnded = isFinished(found.receipt.state);
    const isPastHead = Math.max(from.stdout, from.stderr) >= HEAD_BYTES;
    const live = isPastHead
      ? await context.launcher.peek({ id: found.id, count: TAIL_BYTES, from })
      : undefined;
    const step = (name: StreamName): Step =>
      stepOf(
        streamFile(context, found.id, name),
        from[name],
        live?.[name],
        hasEnded ? (found.receipt[`${name}_omitted_bytes`] ?? 0) : undefined,
      );
    const [stdout, stderr] = [step('stdout'), step('stderr')];
    const hasNews = stdout.base64 !== '' || stderr.base64 !== '';
    if (hasNews || hasEnded || Date.now() > giveUpAt)
      return { stdout, stderr, isOver: hasEnded && !hasNews };
    await sleep(POLL_MS);
  }
}

/** `omitted` is known once the run has ended. Before that, only the launcher has the tail. */
function stepOf(
  file: string,
  position: number,
  live: StreamState | undefined,
  omitted: number | undefined,
): Step {
  let start = position;
  let bytes: Buffer = Buffer.alloc(0);
  if (position < HEAD_BYTES) {
    bytes = readSlice(file, position, Math.min(STEP_BYTES, HEAD_BYTES - position)).bytes;
  } else if (live) {
    bytes = live.latest;
    start = live.totalBytes - bytes.length;
  } else if (omitted !== undefined) {
    start = Math.max(position, HEAD_BYTES + omitted);
    const noteBytes = omitted > 0 ? gapNote(omitted).length : 0;
    bytes = readSlice(file, start - omitted + noteBytes, STEP_BYTES).bytes;
  }
  return {
    skipped: start - position,
    base64: bytes.toString('base64'),
    position: start + bytes.length,
  };
}
