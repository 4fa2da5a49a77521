// @module-tag stress

import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { errorRemedies } from '../../packages/core/src/index.ts';
import { toolDefinitions } from '../../scripts/tool-definitions.ts';
import { SAMPLE_FILES } from '../releases/support/sample-project.ts';
import { tourCallsOf } from '../releases/support/tour.ts';
import { readZip, writeZip } from '../support/archives.ts';
import { damagedArchives } from '../support/damaged-archives.ts';
import { runs } from '../support/fuzzing.ts';
import { callFor, changesFor } from '../support/generated-calls.ts';
import { callTool, waitUntilRanked } from '../support/hub-process.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { CHECKLIST, checkReport, VITEST_REPORT } from '../support/reports.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const CALLS_FOR_A_TOOL = 12;
const CALLS_IN_A_ROUND = 6;
/** A seed whose calls have all gone one way gets up to so many more. */
const SPARE_CALLS = 60;
const STACK_FRAME = /\bat .*\.[cm]?[jt]s:\d+:\d+|node:internal/;

const sandbox = new Sandbox();
const files = {
  'src/cart.ts': 'export class Cart {\n  add(price) {\n    return price + 1;\n  }\n}\n',
  'src/shop.ts': "import { Cart } from './cart';\nexport const total = new Cart().add(2);\n",
  'README.md': '# Shop\n\n## Cart\n\nThe cart adds a price.\n',
  'rows.csv': 'name,price\ncart,1\n"a,b",2.5\nshop,\n',
  'rows.jsonl': '{"name":"cart","price":1}\n{"name":{"first":[1]},"price":1e400}\n',
  'rows.json': '{"rows":[{"name":"cart","price":1},{"name":null},7]}',
  'image.bin': Buffer.from([0, 255, 254, 10, 0]),
  'empty.txt': '',
  'report.xml': VITEST_REPORT,
  'report.json': checkReport(),
  'unit.yaml': CHECKLIST,
  '.gitignore': 'out.txt\n',
  ...entry('unit', shell('echo "é $1" | tee out.txt', '{filter}'), {
    arguments: { filter: { type: 'string', default: 'all' }, file: { type: 'project_path' } },
    inputs: ['src/**'],
    outputs: ['out.txt'],
    execution: { artifact_mode: 'capture' },
  }),
  ...entry('broken', ['false']),
};
const root = sandbox.repository({ ...SAMPLE_FILES, ...files }, 'shop');
const exports = sandbox.folder();
const outside = sandbox.folder({ 'note.txt': 'Outside the project\n' });

const paths = [...Object.keys(files), '.', 'src', '.git/HEAD', `${outside}/note.txt`];
const chunks = ['src/cart.ts#Cart', 'src/cart.ts#Cart.add', 'README.md#Cart'];
const words = ['cart', 'Cart.add', 'price total', 'c.rt|(add)+', '(?-u:\\xff)', '\\n', '^'];
const globs = ['*.ts', 'src/**', '{a,src}/*', '!*.md', '[a-z]*'];
const times = ['2020-01-01', '2020-01-01T00:00:00Z', '9999-12-31T23:59:59-23:59', '2 weeks ago'];
const columns = ['name', 'price', 'name.first', 'name.first.0'];
const taskIds = ['T-001', 'T-002', 't3'];
const [recordIds, recordRefs, runIds, planIds] = [[], [], [], []];
const known = Object.fromEntries(
  Object.entries({
    'project cwd': [root, `${root}/src`, 'shop', outside],
    group: ['all'],
    'session parent_session': ['main', 'other'],
    'path root filter_path checklist_path values artifact_ref': [...paths, 'out.txt'],
    ref: ['source:rows.csv', 'git:HEAD', 'git:HEAD:rows.jsonl'],
    'chunk_id chunk_ref target anchors': [...chunks, ...paths, 'src/cart.ts:2-4'],
    'pattern query symbol value content title goal topic_key scope': words,
    'include exclude file_glob': globs,
    'since until as_of updated_after updated_before confirmed_at': times,
    'field fields count_by': columns,
    encoding: ['utf-8', 'cp949', 'utf-16le', 'utf-32', 'utf-7', 'latin1', 'hex', 'base64'],
    language: ['typescript', 'md'],
    revision: ['HEAD', 'main', 'HEAD~1..HEAD', 'HEAD^{tree}', 'HEAD:src'],
    pointer: ['/rows', '/rows/0/name'],
    delimiter: [',', '\\t', 'tab'],
    payload_fields: ['content', 'goal'],
    configuration: ['default', '20'],
    destination: [exports, root],
    'capability_id checks': ['unit', 'broken', 'unit?filter=a%20b'],
    arguments: ['filter', 'file'],
    'taskID dependsOn': taskIds,
    'id supersedes': recordIds,
    'evidence_refs background_refs run_refs': recordRefs,
    'run_id plan_id': runIds,
    planID: planIds,
    cursor: [],
  }).flatMap(([names, texts]) => names.split(' ').map((name) => [name, texts])),
);

