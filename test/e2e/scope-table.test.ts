/** Every tool and route, against every scope and against a token that is limited to one project. */

import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { adminApi } from '../../apps/daemon/src/admin-operations.ts';
import { dashboardApi } from '../../apps/daemon/src/dashboard/dashboard-operations.ts';
import { scopes } from '../../packages/core/src/scopes.ts';
import { toolDefinitions } from '../../scripts/tool-definitions.ts';
import { SAMPLE_FILES } from '../releases/support/sample-project.ts';
import { tourCallsOf } from '../releases/support/tour.ts';
import { callTool } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const FILES = {
  ...SAMPLE_FILES,
  'a.ts': 'export function quota() {}\nquota();\n',
  ...entry('unit', ['true']),
};
const open = sandbox.repository(FILES, 'open');
const hidden = sandbox.repository(
  { ...FILES, 'confidential.ts': 'export function quota() {}\n' },
  'hidden',
);
const hub = await sandbox.start([
  ...sandbox.profile('limits: {auth_failures_per_minute: 1000}'),
  '--enable-runner',
  '--workspace',
  open,
  '--workspace',
  hidden,
]);
await hub.post('/admin/group.add', { name: 'both', projects: ['open', 'hidden'] });
await hub.post('/admin/group.add', { name: 'hush', projects: ['hidden'] });

async function tokenFor(
  name: string,
  granted: readonly string[],
  projects: string[] = [],
): Promise<string> {
  return (await (await hub.post('/admin/token.create', { name, scopes: granted, projects })).json())
    .token;
}

const admin = await hub.connect(hub.secret('admin-token'));
const plans = new Plans(admin, hidden, { session: 'shared' });
await plans.create([{ title: 'Confidential work' }], { objective: 'Confidential aim' });
const { run_id } = await new Runs(admin, hidden).run('unit');
const memo = await callTool<{ record: { id: string } }>(admin, 'memo_write', {
  project: 'hidden',
  mode: 'create',
  content: 'Confidential quota',
  anchors: ['a.ts'],
});
const { next_cursor } = await callTool<{ next_cursor: string }>(admin, 'workspace_search', {
  project: 'hidden',
  pattern: 'quota',
  item_limit: 1,
});

const task = { expectedRevision: 1, taskID: 'T-001' };
type Row = [scope: string, ...inputs: object[]];

/**
 * A tool's scope, and well-formed calls of it. Those after the first point at the hidden project's
 * things. A tool with no row here must need only `hub.read`, and gets the calls of the tour.
 */
