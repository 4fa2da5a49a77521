/**
 * Starting a program copies the page tables of the whole hub, which with a large index takes 20 ms
 * and holds up every search. So one small process starts commands and Git instead.
 */
import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { NODE_PROGRAM } from './hub/index.ts';

const IDLE_MS = 5 * 60_000;

/** A job may send notices before its result. It must not reject. */
type HelperJobs = Record<string, (input: never, notify: (notice: unknown) => void) => unknown>;

type Request = { id: number; name: string; input: unknown };
type Answer = { id: number; result: unknown } | { id: number; notice: unknown };

interface OpenJob {
  settle(result: unknown): void;
  onNotice?(notice: never): void;
}

interface Connection {
  child: ChildProcess;
  jobs: Map<number, OpenJob>;
}

/** The hub's handle on the process, which starts when it is needed and ends when it is idle. */
export class HelperProcess {
  private connection: Connection | undefined;
  private lastId = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly entry: URL,
    private readonly args: string[],
  ) {}

  get isRunning(): boolean {
    return this.connection !== undefined;
  }

  /** Gives undefined if the process died before it answered. */
  run<Result>(
    name: string,
    input: unknown,
    onNotice?: OpenJob['onNotice'],
  ): Promise<Result | undefined> {
    const id = ++this.lastId;
    const { child, jobs } = this.start();
    return new Promise((settle) => {
      jobs.set(id, { settle: settle as OpenJob['settle'], onNotice });
      // A failure means that the process is gone, which its exit reports.
      child.send?.({ id, name, input } satisfies Request, () => undefined);
    });
  }

  /** A caller that will soon need the process can let it start meanwhile. */
  start(): Connection {
    this.connection ??= this.fork();
    this.idleTimer ??= setTimeout(() => {
      if (this.connection?.jobs.size) this.idleTimer?.refresh();
      else this.close();
    }, IDLE_MS);
    this.idleTimer.refresh();
    return this.connection;
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    if (this.connection?.child.connected) this.connection.child.disconnect();
    this.connection = undefined;
  }

  private fork(): Connection {
    const child = fork(fileURLToPath(this.entry), this.args, {
      execPath: NODE_PROGRAM,
      cwd: '/',
      env: { PATH: process.env.PATH },
      execArgv: ['--max-semi-space-size=1'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // A Ctrl-C at the hub's terminal is for the hub alone.
      detached: true,
    });
    const jobs = new Map<number, OpenJob>();
    child.on('message', (answer: Answer) => {
      const job = jobs.get(answer.id);
      if ('notice' in answer) return job?.onNotice?.(answer.notice as never);
      jobs.delete(answer.id);
      return job?.settle(answer.result);
    });
    const onLoss = (): void => {
      if (this.connection?.child === child) this.connection = undefined;
      for (const job of jobs.values()) job.settle(undefined);
    };
    child.on('exit', onLoss).on('error', onLoss);
    return { child, jobs };
  }
}

/** Serves jobs in the process itself, which ends once the hub has let go of it and they are done. */
export function serveHelperJobs(jobs: HelperJobs): void {
  const send = (answer: Answer): void => {
    if (process.connected) process.send?.(answer, () => undefined);
  };
  process.on('message', async ({ id, name, input }: Request) => {
    const result = await jobs[name]?.(input as never, (notice) => send({ id, notice }));
    send({ id, result });
  });
  // A service manager signals every process at once, and the hub decides how runs end.
  process.on('SIGTERM', () => undefined);
  process.on('SIGXFSZ', () => undefined);
}
