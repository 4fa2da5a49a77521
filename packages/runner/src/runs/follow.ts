/** A run's output as it comes, for a terminal. Positions count all that was printed. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnerContext } from '../context.ts';
import type { StreamName, StreamState } from '../processes/messages.ts';
import { gapNote, HEAD_BYTES, TAIL_BYTES } from '../processes/output-capture.ts';
import type { Located } from './locate.ts';
import { isFinished } from './replies.ts';
import { readSlice } from './streams.ts';
import { streamFile } from './summary.ts';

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

export async function followRun(
  context: RunnerContext,
  found: Located,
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