let hub;
let client;
let tools;
let records;
let runner;
let exported;
let sessions = 0;

/** A new session, whose plan is in a known state. */
async function planned() {
  const session = `agent-${++sessions}`;
  const plans = new Plans(client, root, { session });
  const { planID, revision } = await plans.create(numberedTasks(3));
  return { session, planID, expectedRevision: revision };
}

async function change(input) {
  const { session, expectedRevision } = await planned();
  return { session, expectedRevision, ...input };
}

async function updateOf(written, input) {
  const { id, revision } = (await written).record;
  return { mode: 'update', id, expected_revision: revision, ...input };
}

/** Calls that work, or functions that prepare one. A tool with none here gets those of the tour. */
const ownCalls = {
  briefing: [{ session: 'main' }],
  workspace_search: ['exact', 'regex', 'filename', 'symbol', 'git_history'].map((mode) => ({
    mode,
    pattern: 'art',
    item_limit: 1,
  })),
  search: [{ query: 'add a price' }, { query: 'cart', mode: 'literal' }],
  find_impact: [{}, { symbol_name: 'Cart' }, { symbol_name: 'Cart', rename_to: 'Basket' }],
  find: [{ symbol: 'Cart' }, { symbol: 'src/shop.ts', kind: 'imports' }],
  explore: [{ target: 'src/cart.ts' }, { target: chunks[0] }],
  get_chunk: [{ chunk_id: chunks[1] }],
  data_query: [
    ...['rows.csv', 'rows.jsonl', 'README.md'].map((path) => ({ path, item_limit: 1 })),
    { path: 'rows.json', pointer: '/rows' },
    { path: 'image.bin', byte_start: 0, byte_end: 4 },
  ],
  project_records: [{ query: 'cart' }, { item_limit: 1 }, () => ({ id: recordIds[0] })],
  memo_write: [
    { mode: 'create', content: 'The cart adds one', anchors: [chunks[1]] },
    () => updateOf(records.memo({ content: 'Prices are cents' }), { title: 'Cents' }),
  ],
  checkpoint_write: [
    { mode: 'create', goal: 'Fix the cart' },
    () => updateOf(records.checkpoint({ goal: 'Ship' }), { next_action: 'Test' }),
  ],
  check_report_import: ['report.xml', 'report.json'].map((path) => ({
    path,
    checklist_path: 'unit.yaml',
    configuration: 'default',
  })),
  memory_backup: [{ destination: exports }],
  catalog_query: [{ item_limit: 1 }, { id: 'unit' }, { query: 'run' }],
  run_prepare: [{ capability_id: 'unit' }],
  run_execute: [async () => ({ plan_id: (await runner.prepare('unit')).plan.id })],
  run_inspect: [
    () => ({ run_id: runIds[0], action: 'stdout' }),
    () => ({ run_id: runIds[0], action: 'artifact', artifact_ref: 'out.txt' }),
  ],
  runtime_access: [{ action: 'status' }, { action: 'grant', capability_id: 'unit' }],
  workplan_create: [
    () => ({ session: `agent-${++sessions}`, objective: 'Ship', tasks: numberedTasks(2) }),
  ],
  workplan_read: [{ session: 'main' }, { session: 'main', view: 'full', byte_limit: 900 }],
  workplan_add: [() => change({ tasks: numberedTasks(1, { checks: ['unit'] }) })],
  workplan_update: [() => change({ taskID: 'T-002', notes: 'Begun', reason: 'Needed' })],
  workplan_complete: [() => change({ taskID: 'T-001' })],
  workplan_claim: [
    async () => {
      const session = `agent-${++sessions}`;
      const plan = { objective: 'Share it', shared: true, tasks: [{ title: 'One' }], session };
      return {
        planID: (await callTool(client, 'workplan_create', { project: root, ...plan })).planID,
        session,
      };
    },
  ],
  workplan_list: [{ session: 'main' }],
  workplan_resume: [
    async () => ({ ...(await planned()), session: `agent-${++sessions}`, reason: 'Go on' }),
  ],
  runtime_config: [{ action: 'status' }, { action: 'add', target: 'rule_file', values: ['a.md'] }],
};
const workingCalls = Object.fromEntries(
  (await toolDefinitions()).map(({ name }) => [name, ownCalls[name] ?? tourCallsOf(name)]),
);

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', root, '--enable-runner']);
  client = await hub.connect(hub.secret('admin-token'));
  ({ tools } = await client.listTools());
  records = new Records(client, root);
  runner = new Runs(client, root);
  await waitUntilRanked(client, root);
  recordIds.push(await records.save('The cart rounds up', { anchors: ['src/cart.ts:2-4'] }));
  recordIds.push((await records.checkpoint({ goal: 'Mend the cart' })).record.id);
  recordRefs.push(...recordIds.map((id) => `record:${id}`));
  runIds.push((await runner.run('unit')).run_id, (await runner.run('broken')).run_id);
  const plans = new Plans(client, root, { session: 'main' });
  planIds.push((await plans.create(numberedTasks(12, { checks: ['unit'] }))).planID);
  await plans.complete('T-001');
  await callTool(client, 'check_report_import', workingCalls.check_report_import[0]);
  const { archive_name } = await callTool(client, 'memory_backup', { destination: exports });
  exported = await readZip(`${exports}/${archive_name}`);
});

