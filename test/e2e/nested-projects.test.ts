import { symlinkSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { callTool, textOf, waitUntilRanked } from '../support/hub-process.ts';
import { CHECKLIST, PYTEST_REPORT } from '../support/reports.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const INNER = 'apps/[pay] roll';
const SOURCE = `import { shared } from '../../open.ts';\nexport function sharedSalary() { return shared('hush'); }\n`;
// Enough files for ripgrep to be left to walk the folders by itself.
const filler = Object.fromEntries(Array.from({ length: 1600 }, (_, at) => [`filler/${at}`, '']));
const outer = sandbox.repository({
  'open.ts': 'export function shared(word) { return word; }\n',
  'unit.yaml': CHECKLIST,
  [`${INNER}/salary.ts`]: SOURCE,
  [`${INNER}/junit.xml`]: PYTEST_REPORT,
  ...filler,
});
symlinkSync(`${INNER}/salary.ts`, `${outer}/link.ts`);
const file = `${INNER}/salary.ts`;
let limited;
let unlimited;

beforeAll(async () => {
  const hub = await sandbox.start();
  await hub.add(outer, { alias: 'outer' });
  await hub.add(`${outer}/${INNER}`, { alias: 'inner' });
  const scopes = ['hub.read', 'hub.records.write', 'hub.reports.import'];
  const words = [
    'create',
    'outer',
    '--project',
    'outer',
    ...scopes.flatMap((each) => ['--scope', each]),
  ];
  limited = await hub.connect((await hub.run(['token', ...words])).stdout.trim());
  unlimited = await hub.connect();
  await waitUntilRanked(unlimited, 'outer');
});

it.each([
  ['workspace_search', { pattern: 'shared', include: ['**'], ignored: 'include' }],
  ['workspace_search', { pattern: '\\w\\(\\S', mode: 'regex', include: ['**'] }],
  ['workspace_search', { pattern: '.ts', mode: 'filename' }],
  ['workspace_search', { pattern: 'shared', mode: 'symbol' }],
  ['workspace_search', { pattern: 'shared', mode: 'git_history' }],
  ['search', { query: 'shared salary' }],
  ['find', { symbol: 'shared', kind: 'usages' }],
  ['find', { symbol: 'open.ts', kind: 'dependents' }],
  ['find_impact', { symbol_name: 'open.ts#shared' }],
  ['explore', { target: 'open.ts#shared', kind: 'similar' }],
  ['explore', {}],
  ['data_query', { ref: 'git:HEAD', mode: 'log', pattern: '.ts' }],
])('leaves a nested project out of %s %j', async (tool, input) => {
  const ask = (client) => textOf(client, tool, { project: 'outer', ...input });
  expect(await ask(unlimited)).toContain('salary.ts');
  expect(await ask(limited)).not.toMatch(/salary\.ts|hush|correlation_id/);
});

it.each([
  ['workspace_search', { pattern: 'hush', root: INNER }],
  ['workspace_search', { pattern: 'hush', root: INNER, mode: 'git_history' }],
  ['search', { query: 'salary', filter_path: INNER }],
  ['find', { symbol: file, kind: 'imports' }],
  ['find_impact', { file }],
  ['explore', { target: file }],
  ['explore', { target: INNER }],
  ['get_chunk', { chunk_id: `${file}#sharedSalary` }],
  ['data_query', { path: file }],
  ['data_query', { path: 'link.ts' }],
  ['data_query', { ref: `git:HEAD:${file}` }],
  ['path_explain', { path: file }],
  ['memo_write', { mode: 'create', content: 'Pay', anchors: [`${file}:2`] }],
  [
    'check_report_import',
    { path: `${INNER}/junit.xml`, checklist_path: 'unit.yaml', configuration: 'default' },
  ],
])('refuses %s %j to a token that cannot reach it', async (tool, input) => {
  await expect(callTool(limited, tool, input)).rejects.toMatchObject({ code: 'permission_denied' });
});

it('says that it left a project out, and follows no link into it', async () => {
  expect(await textOf(limited, 'workspace_search', { pattern: 'hush' })).toContain(
    '1 other_projects',
  );
  const [facts] = (await callTool(limited, 'path_explain', { path: 'link.ts' })).items;
  expect(facts.content_hash).toBeUndefined();
});

it("keeps the nested project's changed files out of the briefing", async () => {
  await callTool(limited, 'checkpoint_write', {
    mode: 'create',
    goal: 'Go on',
    next_action: 'Look',
  });
  await expect
    .poll(() => {
      writeFiles(outer, { [file]: SOURCE, 'later.ts': '' });
      return textOf(unlimited, 'briefing', { project: 'outer' });
    })
    .toMatch(/salary\.ts.*later\.ts/);
  const briefing = await textOf(limited, 'briefing', {});
  expect(briefing).toMatch(/1 file written since the checkpoint: later/);
  expect(briefing).not.toContain(INNER);
});

it('keeps it out of reach in another worktree of the outer project', async () => {
  const project = sandbox.newPath();
  sandbox.git(outer, 'worktree', 'add', project);
  expect(await textOf(limited, 'data_query', { project, path: 'open.ts' })).toContain('shared');
  expect(await textOf(limited, 'data_query', { project, path: file })).toContain(
    'permission_denied',
  );
});
