/** What a hub answered about its stored data, kept so that a later release can be asked the same. */
import type { Stored } from './store-everything.ts';
import type { Teamwork } from './store-teamwork.ts';
import type { Reply, Visit } from './visit.ts';

export interface Reading {
  /** A tool, or a route if it starts with a slash. */
  source: string;
  input: object;
  reply: Reply;
}

/** These hold sentences, which a release may word anew. */
const PROSE_FIELDS = new Set(['warnings', 'message', 'detail', 'validity_reason', 'change']);

export async function read(visit: Visit, source: string, input: object = {}): Promise<Reading> {
  const isRoute = source.startsWith('/');
  const whole = await (isRoute ? visit.post(source, input) : visit.tool(source, input));
  const json = JSON.stringify(whole, (field, value) =>
    PROSE_FIELDS.has(field) ? undefined : value,
  );
  return { source, input, reply: JSON.parse(json.replaceAll(visit.root, '<project>')) };
}

export async function readEverything(visit: Visit, { planID }: Stored): Promise<Reading[]> {
  const readings: Reading[] = [];
  const ask = async (source: string, input?: object): Promise<Reply> => {
    const reading = await read(visit, source, input);
    readings.push(reading);
    return reading.reply;
  };

  for (const list of ['project', 'group', 'token']) await ask(`/admin/${list}.list`);
  const { items } = await ask('project_records', { mode: 'list' });
  for (const { id, kind, revision, payload } of items) {
    if (revision > 1) await ask('project_records', { id, revision: 1 });
    if (kind === 'run') await ask('run_inspect', { run_id: id, action: 'stdout' });
    if (payload.stderr_bytes > 0) await ask('run_inspect', { run_id: id, action: 'stderr' });
    for (const artifact_ref of payload.artifact_refs ?? []) {
      await ask('run_inspect', { run_id: id, action: 'artifact', artifact_ref });
    }
  }
  await ask('project_records', { topic_key: 'retry-limit', scope: 'uploads' });
  await ask('runtime_access', { action: 'status' });
  await ask('workplan_list');
  await ask('workplan_read', { view: 'full' });
  await ask('workplan_read', { view: 'history', planID });
  await ask('/admin/plan.protect', { project: 'api' });
  return readings;
}

export async function readTeamwork(visit: Visit, teamwork: Teamwork): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const planID of [teamwork.sharedPlanID, teamwork.provenPlanID]) {
    for (const view of ['full', 'history'])
      readings.push(await read(visit, 'workplan_read', { view, planID }));
  }
  return readings;
}
