/** A scripted agent in a checkout of its own. It really makes each call, and counts what passes. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { rgPath } from '@vscode/ripgrep';

const WINDOW_LINES = 50;
/** The hosts' own Read gives this many lines if it is not told otherwise. */
const WHOLE_FILE_LINES = 2000;

export interface Edit {
  file: string;
  before: string;
  after: string;
}

export class Agent {
  calls = 0;
  /** The bytes of its arguments, and of the replies. */
  written = 0;
  read = 0;
  /** What it would have read had it opened each file whole, once. */
  readWithWholeFiles = 0;
  readonly transcript: string[] = [];
  private context = '';
  private readonly opened = new Set<string>();

  constructor(
    readonly root: string,
    private readonly hub?: Client,
  ) {}

  /** A script may use only what a reply has shown. */
  needs(...texts: string[]): void {
    for (const text of texts)
      assert.ok(this.context.includes(text), `No reply shows ${text}:\n${this.context}`);
  }

  /** As at a compaction whose summary kept nothing. */
  forget(): void {
    this.context = '';
    this.opened.clear();
  }

  async call(name: string, input: Record<string, unknown> = {}): Promise<string> {
    assert.ok(this.hub, 'The baseline has no hub.');
    // The host's plugin or its roots name the folder, so the model does not write it.
    const result = await this.hub.callTool({ name, arguments: { ...input, cwd: this.root } });
    const text = (result.content as { text: string }[]).map((part) => part.text).join('\n');
    assert.ok(!result.isError, text);
    return this.count(`${name} ${JSON.stringify(input)}`, text);
  }

  shell(command: string): string {
    const { stdout, stderr } = spawnSync('bash', ['-c', command], {
      cwd: this.root,
      encoding: 'utf8',
      env: {
        ...process.env,
        PATH: `${path.dirname(rgPath)}${path.delimiter}${process.env.PATH}`,
        RIPGREP_CONFIG_PATH: '',
      },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    return this.count(command, stdout + stderr);
  }

  /** Reads from the first line that has a text, with no line numbers added. */
  readFrom(file: string, start: string): string {
    const lines = this.textOf(file).split('\n');
    const first = lines.findIndex((line) => line.includes(start));
    assert.ok(first >= 0, `${file} lacks ${start}`);
    const whole = this.opened.has(file) ? '' : lines.slice(0, WHOLE_FILE_LINES).join('\n');
    this.opened.add(file);
    const window = lines.slice(first, first + WINDOW_LINES).join('\n');
    return this.count(`read ${file} ${first + 1} ${WINDOW_LINES}`, window, whole);
  }

  edit({ file, before, after }: Edit): void {
    this.needs(before);
    const parts = this.textOf(file).split(before);
    assert.equal(parts.length, 2, `${file} must have this once: ${before}`);
    writeFileSync(path.join(this.root, file), parts.join(after));
    this.count(`edit ${file} ${before} ${after}`, 'ok');
  }

  private textOf(file: string): string {
    return readFileSync(path.join(this.root, file), 'utf8');
  }

  private count(request: string, reply: string, wholeReply = reply): string {
    this.calls++;
    this.written += Buffer.byteLength(request);
    this.read += Buffer.byteLength(reply);
    this.readWithWholeFiles += Buffer.byteLength(wholeReply);
    this.context += `${request}\n${reply}\n`;
    this.transcript.push(`> ${request}\n${reply}\n[${Buffer.byteLength(reply)} bytes]`);
    return reply;
  }
}
