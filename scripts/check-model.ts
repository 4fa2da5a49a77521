/** Fetches the default embedding model as a first start does, and finds code by meaning with it. */
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Code } from '../test/support/code.ts';
import { HubProcess } from '../test/support/hub-process.ts';

const FUNCTIONS = {
  'remove a directory': 'delete_folder',
  'make a picture smaller': 'resize_image',
  'verify the credentials of an account': 'check_user_password',
};

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-model-'));
const project = path.join(scratch, 'project');
mkdirSync(project);
for (const name of Object.values(FUNCTIONS))
  writeFileSync(path.join(project, `${name}.py`), `def ${name}():\n    pass\n`);

const hub = await HubProcess.start({
  stateDirectory: path.join(scratch, 'state'),
  args: ['--workspace', project],
  env: { REPOHUB_EMBEDDINGS: '', ...process.env },
});
try {
  const code = new Code(await hub.connect(), project);
  const { layers, warnings, model, dimensions } = await code.ready();
  assert.equal(layers.vectors, 'ready', warnings[0]?.message);
  for (const [question, name] of Object.entries(FUNCTIONS)) {
    const [first] = await code.ids(question, { semantic_mode: 'semantic' });
    assert.equal(first, `${name}.py#${name}`);
  }
  console.log(`${model} loads, with ${dimensions} dimensions, and finds code by meaning.`);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
