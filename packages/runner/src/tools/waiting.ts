import { preview, type ToolCall } from '@repohub/core';
import type { RunReply } from '../replies.ts';
import { isFinished } from '../runs/states.ts';

/** Between two reports of progress. */
const SLICE_MS = 1000;

export function sliceUntil(end: number): number {
  return Math.max(0, Math.min(SLICE_MS, end - Date.now()));
}

/** Asks again, a slice at a time, until the run ends, the time is up or the caller leaves. */
export async function waitForEnd<Reply extends RunReply>(
  call: ToolCall,
  first: Reply,
  end: number,
  again: (waitMs: number) => Promise<Reply>,
): Promise<Reply> {
  let reply = first;
  while (isGoing(reply) && Date.now() < end && !call.signal.aborted) {
    call.reportProgress?.(progressOf(reply));
    reply = await again(sliceUntil(end));
  }
  return reply;
}

function isGoing({ state }: RunReply): boolean {
  return !isFinished(state) && state !== 'prepared';
}

function progressOf({
  capability_id,
  state,
  duration_ms = 0,
  stdout_tail,
  stderr_tail,
}: RunReply): string {
  const lastLine = (stdout_tail ?? stderr_tail)?.trimEnd().split('\n').at(-1);
  const status = `${capability_id} ${state}, ${Math.round(duration_ms / 1000)} s`;
  return lastLine ? `${status}: ${preview(lastLine, 120)}` : status;
}
