import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createProgram } from '../../../apps/cli/src/program.ts';
import { PROGRAM } from '../../support/hub-process.ts';

export interface Outcome {
  status: number;
  output: string;
}

const PRINT_ARGUMENTS = `repohub() { printf '%s\\0' "$@"; printf '\\1'; }`;

/** The arguments of each repohub command in a line, as a shell would pass them. */
export function argumentsIn(line: string, home: string): string[][] {
  const printed = execFileSync('/bin/sh', ['-c', `${PRINT_ARGUMENTS}\n${line}`], {
    // With this, the line can start nothing else.
    env: { HOME: home, PATH: home },
    cwd: home,
    encoding: 'utf8',
  });
  const commands = printed.split('\u0001').slice(0, -1);
  return commands.map((command) => command.split('\0').slice(0, -1));
}

/** Has the real parser read the arguments, and run nothing. It throws what it would refuse. */
export function parseOnly(args: string[]): void {
  const accepted = new Error('accepted');
  const program = createProgram().hook('preAction', () => {
    throw accepted;
  });
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (error !== accepted) throw error;
  }
}

/** The built program, with a person who answers yes. It must be closed. */
export class WarmProgram {
  private readonly child: ChildProcess;

  constructor(env: NodeJS.ProcessEnv) {
    const runner = new URL('./warm-program.mjs', import.meta.url);
    this.child = fork(runner, [pathToFileURL(PROGRAM).href], { env, execArgv: [] });
  }

  async run(args: string[], cwd: string, home: string): Promise<Outcome> {
    this.child.send({ args, cwd, home });
    const [outcome] = await once(this.child, 'message');
    return outcome;
  }

  close(): void {
    this.child.kill();
  }
}
