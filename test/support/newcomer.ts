import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { HOSTS } from '../../packages/core/src/hub/index.ts';
import { PROGRAM } from './hub-process.ts';
import type { Sandbox } from './sandbox.ts';

/** `script` would give a real terminal, but takes other arguments on each system. */
const REPOHUB = `#!/bin/sh
exec '${process.execPath}' \${AT_TERMINAL:+--import=data:text/javascript,process.stdin.isTTY=true} '${PROGRAM}' "$@"
`;

/** Someone who has just installed repohub. They have a home folder of their own, and no host. */
export class Newcomer {
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  /** The first folder of their PATH. */
  readonly programs: string;
  /** The process ids of the hubs that their commands have started. */
  readonly hubs: number[] = [];

  constructor(private readonly sandbox: Sandbox) {
    this.home = sandbox.folder({
      '.gitconfig': '[user]\nname = Ann\nemail = ann@example.invalid\n',
      '.npmrc': 'update-notifier=false\n',
    });
    this.programs = sandbox.folder({ repohub: REPOHUB });
    chmodSync(path.join(this.programs, 'repohub'), 0o755);
    const folders = (process.env.PATH ?? '').split(':').map((each) => this.withoutHosts(each));
    const PATH = [this.programs, ...folders].join(':');
    this.env = { ...sandbox.env, PATH, HOME: this.home, REPOHUB_PORT: '0' };
  }

  /** Runs a line of the shell. With `answers`, the person is at a terminal and types those. */
  async type(
    line: string,
    cwd = this.home,
    answers?: string[],
  ): Promise<{ status: number; output: string }> {
    const env = { ...this.env, ...(answers && { AT_TERMINAL: '1' }) };
    const shell = spawn('/bin/sh', ['-c', `exec 2>&1\n${line}`], { cwd, env });
    // A command that asks nothing may have ended before the answers are written.
    shell.stdin.on('error', () => undefined).end(answers?.map((answer) => `${answer}\n`).join(''));
    const [output, [status]] = await Promise.all([text(shell.stdout), once(shell, 'close')]);
    this.hubs.push(...this.sandbox.hubsStartedIn(output));
    return { status, output };
  }

  /** A host that this machine has must not be found, but the programs beside it are needed. */
  private withoutHosts(folder: string): string {
    if (!HOSTS.some((host) => existsSync(path.join(folder, host)))) return folder;
    const copy = this.sandbox.folder();
    for (const name of readdirSync(folder)) {
      if (!HOSTS.some((host) => host === name))
        symlinkSync(path.resolve(folder, name), path.join(copy, name));
    }
    return copy;
  }
}