/** A key that could alter a prototype is refused before the body is read as MCP. */
function refusedBody({ message }) {
  expect(message).toContain('__proto__');
  return { isError: true, content: [{ text: message.slice(message.indexOf('{')) }] };
}

/** Checks the reply, and tells whether it is a result. */
async function succeeds(name, input, context = '') {
  const reply = await client.callTool({ name, arguments: input }).catch(refusedBody);
  const text = reply.content[0].text;
  const call = `${name} ${JSON.stringify(input).slice(0, 600)} ${context}`;
  expect.soft(text, call).not.toMatch(STACK_FRAME);
  if (!reply.isError) {
    const cursor = reply.structuredContent.next_cursor;
    if (cursor) known.cursor.splice(0, known.cursor.length, cursor, ...known.cursor.slice(0, 2));
    expect.soft(text, call).not.toBe('');
    return true;
  }
  const { code, message, correlation_id } = JSON.parse(text);
  const logged = hub.stderr.split('\n').find((line) => line.includes(correlation_id));
  expect.soft(code, `${call}\n${logged}`).not.toBe('internal_error');
  expect.soft(errorRemedies, call).toHaveProperty(code);
  expect.soft(message, call).toMatch(/\w/);
  return false;
}

function isEnough(made, wanted, outcomes) {
  return made >= wanted + (outcomes.size < 2 ? SPARE_CALLS : 0);
}

it('has a working call for each tool that the hub lists', () => {
  expect(tools.map(({ name }) => name).filter((name) => !workingCalls[name]?.length)).toEqual([]);
});

it.for(Object.keys(workingCalls))('%s gives a result or a coded error', async (name) => {
  const index = tools.findIndex((tool) => tool.name === name);
  const schema = tools[index].inputSchema;
  const { seed, numRuns } = runs(CALLS_FOR_A_TOOL);
  const outcomes = new Set();
  // Each round has the cursors that the rounds before it were given.
  for (let round = 0; !isEnough(round * CALLS_IN_A_ROUND, numRuns, outcomes); round++) {
    const working = fc.constantFrom(...workingCalls[name]);
    const changed = fc.tuple(working, changesFor(schema, known));
    const bare = fc.tuple(fc.constant({}), callFor(schema, known));
    const calls = fc.noBias(fc.oneof({ arbitrary: changed, weight: 7 }, bare));
    const sample = {
      seed: seed * 1_000_003 + round * tools.length + index,
      numRuns: CALLS_IN_A_ROUND,
    };
    for (const [base, changes] of fc.sample(calls, sample)) {
      const input = typeof base === 'function' ? await base() : base;
      outcomes.add(await succeeds(name, { ...input, ...changes }));
    }
  }
  expect(outcomes).toEqual(new Set([true, false]));
});

it('restores a damaged export so that all of it can be read, or refuses it with a code', async () => {
  const reads = [
    ['project_records', { mode: 'list' }],
    ['project_records', { query: 'cart' }],
    ['project_records', { mode: 'resume' }],
    ['run_inspect', { run_id: runIds[0] }],
    ['run_inspect', { run_id: runIds[0], action: 'artifact', artifact_ref: 'out.txt' }],
    ['workplan_list', { session: 'main' }],
    ['briefing', { session: 'main' }],
  ];
  const outcomes = new Set();
  let project;
  const { seed, numRuns } = runs(4);
  const sample = { seed, numRuns: numRuns + SPARE_CALLS };
  const archives = fc.sample(fc.noBias(damagedArchives(exported)), sample);
  for (let made = 0; !isEnough(made, numRuns, outcomes); made++) {
    const { entries, change } = archives[made];
    project ??= await hub.add(sandbox.folder({ 'src/cart.ts': files['src/cart.ts'] }));
    const archive = await writeZip(sandbox.newPath('archive'), entries);
    const { code } = await (await hub.post('/admin/memory.restore', { project, archive })).json();
    expect.soft(code, change).toBeOneOf([undefined, 'backup_invalid', 'STATE_CORRUPT']);
    outcomes.add(code === undefined);
    if (code) continue;
    for (const [name, input] of reads) await succeeds(name, { project, ...input }, change);
    project = undefined;
  }
  expect(outcomes).toEqual(new Set([true, false]));
});

it('is still sound afterwards, and has logged no surprise', async () => {
  const found = await callTool(client, 'workspace_search', { project: root, pattern: 'new Cart' });
  expect(found.items).toMatchObject([{ path: 'src/shop.ts' }]);
  expect(hub.stderr.split('\n').filter((line) => line.includes('"stack"'))).toEqual([]);
  expect(await hub.stop()).toBe(0);
});
