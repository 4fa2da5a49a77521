/** A language server's processes, which never outlive the hub. */
import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { preview } from '@repohub/core';
import { environmentWith } from '@repohub/core/toolchains';

const KEPT_STDERR_LENGTH = 2000;
/**
 * A second shell waits on a pipe from the hub, which closes however the hub ends, and then kills the
 * group. A server that hangs would not notice by itself.
 */
const WATCHED_START = '(read _ <&3; kill -KILL 0) <&- >&- 2>&- & exec "$@" 3<&-';

export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Says how it ended, as the end of a sentence. */
  readonly ending: Promise<string>;
  private stderr = '';
  private isKilled = false;

  constructor(command: string[], cwd: string, variables: Record<string, string> = {}) {
    this.child = spawn('/bin/sh', ['-c', WATCHED_START, 'sh', ...command], {
      cwd,
      env: environmentWith(Object.entries(variables)),
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    const { child } = this;
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_LENGTH);
    });
    child.on('exit', () => this.kill());
    this.ending = new Promise((resolve) => {
      child.on('error', ({ message }) => resolve(`could not start (${message})`));
      child.on('close', (code, signal) => {
        const lastLine = preview(this.stderr.trim().split('\n').at(-1) ?? '', 200);
        resolve(`ended with ${signal ?? `status ${code}`}${lastLine && ` (${lastLine})`}`);
      });
    });
  }

  /** A server holds nothing that needs saving. */
  kill(): void {
    if (this.isKilled || !this.child.pid) return;
    this.isKilled = true;
    try {
      process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The group is gone already.
    }
    // A process that left the group may still hold the pipes.
    setTimeout(() => {
      for (const pipe of this.child.stdio) pipe?.destroy();
    }, 100).unref();
  }
}

/** The resident bytes of each process group. */
export async function memoryByGroup(): Promise<Map<number, number>> {
  const groups = new Map<number, number>();
  const rows = await (process.platform === 'linux' ? processesInProc() : processesByPs());
  for (const [group = 0, kilobytes = 0] of rows)
    groups.set(group, (groups.get(group) ?? 0) + kilobytes * 1024);
  return groups;
}

/** Small containers have no `ps`. */
async function processesInProc(): Promise<number[][]> {
  const rows: number[][] = [];
  for (const name of (await readdir('/proc')).filter((each) => /^\d+$/.test(each))) {
    const status = await readFile(`/proc/${name}/status`, 'latin1').catch(() => '');
    rows.push(
      [/^NSpgid:\s+(\d+)/m, /^VmRSS:\s+(\d+)/m].map((field) =>
        Number(field.exec(status)?.[1] ?? 0),
      ),
    );
  }
  return rows;
}

async function processesByPs(): Promise<number[][]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pgid=,rss=']);
  return stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
}
