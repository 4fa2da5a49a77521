/** Proves that the packed tarball and a Git URL each install, outside the checkout, a hub that works. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Code } from '../test/support/code.ts';
import { HubProcess, waitUntilIndexed, waitUntilRanked } from '../test/support/hub-process.ts';
import { tinyModel } from '../test/support/models.ts';
import { Plans } from '../test/support/plans.ts';
import { Records } from '../test/support/records.ts';
import { CHECKLIST, PYTEST_REPORT } from '../test/support/reports.ts';
import { places, searchAll } from '../test/support/ripgrep-oracle.ts';
import { entry } from '../test/support/runs.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-package-'));

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', args, { cwd, stdio: 'inherit' });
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

async function checkInstall(name: string, source: string): Promise<void> {
  const home = path.join(scratch, name);
  const project = path.join(home, 'project');
  mkdirSync(path.join(project, 'catalog'), { recursive: true });
  for (const [file, text] of Object.entries(entry('hello', ['echo', 'hello']))) {
    writeFileSync(path.join(project, file), text);
  }
  writeFileSync(path.join(home, 'package.json'), '{"private":true}');
  writeFileSync(path.join(project, 'retry.ts'), 'first\nconst retryLimit = 3;\n');
  const model = path.join(home, 'model');
  mkdirSync(model);
  for (const [file, bytes] of Object.entries(tinyModel()))
    writeFileSync(path.join(model, file), bytes);
  npm(home, 'install', source);

  const hub = await HubProcess.start({
    command: [path.join(home, 'node_modules/.bin/repohub')],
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
  console.log(`Installed from ${name}, repohub indexes, searches and keeps records.`);
}

try {
  npm(root, 'pack', '--silent', '--pack-destination', scratch);
  await checkInstall('tarball', path.join(scratch, readdirSync(scratch)[0] as string));
  // This installs the last commit, not the working tree.
  await checkInstall('git', `git+${pathToFileURL(path.resolve(root))}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
