/**
 * Follows the README's ways to install, on each Node and npm that repohub supports, and uses the
 * hub that each gives. All start from the last commit. Arguments such as `24` choose among the Nodes.
 */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { Code } from '../test/support/code.ts';
import {
  HubProcess,
  runCommand,
  waitUntilIndexed,
  waitUntilRanked,
} from '../test/support/hub-process.ts';
import { tinyModel } from '../test/support/models.ts';
import { Plans } from '../test/support/plans.ts';
import { Records } from '../test/support/records.ts';
import { CHECKLIST, PYTEST_REPORT } from '../test/support/reports.ts';
import { places, searchAll } from '../test/support/ripgrep-oracle.ts';
import { entry } from '../test/support/runs.ts';
import { reportNotRun } from './not-run.ts';
import { nodeFolder, npmFolder } from './toolchains.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-package-'));

/** npm 12 does not run on Node 20. */
const NPMS_BY_NODE: Record<string, string[]> = {
  20: ['11'],
  22: ['11', '12'],
  24: ['11', '12'],
  26: ['11', '12'],
};

/** A shell with one Node and one npm first on its PATH, and a folder of its own for global installs. */
class Machine {
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly home: string,
    folders: string[],
    hasCompiler: boolean,
  ) {
    // The npm that started this script passes down its own place and settings.
    const inherited = Object.entries(process.env).filter(([name]) => !/^npm_/.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      ...(!hasCompiler && { CC: 'false', CXX: 'false' }),
      PATH: [path.join(home, 'global/bin'), ...folders, process.env.PATH].join(path.delimiter),
      npm_config_prefix: path.join(home, 'global'),
    };
    mkdirSync(path.join(home, 'global/lib'), { recursive: true });
  }

  /** An install has no deadline, so it gives way to the hubs, which have. */
  async type(command: string, cwd = this.home): Promise<string> {
    const options = { cwd, env: this.env };
    const { status, stdout, stderr } = await runCommand(['nice', 'sh', '-c', command], options);
    assert.equal(status, 0, `In ${cwd}, ${command} failed:\n${stdout}${stderr}`);
    return stdout.trim();
  }
}

/** A search and a memo, as in the README, on a clone of this repository. */
async function checkFirstUse(machine: Machine, command: string[], cwd: string): Promise<void> {
  const stateDirectory = mkdtempSync(path.join(machine.home, 'state-'));
  const clone = path.join(machine.home, 'clone');
  const options = { command, stateDirectory, cwd, env: machine.env, args: ['--workspace', clone] };
  const hub = await HubProcess.start(options);
  try {
    const client = await hub.connect();
    const found = await searchAll(client, { pattern: '^# repohub$', mode: 'regex' });
    assert.ok(places(found).includes('README.md:1'));
    await waitUntilRanked(client);
    assert.ok((await new Code(client, clone).ids('connectSqlite')).length > 0);
    const records = new Records(client, clone);
    const id = await records.save('Why the README is short.', { anchors: ['README.md:1'] });
    assert.deepEqual(await records.ids({ query: 'why' }), [id]);
  } finally {
    assert.equal(await hub.stop(), 0, hub.stderr);
  }
}

/** Each of these calls needs a thread of its own from the installed copy. */
async function checkRecords(records: Records, destination: string): Promise<void> {
  const id = await records.save('Three retries.', { anchors: ['retry.ts#retryLimit'] });
  assert.deepEqual(await records.ids({ query: 'retry' }), [id]);
  writeFileSync(path.join(records.root, 'unit.yaml'), CHECKLIST);
  writeFileSync(path.join(records.root, 'junit.xml'), PYTEST_REPORT);
  const report = { path: 'junit.xml', checklist_path: 'unit.yaml', configuration: 'default' };
  await records.call('check_report_import', report);
  assert.equal(
    (await records.call<{ records: number }>('memory_backup', { destination })).records,
    2,
  );
}

