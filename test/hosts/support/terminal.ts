import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import type { Desk } from './desk.ts';

/** A host's terminal interface, in a tmux server of its own. */
export class Terminal {
  private readonly socket: string;

  constructor(
    private readonly desk: Desk,
    args: string[],
    cwd = desk.project,
  ) {
    this.socket = desk.sandbox.newPath('tmux');
    this.tmux(
      'new-session',
      '-d',
      '-x',
      '132',
      '-y',
      '36',
      '-c',
      cwd,
      'env',
      desk.host.program,
      ...args,
    );
    onTestFinished(() => this.close());
  }

  screen(): string {
    return this.tmux('capture-pane', '-p');
  }

  async shows(wanted: string | RegExp): Promise<void> {
    await expect.poll(() => this.screen(), { timeout: 60_000 }).toMatch(wanted);
  }

  async drops(unwanted: string): Promise<void> {
    await expect.poll(() => this.screen(), { timeout: 30_000 }).not.toContain(unwanted);
  }

  press(...keys: string[]): void {
    this.tmux('send-keys', ...keys);
  }

  async enter(text: string): Promise<void> {
    this.press('-l', text);
    await this.shows(text.trim());
    // The list of commands follows the typing by a frame.
    await sleep(500);
    this.press('Enter');
  }

  click(text: string): void {
    const lines = this.screen().split('\n');
    const row = lines.findIndex((line) => line.includes(text));
    const place = `0;${(lines[row]?.indexOf(text) ?? 0) + 1};${row + 1}`;
    this.press('-l', `\u001b[<${place}M\u001b[<${place}m`);
  }

  close(): void {
    try {
      this.tmux('kill-server');
    } catch {
      // It has ended with its program.
    }
  }

  private tmux(...args: string[]): string {
    const options = { env: this.desk.env, encoding: 'utf8', stdio: 'pipe' } as const;
    return execFileSync('tmux', ['-u', '-S', this.socket, ...args], options);
  }
}
