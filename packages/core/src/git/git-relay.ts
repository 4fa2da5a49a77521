import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { executeGit, type GitJob, type GitOutcome } from './execute-git.ts';

/** Fewer runs than this, between two rests, do not repay the start and the memory of a process. */
const RUNS_BEFORE_RELAYING = 20;
const REST_MS = 60_000;

/** Gets undefined if the process was lost. */
type Settle = (outcome: GitOutcome | undefined) => void;

interface Connection {
  child: ChildProcess;
  waiting: Map<number, Settle>;
}

/**
 * Starting a program copies the page tables of the whole hub, and then costs each thread a fault for
 * every page that it writes. So while Git is asked often, a small process starts it instead.
 * This is for a thread that stays: one that ended first would leave that process unreaped.
 */
export class GitRelay {
  private connection: Connection | undefined;
  private runs = 0;
  private readonly restTimer = setTimeout(() => this.rest(), REST_MS).unref();

  /** Git only reads, so what a lost process had begun can be asked again. */
  readonly execute = async (job: GitJob): Promise<GitOutcome> => {
    this.restTimer.refresh();
    const isBusy = ++this.runs > RUNS_BEFORE_RELAYING;
    const relayed = isBusy ? await this.relay(this.runs, job) : undefined;
    return relayed ?? executeGit(job);
  };

  private relay(id: number, job: GitJob): Promise<GitOutcome | undefined> {
    this.connection ??= this.connect();
    const { child, waiting } = this.connection;
    return new Promise((settle) => {
      waiting.set(id, settle);
      // A failure means that it is gone, which its exit reports.
      child.send?.({ id, job }, () => undefined);
    });
  }

  private connect(): Connection {
    const child = fork(fileURLToPath(new URL('./git-relay-process.js', import.meta.url)), {
      cwd: '/',
      env: {},
      execArgv: ['--max-semi-space-size=1'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const waiting = new Map<number, Settle>();
    child.on('message', ({ id, outcome }: { id: number; outcome: GitOutcome }) => {
      waiting.get(id)?.(outcome);
      waiting.delete(id);
    });
    const onLoss = (): void => {
      if (this.connection?.child === child) this.forget();
      for (const settle of waiting.values()) settle(undefined);
    };
    child.on('exit', onLoss).on('error', onLoss);
    child.unref();
    child.channel?.unref();
    return { child, waiting };
  }

  private rest(): void {
    if (this.connection?.child.connected) this.connection.child.disconnect();
    this.forget();
  }

  private forget(): void {
    this.connection = undefined;
    this.runs = 0;
  }
}
