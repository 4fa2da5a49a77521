import { execFile } from 'node:child_process';
import { preview } from '../reply.ts';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const MAX_COMPLAINT_LENGTH = 300;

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
  /** Undefined where it only said no, as it does for an unknown revision. */
  problem: string | undefined;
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
    const git = execFile('git', args, options, (error, stdout, stderr) => {
      const isAbsent = error?.code === 'ENOENT';
      resolve({
        output: error ? undefined : stdout,
        problem: isAbsent ? "Git is not on the hub's PATH." : error ? problemIn(stderr) : undefined,
        timedOut: error?.killed === true,
      });
    });
    git.stdin?.on('error', () => undefined).end(input);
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
