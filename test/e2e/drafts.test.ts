/** What `catalog init` drafts. `test/runners` runs such drafts with the real runners. */
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { findOnPath } from '../../packages/runner/src/checks/programs.ts';
import { PROGRAM, runCommand } from '../support/hub-process.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const packageWith = (scripts, fields = {}) => JSON.stringify({ scripts, ...fields });

function programsFolder(names) {
  const folder = sandbox.folder(Object.fromEntries(names.map((name) => [name, '#!/bin/sh\n'])));
  for (const name of names) chmodSync(`${folder}/${name}`, 0o755);
  return folder;
}

/** Drafting runs nothing, so a program only has to be on the PATH. Gives each id's command. */
async function draft(root, programs = [], ...flags) {
  const PATH = programsFolder(programs);
  symlinkSync(findOnPath('git', process.env.PATH).file, `${PATH}/git`);
  const command = [process.execPath, PROGRAM, 'catalog', 'init', '--print', '--json', ...flags];
  const { stdout } = await runCommand(command, { cwd: root, env: { ...sandbox.env, PATH } });
  const { drafts, notes } = JSON.parse(stdout);
  return { commands: Object.fromEntries(drafts.map(({ id, command }) => [id, command])), notes };
}

/** As in a real one, its interpreter is a link to the machine's. */
function makeVenv(folder, tools = []) {
  writeFiles(folder, { 'pyvenv.cfg': '' });
  mkdirSync(`${folder}/bin`);
  for (const tool of tools) writeFiles(folder, { [`bin/${tool}`]: '' });
  symlinkSync(`${programsFolder(['python3'])}/python3`, `${folder}/bin/python`);
}

describe('the entry test', () => {
  it.each([
    ['npm run test', { 'package.json': packageWith({ test: 'node --test' }) }],
    ['python3 -m pytest', { 'setup.py': '', 'test_a.py': '' }],
    ['go test', { 'go.mod': 'module shop\n' }],
    ['cargo test', { 'Cargo.toml': '[package]\nname = "shop"\n' }],
    ['mvn test', { 'pom.xml': '<project/>' }],
    ['gradle test', { 'build.gradle': '' }],
    ['cmake -S', { 'CMakeLists.txt': 'project(shop)\nenable_testing()\n' }],
    ['rake test', { Rakefile: 'Rake::TestTask.new\n', 'test/a_test.rb': '' }],
    ['phpunit', { 'composer.json': '{}', 'tests/CartTest.php': '' }],
    ['dotnet test', { 'Shop.csproj': '<PackageReference Include="xunit"/>' }],
    ['make check', { Makefile: 'check:\n\ttrue\n' }],
  ])('is %s, whose missing program is named', async (start, files) => {
    const [program] = start.split(' ');
    const missing = `${program} is not on your PATH. Install it.`;
    const root = sandbox.repository(files);
    const { commands, notes } = await draft(root);
    expect(commands.test.slice(0, start.length)).toBe(start);
    expect(notes).toContain(missing);
    expect((await draft(root, [program])).notes).not.toContain(missing);
  });

  it('names a runner that the project has not installed', async () => {
    const root = sandbox.repository({ 'web/package.json': packageWith({ test: 'jest' }) });
    expect((await draft(root, ['npm'])).notes).toEqual([
      'jest is not installed yet. Run npm install in web.',
    ]);
  });

  it('has uv install the extra that holds pytest, and uses the .venv where there is no uv', async () => {
    const root = sandbox.repository({
      'pyproject.toml': '[project.optional-dependencies]\ndocs = ["sphinx"]\ndev = ["pytest>=8"]\n',
      'uv.lock': '',
      'tests/test_a.py': '',
    });
    expect((await draft(root, ['uv'])).commands.test).toBe(
      'uv run --frozen --extra=dev python -m pytest',
    );
    makeVenv(`${root}/.venv`, ['pytest']);
    expect(await draft(root)).toEqual({
      commands: { test: '.venv/bin/python -m pytest' },
      notes: [],
    });
  });
});

