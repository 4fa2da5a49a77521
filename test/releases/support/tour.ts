/** The calls whose results are locked, besides those that store and read data. Each tool needs one. */
import { ADDS, CART, EMPTY, FIXED, TESTS, testFile } from '../../support/proving.ts';
import { writeFiles } from '../../support/sandbox.ts';
import { commitAll } from './sample-project.ts';
import type { Stored } from './store-everything.ts';
import type { Visit } from './visit.ts';

const CALLS: [tool: string, input: object][] = [
  ['briefing', {}],
  ['status', { kind: 'index' }],
  ['status', { kind: 'projects' }],
  ['workspace_search', { pattern: 'retryLimit', context_lines: 1, item_limit: 1 }],
  ['workspace_search', { pattern: 'send', output: 'count', project: null, group: 'backend' }],
  ['workspace_search', { mode: 'filename', pattern: 'net' }],
  ['workspace_search', { mode: 'symbol', pattern: 'upload' }],
  ['workspace_search', { mode: 'git_history', pattern: 'gateway' }],
  ['search', { query: 'upload retry limit', compact: false }],
  ['search', { query: 'retry', semantic_mode: 'hybrid' }],
  ['search', { query: 'retryLimit', mode: 'literal' }],
  ['find', { symbol: 'send' }],
  ['find', { symbol: 'send', kind: 'usages' }],
  ['find', { symbol: 'send', kind: 'callers' }],
  ['find', { symbol: 'unheardOf', kind: 'usages' }],
  ['find', { symbol: 'src/net.ts', kind: 'imports' }],
  ['find', { symbol: 'src/send.ts', kind: 'dependents' }],
  ['find_impact', { symbol_name: 'send' }],
  ['find_impact', { symbol_name: 'send', rename_to: 'post' }],
  ['explore', { target: 'src/net.ts' }],
  ['get_chunk', { chunk_id: 'src/net.ts#upload', context_lines: 1 }],
  ['get_chunk', { chunk_ids: ['src/net.ts#upload', 'src/net.ts#gone'], byte_limit: 2000 }],
  ['explore', { target: 'src/net.ts', depth: 1 }],
  ['explore', {}],
  ['explore', { target: 'src', byte_limit: 1000, limit: 1 }],
  ['path_explain', { path: 'src/net.ts' }],
  ['path_explain', { path: 'out/junit.xml' }],
  ['data_query', { path: 'src/net.ts', line_start: 3, line_end: 4 }],
  ['data_query', { path: 'events.jsonl', filters: [{ field: 'level', value: 'error' }] }],
  ['data_query', { path: 'events.jsonl', count_by: 'level' }],
  ['data_query', { path: 'checks/unit.json', pointer: '/id' }],
  ['project_records', { query: 'banned' }],
  ['project_records', { mode: 'resume', query: 'retry' }],
  ['catalog_query', { mode: 'list' }],
  ['catalog_query', { id: 'unit' }],
  ['catalog_query', { mode: 'audit' }],
  ['catalog_query', { mode: 'status' }],
  ['workplan_read', { view: 'summary' }],
  ['workplan_read', { taskID: 'T-001' }],
  ['runtime_config', { action: 'status' }],
];

/** A tool's calls above. They work in any project that has the sample project's files. */
export function tourCallsOf(name: string): object[] {
  return CALLS.filter(([tool]) => tool === name).map(([, input]) => input);
}

export async function callTheRest(visit: Visit, stored: Stored, folder: string): Promise<void> {
  for (const [tool, input] of CALLS) await visit.tool(tool, input);
  await visit.tool('run_inspect', { run_id: stored.runID, action: 'detail' });
  await visit.tool('memory_backup', { destination: folder });
  await visit.run('build');
  // The route leaves out the index while its thread is busy.
  while (!(await visit.host('/host/context')).project.index);
  await visit.host('/host/plan', { view: 'full' });
  await visit.post('/admin/usage');

  const { planID, revision } = await visit.tool('workplan_read');
  const takeOver = { planID, expectedRevision: revision, reason: 'Go on', session: 'another' };
  await visit.tool('workplan_resume', takeOver);
  await doubtAndProve(visit);
  const shared = { objective: 'Share', shared: true, tasks: [{ title: 'One' }], session: 'lead' };
  await visit.tool('workplan_create', shared);
  await visit.tool('workplan_claim', { session: 'helper' });
  await visit.tool('workplan_read', { session: 'lead' });
  await visit.tool('workplan_complete', { taskID: 'T-001', session: 'helper' });

  const refusal = await visit.tool('memo_write', { mode: 'update' }).catch((error) => error);
  visit.answers.push({ source: 'a failure', reply: { ...refusal, message: refusal.message } });
}

/** A plan whose test fails, is weakened, and is then put back and made to pass. */
async function doubtAndProve(visit: Visit): Promise<void> {
  writeFiles(visit.root, CART);
  commitAll(visit.root, 'Add a cart');
  const test = { capability_id: 'test', wait_ms: 50_000 };
  const offer = { project: 'api', capability_id: 'test' };
  const { id: request_id } = await visit.post('/admin/approval.offer', offer);
  await visit.post('/admin/approval.decide', { request_id, decision: 'until_changed' });
  const tasks = [{ title: 'Add up', checks: ['test'] }];
  const { planID, revision } = await visit.tool('workplan_create', { objective: 'Sum', tasks });
  await visit.tool('run_execute', test);

  writeFiles(visit.root, { [TESTS]: testFile(EMPTY, ADDS.replace('3);', '0);')) });
  await visit.tool('workplan_complete', { expectedRevision: revision, taskID: 'T-001', run: true });
  await visit.post('/admin/plan.report', { planID });

  writeFiles(visit.root, { ...CART, ...FIXED });
  await visit.tool('find_impact');
  await visit.tool('run_execute', test);
  await visit.tool('workplan_read', { planID, view: 'full' });
  await visit.post('/admin/plan.report', { planID });
}