const ROWS: Record<string, Row> = {
  workspace_search: [
    'hub.read',
    { pattern: 'quota' },
    { cursor: next_cursor },
    { pattern: 'quota', root: hidden },
  ],
  search: ['hub.read', { query: 'quota' }],
  find: ['hub.read', { symbol: 'quota' }],
  find_impact: ['hub.read', {}],
  explore: ['hub.read', { target: 'a.ts' }, { target: 'hidden:confidential.ts' }],
  get_chunk: ['hub.read', { chunk_id: 'a.ts#quota' }, { chunk_id: 'hidden:confidential.ts#quota' }],
  status: ['hub.read', {}, { kind: 'projects' }],
  path_explain: ['hub.read', { path: 'a.ts' }, { path: '../hidden/confidential.ts' }],
  data_query: ['hub.read', { path: 'a.ts' }, { path: path.join(hidden, 'confidential.ts') }],
  project_records: ['hub.read', { query: 'quota' }, { id: memo.record.id }, { id: run_id }],
  memo_write: [
    'hub.records.write',
    { mode: 'create', content: 'Noted' },
    { mode: 'supersede', id: memo.record.id, expected_revision: 1 },
  ],
  checkpoint_write: [
    'hub.records.write',
    { mode: 'create', goal: 'Go on', background_refs: [`record:${memo.record.id}`] },
  ],
  check_report_import: [
    'hub.reports.import',
    { path: 'a.ts', checklist_path: 'a.ts', configuration: 'default' },
  ],
  memory_backup: ['hub.export', { destination: sandbox.folder() }, { destination: hidden }],
  run_prepare: ['hub.run', { capability_id: 'unit' }],
  run_execute: ['hub.run', { plan_id: 'run_0' }, { plan_id: run_id }],
  run_inspect: ['hub.run', { run_id: 'run_0' }, { run_id }],
  runtime_access: ['hub.read', { action: 'status' }],
  workplan_create: ['hub.plan.write', { objective: 'Own', tasks: [{ title: 'Own' }] }],
  workplan_read: ['hub.read', {}, { planID: plans.planID }],
  workplan_add: ['hub.plan.write', { expectedRevision: 9, tasks: [{ title: 'Own' }] }],
  workplan_update: ['hub.plan.write', { ...task, notes: 'Own' }],
  workplan_complete: ['hub.plan.write', task],
  workplan_claim: ['hub.plan.write', { planID: 'plan_0' }, { planID: plans.planID }],
  workplan_list: ['hub.read', {}],
  workplan_resume: [
    'hub.plan.write',
    { planID: 'plan_0', expectedRevision: 1, reason: 'Own' },
    { planID: plans.planID, expectedRevision: 1, reason: 'Own' },
  ],
  runtime_config: ['hub.read', { action: 'status' }, { action: 'select', values: ['hidden'] }],
};
const TOOLS: Record<string, Row> = Object.fromEntries(
  (await toolDefinitions()).map(({ name }) => [
    name,
    ROWS[name] ?? ['hub.read', ...tourCallsOf(name)],
  ]),
);

/** Each route with the scope that opens it. None opens the dashboard's. */
const ROUTES: [method: string, route: string, scope: string | undefined][] = [
  ...Object.keys(adminApi.operations).map(
    (name) => ['POST', `/admin/${name}`, 'hub.admin'] as [string, string, string],
  ),
  ...['context', 'plan', 'hook'].map(
    (name) => ['POST', `/host/${name}`, 'hub.read'] as [string, string, string],
  ),
  ['GET', '/metrics', 'hub.read'],
  ['GET', '/', undefined],
  ...[...Object.keys(dashboardApi.operations), 'sign-out'].map(
    (name) => ['POST', `/dashboard/api/${name}`, undefined] as [string, string, undefined],
  ),
];

async function isOpenedBy(token: string, method: string, route: string): Promise<boolean> {
  const headers = {
    authorization: `Bearer ${token}`,
    'x-csrf-token': token,
    'content-type': 'application/json',
  };
  // An unknown key gets past the scope, and changes nothing.
  const { status } = await fetch(new URL(route, hub.url), {
    method,
    headers,
    body: method === 'POST' ? '{"unknown":1}' : undefined,
  });
  expect([200, 400, 401, 403], route).toContain(status);
  return status < 401;
}

it('has a call for every tool', async () => {
  expect(Object.keys(TOOLS).filter((name) => TOOLS[name].length < 2)).toEqual([]);
  expect((await admin.listTools()).tools.map(({ name }) => name).sort()).toEqual(
    Object.keys(TOOLS).sort(),
  );
});

