import { spawnSync } from 'node:child_process';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { rgPath } from '@vscode/ripgrep';
import type { SearchItem, SearchReply } from '../../packages/search/src/tools.ts';
import { callTool, runCommand } from './hub-process.ts';

export interface Query {
  pattern: string;
  mode?: 'exact' | 'regex';
  case_sensitive?: boolean;
  multiline?: boolean;
  hidden?: boolean;
  ignored?: 'include' | 'exclude';
  generated?: 'include' | 'exclude';
  vendor?: 'include' | 'exclude';
  include?: string[];
  exclude?: string[];
  encoding?: string;
  root?: string;
}

/** The ripgrep command line that means the same as a `workspace_search` call. */
export function ripgrepArguments(query: Query): string[] {
  const excluded = [
    ...(query.exclude ?? []),
    ...(query.generated === 'include' ? [] : ['generated/', 'dist/', 'build/']),
    ...(query.vendor === 'include' ? [] : ['vendor/', 'node_modules/']),
  ];
  const globs = [...(query.include ?? []), ...excluded.map((glob) => `!${glob}`)];
  return [
    '--no-config',
    '--line-number',
    '--with-filename',
    query.case_sensitive ? '--case-sensitive' : '--ignore-case',
    ...(query.mode === 'regex' ? [] : ['--fixed-strings']),
    ...(query.multiline ? ['--multiline'] : []),
    ...(query.hidden ? ['--hidden'] : []),
    ...(query.ignored === 'include' ? ['--no-ignore'] : []),
    ...(query.encoding ? [`--encoding=${query.encoding}`] : []),
    ...globs.map((glob) => `--glob=${glob}`),
    `--regexp=${query.pattern}`,
    query.root ?? '.',
  ];
}

function oracleArguments(query: Query): string[] {
  const metadata = ['--glob=!.git', '--glob=!.repohub'];
  return ['--null', '--max-columns=1', ...ripgrepArguments(query), ...metadata];
}

function placesIn(output: string): string[] {
  const lines = output.matchAll(/^(?:\.\/)?([^\0\n]*)\0(\d+):/gm);
  return Array.from(lines, ([, path, line]) => `${path}:${line}`).sort();
}

/** ripgrep's matches as sorted `path:line`, from a walk of its own. Throws if it refuses the query. */
export function ripgrepLines(folder: string, query: Query, env?: NodeJS.ProcessEnv): string[] {
  const options = { cwd: folder, env, maxBuffer: 2 ** 30 };
  const { stdout, stderr, status } = spawnSync(rgPath, oracleArguments(query), options);
  if (status === 2 && stdout.length === 0) throw new Error(stderr.toString());
  return placesIn(stdout.toString());
}

/** The same while other work goes on, which may remove a file under it. */
export async function ripgrepLinesLater(folder: string, query: Query): Promise<string[]> {
  const { stdout } = await runCommand([rgPath, ...oracleArguments(query)], { cwd: folder });
  return placesIn(stdout);
}

/** Every page of a search, as one reply. */
export async function searchAll(client: Client, input: object): Promise<SearchReply> {
  const limits = {
    item_limit: 500,
    byte_limit: 1_048_576,
    time_limit_ms: 30_000,
    max_matches: 1_000_000,
  };
  let page = await callTool<SearchReply>(client, 'workspace_search', { ...limits, ...input });
  const items: SearchItem[] = [...page.items];
  while (page.next_cursor) {
    page = await callTool<SearchReply>(client, 'workspace_search', { cursor: page.next_cursor });
    items.push(...page.items);
  }
  return { ...page, items };
}

export function places({ items }: SearchReply): string[] {
  return items.map(({ path, line }) => (line === undefined ? path : `${path}:${line}`));
}
