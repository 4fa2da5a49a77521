import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { PROGRAM } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const BUILT_PLUGIN = new URL('repohub-opencode/server.js', pathToFileURL(PROGRAM));

it("gives OpenCode's explore agent every tool of the hub that only reads, and no other", async () => {
  const hub = await sandbox.start();
  const { tools } = await (await hub.connect(hub.secret('admin-token'))).listTools();
  const readers = tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);

  const { default: plugin } = await import(BUILT_PLUGIN.href);
  const options = {
    stateDir: hub.options.stateDirectory,
    url: hub.url,
    health: { enabled: false },
  };
  const hooks = await plugin.server({ client: {}, directory: sandbox.root }, options);
  const config = {};
  await hooks.config(config);

  expect(readers).toContain('workspace_search');
  expect(config.agent.explore.permission).toEqual(
    Object.fromEntries([...readers, 'repohub_read'].map((name) => [`repohub_${name}`, 'allow'])),
  );
});