describe.each(scopes)('a token with only %s', (scope) => {
  it('is shown and may call just the tools of that scope, by MCP, the toolbox and the plain route', async () => {
    const token = await tokenFor(`tools-${scope}`, [scope]);
    const [client, toolbox] = [
      await hub.connect(token),
      await hub.connect(token, undefined, '?tool_surface=toolbox.v1'),
    ];
    const own = Object.keys(TOOLS).filter((name) => TOOLS[name]?.[0] === scope);
    expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual(own.toSorted());

    for (const [name, [, input]] of Object.entries(TOOLS)) {
      const call = { ...input, project: 'open', session: scope };
      const answers = [
        await client.callTool({ name, arguments: call }),
        await toolbox.callTool({
          name: 'repohub_read',
          arguments: { action: 'describe', operation: name },
        }),
        await (await hub.post(`/tools/${name}`, call, { authorization: `Bearer ${token}` })).json(),
      ];
      const refusals = answers.map(
        (answer) => answer.isError === true && answer.content[0].text.includes('permission_denied'),
      );
      expect(refusals, name).toEqual(Array(3).fill(!own.includes(name)));
    }
  });

  it('opens just the routes of that scope', async () => {
    const token = await tokenFor(`routes-${scope}`, [scope]);
    for (const [method, route, needed] of ROUTES)
      expect(await isOpenedBy(token, method, route), route).toBe(needed === scope);
  });
});

it('opens no route without a token', async () => {
  for (const [method, route] of [...ROUTES, ['POST', '/mcp'], ['POST', '/tools/status']])
    expect(await isOpenedBy('', method, route), route).toBe(false);
});

describe('a token with every scope that can be limited to one project', async () => {
  const token = await tokenFor(
    'limited',
    scopes.filter((scope) => scope !== 'hub.admin'),
    ['open'],
  );
  const client = await hub.connect(token);
  const PLACES = [
    {},
    { project: 'hidden' },
    { project: hidden },
    { cwd: hidden },
    { project: 'open', cwd: hidden },
    { group: 'both' },
    { group: 'hush' },
    { group: 'all' },
  ];

  /** The same call, about things that never were. */
  const imagined = (text: string): string =>
    [memo.record.id, run_id, plans.planID].reduce(
      (all, id) =>
        all.replaceAll(
          id,
          id.replace(/_.*/, (end) => `_${'0'.repeat(end.length - 1)}`),
        ),
      text.replaceAll('hidden', 'unreal').replaceAll('hush', 'none'),
    );

  it.each(Object.keys(TOOLS))('learns nothing of another through %s', async (name) => {
    const [, ...inputs] = TOOLS[name] ?? [];
    const answerTo = async (input: string) => {
      const { isError, content, structuredContent } = await client.callTool({
        name,
        arguments: JSON.parse(input),
      });
      return {
        isError,
        text: JSON.stringify([content, structuredContent]).replace(
          /correlation_id\\":\\"[\w-]+/,
          '',
        ),
      };
    };
    for (const input of inputs.flatMap((each) =>
      PLACES.map((place) => JSON.stringify({ ...each, ...place, session: 'shared' })),
    )) {
      const answer = await answerTo(input);
      // A reply may repeat what it was sent.
      const unsent = [
        'hidden',
        'hush',
        'confidential',
        run_id,
        plans.planID,
        memo.record.id,
      ].filter((word) => !input.includes(word));
      for (const word of unsent)
        expect(
          answer.text
            .toLowerCase()
            .replace(/"hidden":false|not searched: (?:\d+ )?hidden/g, '')
            .replace(/\bhidden[^\w/]*(?:=|true|:|files?\b|\d)/g, ''),
          input,
        ).not.toContain(word);
      if (answer.isError && input !== imagined(input))
        expect(imagined(answer.text), input).toBe(imagined((await answerTo(imagined(input))).text));
    }
  });

  it("opens none of the whole hub's routes, and its host's routes name no other project", async () => {
    for (const [method, route] of ROUTES)
      expect(await isOpenedBy(token, method, route), route).toBe(route.startsWith('/host/'));
    const asked = (route: string, input: object) =>
      hub
        .post(route, input, { authorization: `Bearer ${token}` })
        .then((response) => response.text());
    const answers = [
      await asked('/host/context', { cwd: open }),
      await asked('/host/plan', { cwd: hidden, session: 'a', parent_session: 'shared' }),
    ];
    expect(answers.join()).not.toMatch(/hidden|hush|confidential/i);
    expect(await plans.read()).toMatchObject({ revision: 1 });
  });
});
