import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { runCommand } from './support/hub-process.ts';
import { Sandbox } from './support/sandbox.ts';

const sandbox = new Sandbox();
const biome = fileURLToPath(new URL('../node_modules/.bin/biome', import.meta.url));
const config = readFileSync(new URL('../biome.json', import.meta.url));

it.each([
  ['packages/search', '@repohub/core/files', true],
  ['apps/daemon', '@repohub/search', true],
  ['apps/daemon', 'fastify', true],
  ['apps/cli', '@repohub/daemon/client', true],
  ['apps/cli', '@repohub/daemon/projects/groups', false],
  ['apps/cli', '../../daemon/src/hub.ts', false],
  ['apps/daemon', '@repohub/cli', false],
  ['apps/daemon', '@repohub/dashboard/src/app.tsx', false],
  ['apps/daemon', '../../cli/src/output.ts', false],
  ['packages/search', 'fastify', false],
  ['packages/search', '@modelcontextprotocol/sdk/types.js', false],
  ['packages/search', '@repohub/records', false],
  ['packages/search', '../../core/src/errors.ts', false],
  ['packages/search', '../../../apps/daemon/src/hub.ts', false],
  ['packages/core', '@repohub/search', false],
  ['apps/daemon', '../../../packages/core/src/errors.ts', false],
])('%s importing %s: allowed is %s', async (place, specifier, isAllowed) => {
  const files = {
    '.gitignore': 'node_modules',
    'biome.json': config,
    [`${place}/src/a.ts`]: `export type { A } from '${specifier}';\n`,
  };
  const { status, stderr } = await runCommand([biome, 'lint'], { cwd: sandbox.folder(files) });
  expect([status === 0, stderr.includes('noRestrictedImports')]).toEqual([isAllowed, !isAllowed]);
});
