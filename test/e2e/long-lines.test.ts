import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { beforeAll, describe, expect, it } from 'vitest';
import { textOf } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY, WITHOUT_SERVERS } from '../support/sandbox.ts';

const sandbox = new Sandbox({ ...TEXT_INDEX_ONLY, ...WITHOUT_SERVERS });
const LONG_CALL = `const all = [${'"é", '.repeat(100)}farAway(), ${'0, '.repeat(100)}];`;
let client: Client;
let root: string;

beforeAll(async () => {
  root = sandbox.repository({
    'long.log': `${'é'.repeat(100_000)} late_failure ${'x'.repeat(100_000)}\n`,
    'short.txt': `${'x'.repeat(350)} near_the_end\n`,
    'lib.ts': 'export function farAway() {}\n',
    'use.ts': `import { farAway } from './lib';\n${LONG_CALL}\n`,
  });
  const huge = sandbox.folder({
    'huge.txt': `${'é'.repeat(9_500_000)} needle_42 ${'x'.repeat(1_000_000)}\n`,
  });
  client = await (await sandbox.start(['--workspace', root, '--workspace', huge])).connect();
});

describe('the excerpt of a long line', () => {
  it.each([
    ['workspace_search', { pattern: 'needle_42' }, 'needle_42'],
    ['workspace_search', { pattern: 'n\\w+_\\d+', mode: 'regex' }, 'needle_42'],
    ['workspace_search', { pattern: '(?-u:\\xA9) needle', mode: 'regex' }, 'needle_42'],
    ['search', { query: 'needle_42', mode: 'literal' }, 'needle_42'],
    ['search', { query: 'near_the_end', mode: 'literal' }, 'near_the_end'],
    ['workspace_search', { pattern: 'late_failure', mode: 'git_history' }, 'late_failure'],
    ['find', { symbol: 'farAway', kind: 'callers' }, 'farAway()'],
  ])('holds the match in %s %j', async (tool, input, match) => {
    const limits = tool === 'workspace_search' ? { time_limit_ms: 30_000 } : {};
    const text = await textOf(client, tool, { ...input, ...limits, group: 'all' });
    expect(text).toContain(match);
    expect(text.length).toBeLessThan(1000);
  });

  it('holds the match in a log', async () => {
    const input = { project: root, path: 'long.log', mode: 'log', pattern: 'LATE_failure' };
    expect(await textOf(client, 'data_query', input)).toMatch(/^1:…é+ late_failure x+…$/m);
  });
});
