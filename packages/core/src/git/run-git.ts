import { spawn } from 'node:child_process';
import { HubError } from '../errors.ts';
import { type ExecuteGit, type GitJob, problemIn } from './execute-git.ts';

const KEPT_STDERR_LENGTH = 4096;
/** The operator's own choices of configuration. Other variables could point Git at another repository. */
const PASSED_VARIABLES =
  /^(?:PATH|HOME|XDG_CONFIG_HOME|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|KEY_\d+|VALUE_\d+))$/;

export type GitSettings = [key: string, value: string][];

/** An agent can edit a repository's configuration, so no program that it names may run. */
const NO_PROGRAMS: GitSettings = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', '/dev/null'],
];

export interface GitPlace {
  /** The checkout's top folder, which `core.worktree` then cannot move. */
  top: string;
  /** Where the command runs. */
  folder: string;
  deadline: number;
  execute: ExecuteGit;
}

/** Runs a command that only reads. Gives undefined if Git is absent or refuses. */
export async function runGit(
  { top, folder, deadline, execute }: GitPlace,
  args: string[],
  {
    settings = [],
    input,
    encoding,
  }: { settings?: GitSettings } & Partial<Pick<GitJob, 'input' | 'encoding'>> = {},
): Promise<string | undefined> {
  // The one command that reads paths from its input refuses to be told that they are literal.
  const env = { ...environmentFor(top, settings), ...(input && { GIT_LITERAL_PATHSPECS: '0' }) };
  const job = { args: ['-C', folder, ...args], env, input, encoding, deadline };
  const { output, timedOut } = await execute(job);
  if (timedOut)
    throw new HubError(
      'deadline_exceeded',
      'Git took too long. Repeat the call, with a higher time_limit_ms if it takes one.',
    );
  return output;
}

/** A descriptor to write to, or a function that takes each chunk until it returns false. */
export type GitOutput = number | ((chunk: Buffer) => boolean);

/** For output of any size. Gives the cause if Git failed, or was ended at the deadline. */
export function streamGit(
  { top, folder, deadline }: GitPlace,
  args: string[],
  output: GitOutput,
  excluded: string[],
): Promise<string | undefined> {
  // Git excludes nothing while all paths count as literal, so then each says that for itself.
  const pathsAt = excluded.length > 0 ? args.indexOf('--') + 1 : args.length;
  const paths = [
    ...args.slice(pathsAt).map((path) => `:(literal)${path}`),
    ...excluded.map((path) => `:(exclude,literal)${path}`),
  ];
  const git = spawn('git', ['-C', folder, ...args.slice(0, pathsAt), ...paths], {
    env: { ...environmentFor(top, []), ...(paths.length > 0 && { GIT_LITERAL_PATHSPECS: '0' }) },
    stdio: ['ignore', typeof output === 'number' ? output : 'pipe', 'pipe'],
  });
  const timer = setTimeout(() => git.kill('SIGKILL'), Math.max(0, deadline - Date.now()) + 1);
  let complaint = '';
  let hasEnough = false;
  git.stderr?.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-KEPT_STDERR_LENGTH);
  });
  git.stdout?.on('data', (chunk: Buffer) => {
    hasEnough ||= typeof output !== 'number' && !output(chunk);
    if (hasEnough) git.kill('SIGKILL');
  });
  return new Promise<string | undefined>((resolve) => {
    git.on('error', (error) => resolve(error.message));
    git.on('close', (code) =>
      resolve(code === 0 || hasEnough ? undefined : (problemIn(complaint) ?? 'It was ended.')),
    );
  }).finally(() => clearTimeout(timer));
}

/** To compare a file with its index entry, Git would pass it through these filters. */
export async function withoutFilters(place: GitPlace): Promise<GitSettings> {
  const keys = await runGit(place, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']);
  return splitOutput(keys ?? '').map((key) => [key, key.endsWith('.required') ? 'false' : '']);
}

export function splitOutput(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

function environmentFor(top: string, own: GitSettings): NodeJS.ProcessEnv {
  const settings = [...NO_PROGRAMS, ...own];
  // The operator's settings, such as `safe.directory`, come first, so that the hub's own win.
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  const passed = Object.keys(process.env).filter((name) => PASSED_VARIABLES.test(name));
  return {
    ...Object.fromEntries(passed.map((name) => [name, process.env[name]])),
    GIT_WORK_TREE: top,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    // `git replace` could show any content as that of an old commit.
    GIT_NO_REPLACE_OBJECTS: '1',
    // A partial clone would fetch what it lacks, through a program of its own choice.
    GIT_ALLOW_PROTOCOL: '',
    GIT_CONFIG_COUNT: String(first + settings.length),
    ...Object.fromEntries(pairs),
  };
}
