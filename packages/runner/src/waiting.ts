/** How a call in the HTTP thread waits for a run: a slice at a time, so that it can report progress. */

import { MAX_CHECK_WAIT_MS, preview, type ToolCall } from '@repohub/core';
import { type ApprovalGate, callerOf } from '@repohub/core/approvals';
import type { JobRunner } from '@repohub/core/threads';
import type { RunnerJobs } from './runner.ts';
import type { RunQuestion } from './runs/locate.ts';
import { isFinished, type RunReply } from './runs/replies.ts';
import type { RunnerProject } from './settings.ts';
import type { PrepareInput } from './tool-arguments.ts';

/** The time between two reports of progress. */
const SLICE_MS = 1000;

/** One call's waits. They do not use up its time limit, so each step gets that whole. */
export class Waiter {
  private readonly timeLimit: number;
  private readonly latestEnd = Date.now() + MAX_CHECK_WAIT_MS;
  private end = 0;

  constructor(
    private readonly service: { run: JobRunner<RunnerJobs>; gate: ApprovalGate },
    private readonly call: ToolCall,
    private readonly waitMs: number,
  ) {
    this.timeLimit = call.deadline - Date.now();
    this.restart();
  }

  get deadline(): number {
    return Date.now() + this.timeLimit;
  }

  get sliceMs(): number {
    return Math.max(0, Math.min(SLICE_MS, this.end - Date.now()));
  }

  /** The wait for a run starts after that for the person. */
  restart(): void {
    this.end = Math.min(Date.now() + this.waitMs, this.latestEnd);
  }

  /** Prepares a run, takes it through the gate, and waits for it. */
  async runCheck(project: RunnerProject, input: PrepareInput): Promise<RunReply> {
    const { service, call } = this;
    const caller = callerOf(call);
    const first = await service.gate<RunReply>(call, () => {
      this.restart();
      const { deadline, sliceMs: waitMs } = this;
      return service.run('runCheck', { input, project, caller, deadline, waitMs });
    });
    const run = { id: first.run_id, projects: [project], caller };
    return { ...(await this.untilEnd(first, () => this.join(run))), joined: first.joined };
  }

  /** For a run that has started, which needs no approval. */
  async join(run: RunQuestion): Promise<RunReply> {
    const job = { ...run, input: this.sliceMs, deadline: this.deadline };
    return (await this.service.run('execute', job)) as RunReply;
  }

  /** Asks again until the run ends, the time is up or the caller leaves. */
  async untilEnd<Reply extends RunReply>(
    first: Reply,
    again: () => Promise<Reply>,
  ): Promise<Reply> {
    let reply = first;
    while (isGoing(reply) && Date.now() < this.end && !this.call.signal.aborted) {
      this.call.reportProgress?.(progressOf(reply));
      reply = await again();
    }
    return reply;
  }
}

function isGoing({ state }: RunReply): boolean {
  return !isFinished(state) && state !== 'prepared';
}

function progressOf(reply: RunReply): string {
  const { capability_id, state, duration_ms = 0, output_tail, stdout_tail, stderr_tail } = reply;
  const lastLine = (output_tail ?? stdout_tail ?? stderr_tail)?.trimEnd().split('\n').at(-1);
  const status = `${capability_id} ${state}, ${Math.round(duration_ms / 1000)} s`;
  return lastLine ? `${status}: ${preview(lastLine, 120)}` : status;
}
