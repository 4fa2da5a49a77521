import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { programsOnPath } from '../../packages/core/src/toolchains.ts';
import type { IndexReport } from '../../packages/search/src/tools.ts';
import { callTool, runCommand } from './hub-process.ts';

export const HAS_WATCHMAN = programsOnPath('watchman', process.env.PATH ?? '').length > 0;

/** A real Watchman with its own socket and state, which the user's own never hears of. */
export class Watchman {
  /** What leads a hub to it. */
  readonly env: { WATCHMAN_SOCK: string; WATCHMAN_CONFIG_FILE: string };
  private child: ChildProcess | undefined;

  constructor(private readonly folder: string) {
    this.env = {
      WATCHMAN_SOCK: path.join(folder, 'sock'),
      WATCHMAN_CONFIG_FILE: path.join(folder, 'watchman.json'),
    };
  }

  async start(): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    this.child = spawn('watchman', [...this.places(), '--foreground', '--no-save-state'], {
      stdio: 'ignore',
      env: { ...process.env, ...this.env },
    });
    while ((await this.ask('get-pid')).pid !== this.child.pid) {
      if (this.child.exitCode !== null) throw new Error('Watchman did not start');
      await sleep(20);
    }
  }

  async ask(...command: string[]): Promise<Record<string, unknown>> {
    const flags = [...this.places(), '--no-spawn', '--no-local'];
    return JSON.parse((await runCommand(['watchman', ...flags, ...command])).stdout || '{}');
  }

  /** A `watchman` for a hub's PATH, which names this one's socket. */
  get script(): string {
    const [program] = programsOnPath('watchman', process.env.PATH ?? '');
    const words = [program, ...this.places(), '--no-spawn'].map((word) => `'${word}'`);
    return `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`;
  }

  signal(name: NodeJS.Signals): void {
    this.child?.kill(name);
  }

  async stop(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
    this.child = undefined;
  }

  private places(): string[] {
    const files = { sockname: 'sock', statefile: 'state', logfile: 'log', pidfile: 'pid' };
    return Object.entries(files).map(([flag, name]) => `--${flag}=${path.join(this.folder, name)}`);
  }
}

/** Until then a sweep makes each answer right, whatever the watcher does. */
export async function waitUntilWatched(client: Client, project?: string): Promise<void> {
  for (;;) {
    await callTool(client, 'workspace_search', { project, pattern: 'no such text' });
    const { watcher } = await callTool<IndexReport>(client, 'status', { project, kind: 'index' });
    if (!watcher.is_sweeping) return;
    await sleep(10);
  }
}
