/** Single look-ups, from the hub and from ripgrep with the file that it must then open. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { rgPath } from '@vscode/ripgrep';
import { printTable } from '../measure.ts';

const WINDOW_LINES = 50;
/** Its most compact form that still has line numbers: each path once. */
const RIPGREP_FORMAT = ['--no-config', '--heading', '--line-number', '--sort=path'];

interface LookUp {
  name: string;
  repository: string;
  calls: { tool: string; input: Record<string, unknown> }[];
  /** Absent where the place is known already. */
  ripgrep?: string[];
  /** The one that has the answer, if ripgrep's lines do not. The baseline opens no wrong file. */
  file?: string;
  /** Texts that every side must have shown. Those of a file are in its order. */
  answer: string[];
}

/** What a model was shown, with one text for each call. */
type Replies = string[];

async function askHub(
  client: Client,
  { name, repository, calls }: LookUp,
): Promise<{ texts: Replies; structured: Replies }> {
  const texts: Replies = [];
  const structured: Replies = [];
  for (const { tool, input } of calls) {
    const isLedTo = texts.length === 0 || texts.join().includes(String(input.chunk_id));
    assert.ok(isLedTo, `${name}: no reply gave ${input.chunk_id}:\n${texts.join('\n')}`);
    const result = await client.callTool({
      name: tool,
      arguments: { ...input, project: repository },
    });
    const text = (result.content as { text: string }[]).map((part) => part.text).join('\n');
    assert.ok(!result.isError, `${name}: ${text}`);
    texts.push(text);
    structured.push(JSON.stringify(result.structuredContent));
  }
  return { texts, structured };
}

function askRipgrep(
  root: string,
  { name, ripgrep, file, answer }: LookUp,
): { withFile: Replies; withWindow: Replies } {
  const found = ripgrep ? [runRipgrep(root, ripgrep)] : [];
  if (!file) return { withFile: found, withWindow: found };
  assert.ok(
    found.every((text) => text.includes(file)),
    `${name}: ripgrep does not lead to ${file}`,
  );
  const text = readFileSync(path.join(root, file), 'utf8');
  return { withFile: [...found, text], withWindow: [...found, windowOn(text, answer)] };
}

function runRipgrep(root: string, args: string[]): string {
  // With an open standard input, ripgrep would search that.
  return execFileSync(rgPath, [...RIPGREP_FORMAT, ...args], {
    cwd: root,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

/** It starts exactly where the answer does, which a model could only guess. */
function windowOn(text: string, answer: string[]): string {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => line.includes(answer[0] as string));
  return lines.slice(first, first + WINDOW_LINES).join('\n');
}

function bytesWith(answer: string[], replies: Replies, subject: string): number {
  const shown = replies.join('\n');
  const missing = answer.filter((text) => !shown.includes(text));
  assert.ok(missing.length === 0, `${subject} lacks ${missing.join(', ')}:\n${shown}`);
  return replies.reduce((sum, reply) => sum + Buffer.byteLength(reply), 0);
}

async function figuresOf(client: Client, root: string, lookUp: LookUp): Promise<number[]> {
  const { name, answer } = lookUp;
  const { texts, structured } = await askHub(client, lookUp);
  const { withFile, withWindow } = askRipgrep(root, lookUp);
  const answerInJson = answer.map((text) => JSON.stringify(text).slice(1, -1));
  return [
    texts.length,
    bytesWith(answer, texts, `${name}: the hub's text`),
    bytesWith(answerInJson, structured, `${name}: the hub's structured result`),
    withFile.length,
    bytesWith(answer, withFile, `${name}: ripgrep with the file`),
    bytesWith(answer, withWindow, `${name}: ripgrep with a window`),
  ];
}

export async function measureLookUps(client: Client, folder: string): Promise<void> {
  const lookUps: LookUp[] = JSON.parse(
    readFileSync(new URL('./look-ups.json', import.meta.url), 'utf8'),
  );
  const rows: number[][] = [];
  for (const lookUp of lookUps) {
    rows.push(await figuresOf(client, path.join(folder, lookUp.repository), lookUp));
  }
  const totals = rows.reduce((sums, row) => sums.map((sum, at) => sum + (row[at] as number)));
  const names = lookUps.map(({ name, repository }) => `${name} (${repository})`);
  printTable([
    [
      'Look-up',
      'Hub calls',
      'Text, bytes',
      'Structured, bytes',
      'Baseline calls',
      'ripgrep and the file, bytes',
      `ripgrep and ${WINDOW_LINES} lines, bytes`,
    ],
    ...[...rows, totals].map((row, at) => [names[at] ?? 'All', ...row]),
  ]);
}
