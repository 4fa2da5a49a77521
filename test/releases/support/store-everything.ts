/** Has a hub store one of each thing that it can keep. A new kind of stored thing is added here. */
import { writeFiles } from '../../support/sandbox.ts';
import { commitAll } from './sample-project.ts';
import type { Reply, Visit } from './visit.ts';

export interface Stored {
  planID: string;
  runID: string;
  tokens: { reviewer: string; revoked: string };
}

export async function storeEverything(visit: Visit): Promise<Stored> {
  await visit.post('/admin/project.add', { path: visit.root, alias: 'api' });
  await visit.post('/admin/group.add', { name: 'backend', projects: ['api'] });
  await visit.tool('runtime_config', { action: 'select', target: 'workspace', values: ['api'] });
  const tokens = await storeTokens(visit);
  await storeMemos(visit);
  const runID = await storeRuns(visit);
  await visit.tool('checkpoint_write', {
    mode: 'create',
    goal: 'Retry five times',
    next_action: 'Raise the limit',
    risks: ['The gateway may ban us'],
    run_refs: [`record:${runID}`],
  });
  return { tokens, runID, planID: await storePlan(visit) };
}

async function storeTokens(visit: Visit): Promise<Stored['tokens']> {
  const create = async (name: string, limits: object): Promise<string> =>
    (await visit.post('/admin/token.create', { name, scopes: ['hub.read'], ...limits })).token;
  const reviewer = await create('reviewer', {
    projects: ['api'],
    expires_at: '2200-01-01T00:00:00Z',
  });
  const revoked = await create('revoked', { projects: [] });
  await visit.post('/admin/token.revoke', { name: 'revoked' });
  await visit.post('/admin/host.connect', { host: 'codex', project: null });
  return { reviewer, revoked };
}

async function storeMemos(visit: Visit): Promise<void> {
  const create = async (fields: object): Promise<string> =>
    (await visit.tool('memo_write', { mode: 'create', ...fields })).record.id;
  const revised = await create({
    title: 'Uploads retry three times',
    content: 'A fourth try is refused.',
    anchors: ['src/net.ts:4', 'src/send.ts#send', 'AGENTS.md'],
    topic_key: 'retry-limit',
    scope: 'uploads',
  });
  await visit.tool('memo_write', {
    mode: 'update',
    id: revised,
    expected_revision: 1,
    content: 'A fourth try gets us banned, so retryLimit stays. 재시도는 세 번.',
  });
  const retired = await create({ memo_kind: 'limitation', content: 'Files have up to 1 MB.' });
  await create({ content: 'Files have up to 5 MB.', supersedes: retired, expected_revision: 1 });

  // This one goes stale, so that its diff needs the stored text.
  await create({ content: 'Latency is low in Korea.', anchors: ['notes.md:3'] });
  writeFiles(visit.root, { 'notes.md': '# Notes\n\nThe gateway is in Dublin.\n' });
  commitAll(visit.root, 'Move the gateway');
}

/** Gives the run of `unit`. */
async function storeRuns(visit: Visit): Promise<string> {
  for (const capability_id of ['unit', 'build', 'lint']) {
    const request = await visit.post('/admin/approval.offer', { project: 'api', capability_id });
    await visit.post('/admin/approval.decide', {
      request_id: request.id,
      decision: 'until_changed',
    });
  }
  const unit = await visit.run('unit');
  await visit.run('build');
  await visit.run('lint');
  await visit.tool('check_report_import', {
    path: 'out/junit.xml',
    checklist_path: 'checks/unit.json',
    configuration: 'default',
  });
  return unit.run_id;
}

async function storePlan(visit: Visit): Promise<string> {
  const requirement = 'The changelog says so';
  let { planID, revision } = await visit.tool('workplan_create', {
    objective: 'Retry five times',
    constraints: ['No new dependency'],
    tasks: [
      { title: 'Count the tries', checks: ['unit', 'lint'] },
      { title: 'Tell the team', dependsOn: ['T-001'], verification: [requirement] },
    ],
  });
  const changes: [tool: string, input: object][] = [
    ['workplan_add', { tasks: [{ title: 'Release', description: 'With a tag' }] }],
    ['workplan_update', { taskID: 'T-001', checks: ['unit'], reason: 'Lint failed before' }],
    ['workplan_complete', { taskID: 'T-001', summary: 'Counted' }],
    ['workplan_complete', { taskID: 'T-002', results: [{ requirement, passed: true }] }],
    ['workplan_update', { taskID: 'T-003', status: 'blocked', reason: 'No signing key' }],
  ];
  for (const [tool, input] of changes) {
    ({ revision } = await visit.tool(tool, { expectedRevision: revision, ...input }));
  }
  const { concerns } = await visit.post('/admin/plan.report', { planID });
  const keys = concerns.map(({ key }: Reply) => key);
  await visit.post('/admin/plan.accept', { planID, keys, reason: 'Lint has its own plan' });
  await visit.post('/admin/plan.protect', { project: 'api', add: ['checks/**'] });
  return planID;
}
