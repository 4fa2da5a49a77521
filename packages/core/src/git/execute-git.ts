import { execFile } from 'node:child_process';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Jobs and outcomes are plain data, so that another process can do the work. */
export interface GitJob {
  args: string[];
  env: NodeJS.ProcessEnv;
  input: string | undefined;
  deadline: number;
}

export interface GitOutcome {
  /** Undefined if Git is absent or refuses. */
  output: string | undefined;
  timedOut: boolean;
}

export type ExecuteGit = (job: GitJob) => Promise<GitOutcome>;

export function executeGit({ args, env, input, deadline }: GitJob): Promise<GitOutcome> {
  const options = {
    env,
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: Math.max(1, deadline - Date.now()),
    killSignal: 'SIGKILL' as const,
  };
  return new Promise((resolve) => {
    const git = execFile('git', args, options, (error, stdout) => {
      resolve({ output: error ? undefined : stdout, timedOut: error?.killed === true });
    });
    git.stdin?.on('error', () => undefined).end(input);
  });
}
