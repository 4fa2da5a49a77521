/** The bytes of a reply's text, beside those that the real ripgrep prints for the same findings. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { rgPath } from '@vscode/ripgrep';

export interface Sizes {
  /** The lines, files or definitions that ripgrep printed. */
  count: number;
  hub: number;
  ripgrep: number;
  text: string;
}

interface Found {
  path: string;
  line?: number;
  start_line?: number;
}

const SCRIPT_DEFINITION =
  '^\\s*(export )?(default )?(async )?(function|class|interface|type) |^(export )?const |= function';

/** What a person would grep for to see a file's definitions. */
export const DEFINITION_PATTERNS: Record<string, string> = {
  '.py': '^\\s*(async def|def|class) ',
  '.go': '^(func|type) ',
  '.rs': '^\\s*(pub\\S* )?(async |unsafe |const )*(fn|struct|enum|trait|impl|mod|type)\\b',
  '.rb': '^\\s*(def|class|module) ',
  '.java': '^\\s*(public|protected|private|class|interface|enum) ',
  '.c': '^\\w.*\\(',
  '.js': SCRIPT_DEFINITION,
  '.ts': SCRIPT_DEFINITION,
};

const ALL = { case_sensitive: true, item_limit: 500, byte_limit: 1_048_576 };

/** Each kind of reply that lists matches: its tool, and its arguments for a word. */
export const MATCH_CALLS = {
  workspace_search: (pattern: string) => ['workspace_search', { ...ALL, pattern }],
  'search, literal': (query: string) => ['search', { query, mode: 'literal', limit: 200 }],
  'find, usages': (symbol: string) => ['find', { symbol, kind: 'usages', limit: 200 }],
  'A list of files': (pattern: string) => [
    'workspace_search',
    { ...ALL, pattern, output: 'files' },
  ],
} satisfies Record<string, (word: string) => [string, object]>;

export type MatchKind = keyof typeof MATCH_CALLS;

/** Only those of ripgrep's lines count that the reply has too, so leaving one out gains nothing. */
export async function matchSizes(
  client: Client,
  root: string,
  kind: MatchKind,
  word: string,
): Promise<Sizes> {
  const [tool, input] = MATCH_CALLS[kind](word);
  const { text, found } = await ask(client, tool, { ...input, project: root });
  const isOfFiles = kind === 'A list of files';
  const places = new Set(
    found.map(({ path, line, start_line }) => (isOfFiles ? path : `${path}:${line ?? start_line}`)),
  );
  const printed = ripgrep(root, [
    isOfFiles ? '-l' : '-n',
    '--ignore-case',
    '--fixed-strings',
    word,
  ]);
  const same = printed.filter((line) => places.has(line.split(':', 2).join(':')));
  return sizesOf(text, same);
}

export async function outlineSizes(client: Client, root: string, file: string): Promise<Sizes> {
  const { text } = await ask(client, 'explore', { target: file, limit: 1000, project: root });
  return sizesOf(text, ripgrep(root, ['-n', DEFINITION_PATTERNS[path.extname(file)] ?? '', file]));
}

/** The lines that an agent's shell gets. With an open standard input, ripgrep would search that. */
export function ripgrep(root: string, args: string[]): string[] {
  const { stdout, stderr, status } = spawnSync(rgPath, ['--no-config', ...args], {
    cwd: root,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout.split('\n').slice(0, -1);
}

async function ask(
  client: Client,
  name: string,
  input: object,
): Promise<{ text: string; found: Found[] }> {
  const result = await client.callTool({ name, arguments: { ...input } });
  const text = (result.content as { text: string }[])[0]?.text ?? '';
  assert.ok(!result.isError, text);
  const { items, results = [] } = result.structuredContent as Record<string, Found[]>;
  return { text, found: items ?? results };
}

function sizesOf(text: string, printed: string[]): Sizes {
  const ripgrep = printed.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
  return { count: printed.length, hub: Buffer.byteLength(text), ripgrep, text };
}
