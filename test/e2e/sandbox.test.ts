import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const hasBubblewrap =
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status ===
  0;
const boxed = (id, command, outputs = [], more = {}) =>
  entry(id, command, { outputs, execution: { sandbox: true, ...more } });

describe('where it cannot be enforced', () => {
  it.each([
    ['is missing', {}, /bubblewrap|Linux/],
    [
      'fails',
      { bwrap: '#!/bin/sh\necho "no user namespaces" >&2; exit 1\n' },
      /no user namespaces|Linux/,
    ],
    [
      'is blocked by AppArmor',
      {
        bwrap:
          '#!/bin/sh\necho "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted" >&2; exit 1\n',
      },
      /RTM_NEWADDR.*AppArmor profile that allows userns|Linux/,
    ],
  ])('refuses to run, and to probe, when bubblewrap %s', async (_how, programs, cause) => {
    const bin = sandbox.folder(programs);
    for (const name of Object.keys(programs)) chmodSync(path.join(bin, name), 0o755);
    symlinkSync('/bin/sh', path.join(bin, 'sh'));
    const preflight = [{ id: 'probe', kind: 'executable', argv: ['-c', ': > ran'] }];
    const root = sandbox.folder(boxed('box', shell(': > ran'), [], { preflight }));
    const hub = await sandbox.start(['--workspace', root, '--enable-runner'], {
      env: { PATH: bin },
    });
    await expect(new Runs(await hub.connect(), root).run('box')).rejects.toMatchObject({
      code: 'capability_not_executable',
      message: expect.stringMatching(new RegExp(`runner.sandbox: .*(?:${cause.source})`)),
    });
    expect(existsSync(path.join(root, 'ran'))).toBe(false);
  });
});

describe.runIf(hasBubblewrap)('under bubblewrap', () => {
  const root = sandbox.repository({ 'src/a': 'source' });
  let hub;
  let runs;
  beforeAll(async () => {
    hub = await sandbox.start(['--workspace', root, '--enable-runner']);
    runs = new Runs(await hub.connect(), root);
  });

  it("writes only to the declared outputs, and cannot read the hub's tokens", async () => {
    const targets = ['src/a', 'new', '.git/config', `${sandbox.home}/x`];
    const attempts = targets.map((target) => `echo x >> ${target} && echo wrote ${target}`);
    const script = `cat src/a > out/copy; echo done > report; ${attempts.join('; ')}; cat ${hub.options.stateDirectory}/token; mktemp > /dev/null`;
    writeFiles(root, boxed('box', shell(script), ['out/**', 'report', 'unwritten']));
    const reply = await runs.run('box');
    expect(reply).toMatchObject({
      state: 'completed',
      artifacts: [{ path: 'out/copy' }, { path: 'report' }],
    });
    expect(reply.stdout_tail).toBeUndefined();
    expect(readFileSync(path.join(root, 'out/copy'), 'utf8')).toBe('source');
    expect(readdirSync(root).sort()).toEqual(['.git', 'catalog', 'out', 'report', 'src']);
  });

  it('has no network, not even to the hub', async () => {
    const probe = [
      'node',
      '-e',
      `fetch('${new URL('/healthz', hub.url)}').then(() => process.exit(0), () => process.exit(9))`,
    ];
    writeFiles(root, { ...boxed('box', probe), ...entry('open', probe) });
    expect([(await runs.run('open')).exit_code, (await runs.run('box')).exit_code]).toEqual([0, 9]);
  });

  it('ends with all its processes at the time limit', async () => {
    writeFiles(
      root,
      boxed('box', shell(`sh -c 'trap "" TERM; sleep 600; : ${root}' & wait`), [], {
        timeout_sec: 1,
      }),
    );
    expect((await runs.run('box')).state).toBe('timed_out');
    expect(spawnSync('pgrep', ['-f', `sleep 600; : ${root}`]).status).toBe(1);
  });

  it.each(['src/*.o', '**', '.git/hooks/**', 'away/**'])(
    'refuses the output %s, which no mount can match',
    async (output) => {
      if (output === 'away/**') symlinkSync(sandbox.home, path.join(root, 'away'));
      writeFiles(root, boxed('box', ['true'], [output]));
      await expect(runs.run('box')).rejects.toThrow(`sandbox cannot open output ${output}`);
    },
  );
});
