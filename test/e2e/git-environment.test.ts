import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);

describe('a repository that belongs to another user', () => {
  const root = sandbox.repository({ 'a.txt': 'needle\n', ...entry('unit', ['true']) });
  // Only root could give it away, so Git is told to see it so. The hub would not pass that on.
  const bin = sandbox.folder();
  const git = sandbox.git(root, '--exec-path').trim();
  const script = `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${git}/git "$@"\n`;
  writeFileSync(`${bin}/git`, script, { mode: 0o755 });
  const settings = sandbox.folder();
  writeFiles(settings, { config: '[safe]\ndirectory = *\n' });

  async function answers(variables) {
    const env = { ...sandbox.env, PATH: `${bin}:${process.env.PATH}`, ...variables };
    const hub = await sandbox.start(['--workspace', root, '--enable-runner'], { env });
    const runs = new Runs(await hub.connect(), root);
    return Promise.all([
      runs.text('workspace_search', { mode: 'git_history', pattern: 'needle' }),
      runs.text('data_query', { ref: 'git:HEAD:a.txt' }),
      runs.text('path_explain', { path: 'a.txt' }),
      runs.text('run_prepare', { capability_id: 'unit' }),
    ]);
  }

  it("gives Git's cause and the remedy", async () => {
    for (const answer of await answers({}))
      expect(answer).toMatch(/dubious ownership.*safe\.directory/);
  });

  it.each([
    { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' },
    { GIT_CONFIG_GLOBAL: `${settings}/config` },
  ])('is read with %j', async (variables) => {
    expect(await answers(variables)).toEqual(
      [/a\.txt/, /1:needle/, /git: tracked/, /run_execute/].map((part) =>
        expect.stringMatching(part),
      ),
    );
  });
});

it('names a stale memo in a search and a briefing while Git does not answer', async () => {
  const root = sandbox.repository({ 'net.ts': 'const retryLimit = 3;\n' });
  const bin = sandbox.folder();
  const git = sandbox.git(root, '--exec-path').trim();
  const script = `#!/bin/sh\nwhile [ -e ${bin}/stuck ]; do sleep 0.1; done\nexec ${git}/git "$@"\n`;
  writeFileSync(`${bin}/git`, script, { mode: 0o755 });
  const env = { ...sandbox.env, PATH: `${bin}:${process.env.PATH}` };
  const hub = await sandbox.start(['--workspace', root], { env });
  const records = new Records(await hub.connect(), root);
  const memo = await records.save('Three tries.', { anchors: ['net.ts:1'] });
  writeFiles(root, { 'net.ts': 'send();\n' });

  writeFiles(bin, { stuck: '' });
  const found = await records.text('workspace_search', { pattern: 'send' });
  const briefing = await records.text('briefing', {});
  rmSync(`${bin}/stuck`);

  expect(found).toContain(`${memo} (stale) cites net.ts`);
  expect(briefing).toContain(`${memo} cites code that has changed`);
});
