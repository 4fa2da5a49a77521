/** Has a hub store what several agents and teammates leave: shared plans, claims and synced memos. */
import assert from 'node:assert/strict';
import path from 'node:path';
import { HubProcess } from '../../support/hub-process.ts';
import { writeFiles } from '../../support/sandbox.ts';
import { commitAll, git } from './sample-project.ts';
import { Visit } from './visit.ts';

/** No call searches its group, so it is never asked. */
export const REMOTES = { big: { url: 'https://zoekt.example.invalid' } };

export interface Teamwork {
  sharedPlanID: string;
  provenPlanID: string;
  conflictingMemoID: string;
  privateMemoID: string;
}

/** `origin` is where it makes the team's bare repository. */
export async function storeTeamwork(visit: Visit, origin: string): Promise<Teamwork> {
  await visit.post('/admin/group.add', { name: 'org', projects: ['api', 'big'] });
  const provenPlanID = await storeProvenPlan(visit);
  const sharedPlanID = await storeSharedPlan(visit);
  return { sharedPlanID, provenPlanID, ...(await storeSyncedMemos(visit, origin)) };
}

async function storeProvenPlan(visit: Visit): Promise<string> {
  const session = 'finisher';
  const tasks = [{ title: 'Check the limit', checks: ['unit'] }];
  const { planID } = await visit.tool('workplan_create', { session, objective: 'Check', tasks });
  await visit.tool('workplan_complete', { session, expectedRevision: 1, taskID: 'T-001' });
  await visit.post('/admin/plan.report', { planID });
  return planID;
}

async function storeSharedPlan(visit: Visit): Promise<string> {
  const { planID } = await visit.tool('workplan_create', {
    session: 'lead',
    objective: 'Write the manual',
    shared: true,
    tasks: [{ title: 'Describe uploads' }, { title: 'Proofread', dependsOn: ['T-001'] }],
  });
  await visit.tool('workplan_claim', { session: 'writer', planID });
  writeFiles(visit.root, { 'manual.md': 'An upload is tried three times.\n' });
  commitAll(visit.root, 'Describe uploads');
  await visit.tool('workplan_complete', { session: 'writer', taskID: 'T-001', summary: 'Done' });
  await visit.tool('workplan_claim', { session: 'reader', planID });
  return planID;
}

async function storeSyncedMemos(
  visit: Visit,
  origin: string,
): Promise<Pick<Teamwork, 'conflictingMemoID' | 'privateMemoID'>> {
  const create = async (fields: object): Promise<string> =>
    (await visit.tool('memo_write', { mode: 'create', ...fields })).record.id;
  const privateMemoID = await create({ content: 'Ask before a release.', private: true });
  const id = await create({ content: 'Sending waits a second.', anchors: ['src/send.ts:2'] });
  git(visit.root, 'clone', '--bare', '.', origin);
  git(visit.root, 'remote', 'add', 'origin', origin);
  await sync(visit, 'test', '--yes');

  const clone = `${origin}-clone`;
  git(path.dirname(origin), 'clone', origin, clone);
  const hub = await HubProcess.start({ ...visit.hub.options, stateDirectory: `${origin}-state` });
  try {
    const teammate = await Visit.begin(hub, await hub.add(clone));
    await sync(teammate, 'teammate', '--fetch-only');
    const change = { mode: 'update', id, expected_revision: 1 };
    await visit.tool('memo_write', { ...change, content: 'Sending waits two seconds.' });
    await teammate.tool('memo_write', { ...change, content: 'Sending never waits.' });
    await sync(teammate, 'teammate', '--yes');
  } finally {
    await hub.stop();
  }
  await sync(visit, 'test', '--yes');
  return { conflictingMemoID: id, privateMemoID };
}

async function sync({ hub, root }: Visit, person: string, option: string): Promise<void> {
  git(root, 'config', 'user.name', person);
  git(root, 'config', 'user.email', `${person}@example.invalid`);
  const { status, stdout, stderr } = await hub.run(['sync', option], root);
  assert.equal(status, 0, stdout + stderr);
}
