import { beforeAll, expect, it } from 'vitest';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const UNIT = entry('unit', ['sh', 'tools/unit.sh']);
const WHOLE = { 'tools/unit.sh': 'test -f src/a\n' };
const GUTTED = { 'tools/unit.sh': 'exit 0\n' };
const packageWith = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function findingsOf(runs) {
  const { items } = await runs.catalog({ mode: 'audit' });
  return items
    .filter((item) => item.issue_code === 'needs_review')
    .map((item) => item.detail.message);
}

it('flags a gutted script at its first look and after a restart, and passes the restored one', async () => {
  const root = sandbox.folder({ ...UNIT, ...WHOLE });
  const first = await sandbox.start(['--workspace', root]);
  await first.run(['approve', 'unit', '--always'], root);
  writeFiles(root, GUTTED);
  await first.stop();
  const second = await sandbox.restart(first);
  const runs = new Runs(await second.connect(), root);
  expect(await findingsOf(runs)).toEqual([
    expect.stringMatching(/unit.sh.* since a person approved/),
  ]);
  writeFiles(root, { 'tools/unit.sh': WHOLE['tools/unit.sh'].replace('\n', '\r\n') });
  expect(await findingsOf(runs)).toEqual([]);
});

it('is not quieted by a raised revision, but by a person who is shown the change and approves it', async () => {
  const runs = new Runs(client, await hub.add(sandbox.repository({ ...UNIT, ...WHOLE })));
  const approve = async () => (await hub.run(['approve', 'unit', '--always'], runs.root)).stdout;
  expect(await approve()).not.toContain('Changed');
  writeFiles(runs.root, { 'tools/unit.sh': 'test -f src/b\n' });
  expect(await findingsOf(runs)).toHaveLength(1);
  expect(await approve()).toMatch(/Changed: +the script tools\/unit.sh/);
  expect(await findingsOf(runs)).toEqual([]);
  writeFiles(runs.root, { ...GUTTED, ...entry('unit', ['sh', 'tools/unit.sh'], { revision: 2 }) });
  expect(await findingsOf(runs)).toHaveLength(1);
});

it('keeps the script as it was when the agent asked, if it is changed before the person decides', async () => {
  const runs = new Runs(client, await hub.add(sandbox.folder({ ...UNIT, ...WHOLE })));
  const { details } = await runs.run('unit').catch((error) => error);
  writeFiles(runs.root, GUTTED);
  await hub.run(['approve', details.request_id, '--once']);
  expect(await findingsOf(runs)).toHaveLength(1);
});

it("compares with the manifest's commit where nothing was approved, even if the change is committed", async () => {
  const root = sandbox.repository({ ...UNIT, ...WHOLE });
  writeFiles(root, GUTTED);
  sandbox.git(root, 'commit', '--all', '--message', 'Gut it');
  const trusting = await sandbox.start(['--workspace', root, '--enable-runner']);
  const runs = new Runs(await trusting.connect(), root);
  expect(await findingsOf(runs)).toEqual([expect.stringContaining('raise its revision')]);
  writeFiles(root, WHOLE);
  expect(await findingsOf(runs)).toEqual([]);
  writeFiles(root, { ...GUTTED, ...entry('unit', ['sh', 'tools/unit.sh'], { revision: 2 }) });
  expect(await findingsOf(runs)).toEqual([]);
});

const SCRIPTS = {
  test: 'npm run unit',
  unit: 'CI=1 node --no-warnings run.js',
  lint: 'biome src/a.js',
};
const FILES = {
  'package.json': packageWith(SCRIPTS),
  'run.js': '1',
  'src/a.js': '1',
  'web/package.json': packageWith({ test: 'vitest' }),
  'web/Makefile': 'test:\n\tpytest\n',
};
it.each([
  [
    ['npm', 'run', 'test'],
    { 'package.json': packageWith({ ...SCRIPTS, test: 'true' }) },
    'package.json#test',
  ],
  [
    ['npm', 'test'],
    { 'package.json': packageWith({ ...SCRIPTS, pretest: 'rm -r test' }) },
    'package.json#test',
  ],
  [
    ['yarn', 'test'],
    { 'package.json': packageWith({ ...SCRIPTS, unit: 'true' }) },
    'package.json#unit',
  ],
  [['npm', 'test'], { 'run.js': '' }, 'run.js'],
  [
    ['pnpm', '-C', 'web', 'test'],
    { 'web/package.json': packageWith({ test: '' }) },
    'web/package.json#test',
  ],
  [['make', '--directory=web', 'test'], { 'web/Makefile': 'test:\n' }, 'web/Makefile'],
  [shell('cd web && make test'), { 'web/Makefile': 'test:\n' }, 'web/Makefile'],
])('finds the script behind %j, and minds nothing else', async (command, change, name) => {
  const root = await hub.add(sandbox.repository({ ...FILES, ...entry('check', command) }));
  const runs = new Runs(client, root);
  writeFiles(root, {
    'package.json': packageWith({ ...SCRIPTS, lint: '' }, { version: '2.0.0' }),
    'src/a.js': '2',
  });
  expect(await findingsOf(runs)).toEqual([]);
  writeFiles(root, change);
  expect(await findingsOf(runs)).toEqual([expect.stringContaining(name)]);
});

it('reads a command whose words could be no path, and scripts that call each other', async () => {
  const words = ['x'.repeat(5000), '../outside.sh', sandbox.newPath(), 'run.js/x'];
  const root = sandbox.repository({
    ...entry('odd', [
      'sh',
      ...words,
      '-c',
      `make -f ${words[0]}; cd ..; ./x; npm -C ${words[1]} test`,
    ]),
    ...entry('loop', ['npm', 'test']),
    'package.json': packageWith({
      test: `npm test; node a\0b; make -C \0; ${'sh -c '.repeat(50_000)}`,
      pretest: 7,
    }),
    'run.js': '',
  });
  expect(await findingsOf(new Runs(client, await hub.add(root)))).toEqual([]);
});
