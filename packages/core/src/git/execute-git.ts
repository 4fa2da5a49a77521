import { execFile } from 'node:child_process';
import type { HelperProcess } from '../helper.ts';
import { preview } from '../reply.ts';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const MAX_COMPLAINT_LENGTH = 300;
/** Fewer runs than this, between two rests, do not repay the start and the memory of a process. */
const RUNS_BEFORE_HELPER = 20;
const REST_MS = 60_000;

/** Jobs and outcomes are plain data, so that another process can do the work. */
export interface GitJob {
  args: string[];
  env: NodeJS.ProcessEnv;
  input: string | undefined;
  /** `latin1` keeps every byte as one character. */
  encoding?: 'utf8' | 'latin1';
  deadline: number;
}

export interface GitOutcome {
  /** Undefined if Git is absent or refuses. */
  output: string | undefined;
  /** Undefined where it only said no, as it does for an unknown revision. */
  problem: string | undefined;
  timedOut: boolean;
}

export type ExecuteGit = (job: GitJob) => Promise<GitOutcome>;

export function executeGit({ args, env, input, encoding, deadline }: GitJob): Promise<GitOutcome> {
  const options = {
    env,
    encoding: encoding ?? 'utf8',
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: Math.max(1, Math.ceil(deadline - Date.now())),
    killSignal: 'SIGKILL' as const,
  };
  return new Promise((resolve) => {
    const git = execFile('git', args, options, (error, stdout, stderr) => {
      const isAbsent = error?.code === 'ENOENT';
      resolve({
        output: error ? undefined : stdout,
        problem: isAbsent ? "Git is not on the hub's PATH." : error ? problemIn(stderr) : undefined,
        timedOut: error?.killed === true,
      });
    });
    git.stdin?.on('error', () => undefined).end(input, 'utf8');
  });
}

/** Git follows its complaint with advice, so the last line is often not the cause. */
export function problemIn(stderr: string): string | undefined {
  const complaint = /^(?:fatal|error): (.+)/m.exec(stderr)?.[1];
  if (!complaint) return undefined;
  const remedy = stderr.includes('safe.directory')
    ? " The hub's user must own the repository, or have it in Git's safe.directory."
    : '';
  return `Git says: ${preview(complaint, MAX_COMPLAINT_LENGTH).replace(/\.$/, '')}.${remedy}`;
}

/** Starts Git from the helper process while it is asked often, or that process runs anyway. */
export function gitThrough(helper: HelperProcess): ExecuteGit {
  let runs = 0;
  let lastRunAt = 0;
  return async (job) => {
    runs = Date.now() - lastRunAt > REST_MS ? 1 : runs + 1;
    lastRunAt = Date.now();
    const isWorthIt = helper.isRunning || runs > RUNS_BEFORE_HELPER;
    // Git only reads, so what a lost process had begun can be asked again.
    return (isWorthIt && (await helper.run<GitOutcome>('git', job))) || executeGit(job);
  };
}