/** Each capability loads files and threads of its own from the installed copy. */
async function checkCapabilities(machine: Machine, program: string): Promise<void> {
  const home = mkdtempSync(path.join(machine.home, 'use-'));
  const project = path.join(home, 'project');
  mkdirSync(path.join(project, 'catalog'), { recursive: true });
  for (const [file, text] of Object.entries(entry('hello', ['echo', 'hello']))) {
    writeFileSync(path.join(project, file), text);
  }
  writeFileSync(path.join(project, 'retry.ts'), 'first\nconst retryLimit = 3;\n');
  const model = path.join(home, 'model');
  mkdirSync(model);
  for (const [file, bytes] of Object.entries(tinyModel()))
    writeFileSync(path.join(model, file), bytes);

  const hub = await HubProcess.start({
    command: [program],
    env: machine.env,
    stateDirectory: path.join(home, 'state'),
    args: ['--workspace', project, '--embeddings', model],
  });
  try {
    const client = await hub.connect();
    assert.deepEqual((await waitUntilIndexed(client)).warnings, []);
    const routes = [
      { engine: 'index', query: { mode: 'regex', pattern: 'retry\\w+ =' } },
      { engine: 'ripgrep', query: { mode: 'regex', pattern: '= \\d;\\n', multiline: true } },
    ];
    for (const { engine, query } of routes) {
      const reply = await searchAll(client, query);
      assert.deepEqual([reply.metadata.engine, ...places(reply)], [engine, 'retry.ts:2']);
    }
    assert.equal((await hub.run(['grep', '-l', 'retryLimit'], project)).stdout, 'retry.ts\n');
    assert.match((await hub.run(['call', 'data_query', '{"path":"retry.ts"}'])).stdout, /^1:first/);
    await waitUntilRanked(client);
    const { ranked_by, results } = await new Code(client, project).search('retryLimit');
    assert.deepEqual([ranked_by, results[0]?.chunk_id], ['hybrid', 'retry.ts#retryLimit']);
    assert.equal((await hub.run(['approve', 'hello', '--once'], project)).status, 0);
    await checkRecords(new Records(await hub.connect(hub.secret('admin-token')), project), home);
    assert.equal((await hub.run(['run', 'hello'], project)).stdout, 'hello\n');
    const plans = new Plans(client, project);
    await plans.create([{ title: 'Greet', checks: ['hello'] }]);
    assert.equal((await plans.complete('T-001')).task?.evidence, 'proven');
  } finally {
    await hub.stop();
  }
}

async function checkInstalls(machine: Machine, npm: string): Promise<void> {
  const clone = path.join(machine.home, 'clone');
  execFileSync('git', ['clone', '--quiet', root, clone]);
  await machine.type('npm run build', clone);
  // `npm start` passes its arguments on to `serve`, which the helper names itself.
  const start = ['sh', '-c', 'shift && exec npm start --silent -- "$@"', 'sh'];
  await checkFirstUse(machine, start, clone);

  await machine.type('npm install --global "$(npm pack --silent)"', clone);
  const fromTarball = await machine.type('command -v repohub');
  assert.equal(fromTarball, path.join(machine.home, 'global/bin/repohub'));
  await checkFirstUse(machine, [fromTarball], machine.home);
  await checkCapabilities(machine, fromTarball);

  const fromGit = path.join(machine.home, 'from-git');
  mkdirSync(fromGit);
  writeFileSync(path.join(fromGit, 'package.json'), '{"private":true}');
  const allowGit = npm === '11' ? '' : '--allow-git=root';
  await machine.type(`npm install ${allowGit} "git+${pathToFileURL(path.resolve(root))}"`, fromGit);
  await checkCapabilities(machine, path.join(fromGit, 'node_modules/.bin/repohub'));
}

async function checkPair(node: string, npm: string, folders: string[]): Promise<void> {
  const home = path.join(scratch, `node-${node}-npm-${npm}`);
  const machine = new Machine(home, folders, node === '20');
  const versions = await machine.type('echo Node $(node --version) and npm $(npm --version)');
  assert.match(versions, new RegExp(`^Node v${node}\\.\\S+ and npm ${npm}\\.`));
  await checkInstalls(machine, npm);
  console.log(`On ${versions}, a clone, its tarball and its Git URL each give a working hub.`);
  await rm(home, { recursive: true });
}

try {
  const asked = process.argv.slice(2);
  const pairs = (asked.length > 0 ? asked : Object.keys(NPMS_BY_NODE)).flatMap((node) => {
    const folder = nodeFolder(node);
    if (!folder) {
      reportNotRun(`The installs on Node ${node}`, 'that Node, or micromamba to fetch it');
      return [];
    }
    const npms = NPMS_BY_NODE[node] ?? [];
    return npms.map((npm) => ({ node, npm, folders: [npmFolder(npm), folder] }));
  });
  // An install keeps at most one processor busy.
  await pLimit(availableParallelism()).map(pairs, ({ node, npm, folders }) =>
    checkPair(node, npm, folders).catch((error) => {
      console.error(`On Node ${node} and npm ${npm}:`, error);
      process.exitCode = 1;
    }),
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
