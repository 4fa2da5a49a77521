import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { HubError } from '@repohub/core';
import { NODE_PROGRAM } from '@repohub/core/hub';
import { endFamily, type GroupMark } from '../processes/process-group.ts';
import type { Job, JobResult, Order, Peek, Report, Streams } from './messages.ts';

const ENTRY = fileURLToPath(new URL('./launcher-process.js', import.meta.url));
const IDLE_MS = 5 * 60_000;

interface OpenCall {
  /** Undefined if the launcher is lost. */
  settle(result: unknown): void;
  onStart?(mark: GroupMark): void;
}

interface Connection {
  child: ChildProcess;
  calls: Map<number, OpenCall>;
}

/** The hub's handle on the launcher process, which it starts when needed and ends when idle. */
export class Launcher {
  private connection: Connection | undefined;
  private lastCall = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly pipePrefix: string) {}

  /** Lets it start while the caller does something else. */
  warmUp(): void {
    this.connect();
  }

  /** Resolves once the command's whole process group is gone. */
  async run(
    job: Job,
    signal?: AbortSignal,
    onStart?: (mark: GroupMark) => void,
  ): Promise<JobResult> {
    let group: number | undefined;
    const running = this.call<JobResult>({ run: job }, (mark) => {
      group = mark.group;
      onStart?.(mark);
    });
    const cancel = (): void => this.send({ cancel: job.id });
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel, { once: true });

    const result = await running;
    if (result) return result;
    await endFamily({ group, runId: job.id }, 0);
    throw new HubError(
      'backend_unavailable',
      "The hub's launcher process died, so the command was ended.",
    );
  }

  /** Undefined unless the job is running. */
  async peek(peek: Peek): Promise<Streams | undefined> {
    return this.connection && this.call<Streams>({ peek });
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    if (this.connection?.child.connected) this.connection.child.disconnect();
    this.connection = undefined;
  }

  private call<Result>(
    order: { run: Job } | { peek: Peek },
    onStart?: OpenCall['onStart'],
  ): Promise<Result | undefined> {
    const call = ++this.lastCall;
    return new Promise((settle) => {
      this.connect().calls.set(call, { settle: settle as OpenCall['settle'], onStart });
      this.send({ ...order, call });
    });
  }

  private send(order: Order): void {
    // A failure means that it is gone, which its exit reports.
    this.connection?.child.send(order, () => undefined);
  }

  private connect(): Connection {
    this.connection ??= this.start();
    this.idleTimer ??= setTimeout(() => {
      if (this.connection?.calls.size) this.idleTimer?.refresh();
      else this.close();
    }, IDLE_MS);
    this.idleTimer.refresh();
    return this.connection;
  }

  private start(): Connection {
    const child = fork(ENTRY, [this.pipePrefix], {
      execPath: NODE_PROGRAM,
      cwd: '/',
      env: { PATH: process.env.PATH },
      execArgv: ['--max-semi-space-size=1'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // A Ctrl-C at the hub's terminal is for the hub alone.
      detached: true,
    });
    const calls = new Map<number, OpenCall>();
    child.on('message', (report: Report) => {
      const call = calls.get(report.call);
      if ('started' in report) return call?.onStart?.(report.started);
      calls.delete(report.call);
      return call?.settle(report.result);
    });
    const onLoss = (): void => {
      if (this.connection?.child === child) this.connection = undefined;
      for (const call of calls.values()) call.settle(undefined);
    };
    child.on('exit', onLoss).on('error', onLoss);
    return { child, calls };
  }
}