describe('the other entries', () => {
  it('have no server, watcher or rewrite, though another script hides it', async () => {
    const root = sandbox.repository({
      'package.json': packageWith({
        'ui:dev': 'npm -C ui run dev:client',
        'docs:https': 'npm -C docs run preview-https',
        client: 'npm -C ui run local',
        tidy: 'eslint --fix .',
        types: 'tsc -w',
        spell: 'cspell .',
      }),
      'ui/package.json': packageWith({ 'dev:client': 'vite', local: 'vite --port 1' }),
      'docs/package.json': packageWith({ 'preview-https': 'vitepress preview' }),
    });
    expect((await draft(root, ['npm'], '--all')).commands).toEqual({ spell: 'npm run spell' });
  });

  it('are few, with the tests first, and the rest wait for --all', async () => {
    const chores = Array.from({ length: 20 }, (_, at) => [`chore${at}`, 'node chore.js']);
    const usual = { build: 'tsc', typecheck: 'tsc --noEmit', lint: 'eslint', test: 'node --test' };
    const root = sandbox.repository({
      'package.json': packageWith(
        { ...Object.fromEntries(chores), ...usual },
        { workspaces: ['packages/*'] },
      ),
      'packages/api/package.json': packageWith(usual),
      'test/e2e/shop/package.json': packageWith({ test: 'node --test' }),
      'benchmarks/package.json': packageWith({ test: 'node bench.js' }),
      'examples/shop/package.json': packageWith(usual),
    });
    const { commands, notes } = await draft(root, ['npm']);
    expect(Object.keys(commands)).toEqual(['test', 'lint', 'typecheck', 'build']);
    expect(notes).toEqual([expect.stringContaining('catalog init --all drafts api.test')]);
    expect(Object.keys((await draft(root, ['npm'], '--all')).commands)).toHaveLength(30);
  });
});

describe('in a hub', () => {
  let hub;
  let client;
  beforeAll(async () => {
    hub = await sandbox.start();
    client = await hub.connect();
  });

  async function approved(root, id) {
    await hub.add(root);
    await hub.run(['catalog', 'init'], root);
    await hub.run(['approve', id, '--always'], root);
    return new Runs(client, root);
  }

  it.each([
    ['lint', 'README.md'],
    ['test', 'spec/new/b.test.js'],
    ['test', 'test/b.test.mjs'],
  ])('a pass of %s is outdated by %s, and not by what tools write', async (id, file) => {
    const root = sandbox.repository({
      'package.json': packageWith({ test: 'node --test', lint: 'grep -q Shop README.md' }),
      '.npmrc': 'update-notifier=false\n',
      'README.md': '# Shop\n',
      'test/a.test.js': "require('node:test')('adds', () => {});\n",
    });
    const runs = await approved(root, id);
    await runs.run(id);
    writeFiles(root, { 'coverage/lcov.info': '' });
    expect((await runs.proof(id)).standing).toBe('passed');
    writeFiles(root, { [file]: 'throw 1;\n' });
    expect(await runs.proof(id)).toMatchObject({ standing: 'outdated', changed_files: [file] });
  });

  it.each([
    ['its own', (place) => makeVenv(place)],
    [
      'a linked',
      (place) => {
        const shared = sandbox.folder();
        makeVenv(shared);
        symlinkSync(shared, place);
      },
    ],
  ])('the interpreter of %s .venv runs, and no other link out of it', async (_kind, make) => {
    const root = sandbox.repository({
      ...entry('unit', ['.venv/bin/python']),
      ...entry('other', ['.venv/bin/other']),
    });
    make(`${root}/.venv`);
    symlinkSync(`${programsFolder(['other'])}/other`, `${root}/.venv/bin/other`);
    const runs = await approved(root, 'unit');
    expect((await runs.run('unit')).state).toBe('completed');
    await expect(runs.run('other')).rejects.toThrow('leads out of the project');
  });
});
