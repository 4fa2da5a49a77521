import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { parse as parsePlist } from 'plist';
import { expect, it, onTestFinished } from 'vitest';
import { systemd } from '../../apps/daemon/src/service/systemd.ts';
import { PROGRAM, runCommand } from '../support/hub-process.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const ODD = 'a "b" \'c\' $HOME 100%h \\n <é>&\ttab';
const home = sandbox.folder({}, `home ${ODD}`);
const project = sandbox.folder({ 'a.txt': 'a' }, `project ${ODD}`);
const state = path.join(sandbox.root, `state ${ODD}`);
const searchPath = `${home}/bin:${path.dirname(process.execPath)}`;
const hasSystemd = spawnSync('systemd-analyze', ['--version']).status === 0;

function service(args: string[], PATH = `${searchPath}:.`) {
  const command = [process.execPath, PROGRAM, '--state-dir', state, 'service', ...args];
  return runCommand(command, {
    cwd: project,
    env: { HOME: home, PATH, REPOHUB_EMBEDDINGS: 'off' },
  });
}

/** A unit's words, by the rules of systemd.syntax and systemd.service. */
function wordsOf(unit: string, key: string): string[] {
  const line = new RegExp(`^${key}=(.*)$`, 'm').exec(unit)?.[1] ?? '';
  const words = [...line.matchAll(/"(?:[^"\\]|\\.)*"/g)].map(
    ([word]) => JSON.parse(word) as string,
  );
  const expanding = key === 'ExecStart' ? /([%$])(.?)/g : /(%)(.?)/g;
  return words.map((word) =>
    word.replace(expanding, (_all, mark, next) => (next === mark ? mark : '<expanded>')),
  );
}

const PRINTED = ['--workspace', '.', '--port', '0'];

it.each(['--systemd', '--launchd'])(
  '%s has a command line that serves from an empty environment, and stops cleanly',
  async (flag) => {
    const { stdout } = await service(['print', flag, ...PRINTED]);
    const plist = flag === '--launchd' && (parsePlist(stdout) as { ProgramArguments: string[] });
    if (plist)
      expect(plist).toMatchObject({
        EnvironmentVariables: { PATH: searchPath },
        KeepAlive: { SuccessfulExit: false },
      });
    else
      expect([wordsOf(stdout, 'Environment'), stdout.includes('\nRestart=on-failure\n')]).toEqual([
        [`PATH=${searchPath}`],
        true,
      ]);

    const [program = '', ...args] = plist ? plist.ProgramArguments : wordsOf(stdout, 'ExecStart');
    const hub = spawn(program, args, { cwd: '/', env: {}, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void hub.kill('SIGKILL'));
    await once(hub.stdout, 'data');
    const listed = await runCommand([
      process.execPath,
      PROGRAM,
      '--state-dir',
      state,
      'project',
      'list',
      '--json',
    ]);
    expect(JSON.parse(listed.stdout)).toMatchObject([{ path: project }]);
    hub.kill('SIGTERM');
    expect(await once(hub, 'exit')).toEqual([0, null]);
  },
);

it.runIf(hasSystemd)(
  'writes units that systemd-analyze accepts, even for a Node at an odd path',
  async () => {
    const oddNode = path.join(home, 'node');
    symlinkSync(process.execPath, oddNode);
    const units = [
      (await service(['print', '--systemd', ...PRINTED])).stdout,
      systemd.definition({ words: [oddNode, PROGRAM], searchPath, logFile: '', stopSeconds: 1 }),
      '[Service]\nExecStart="/missing\n',
    ];
    const verdicts = units.map((unit) => {
      const folder = sandbox.folder({ 'repohub.service': unit });
      const env = { PATH: process.env.PATH, XDG_RUNTIME_DIR: sandbox.folder(), HOME: folder };
      const { status, stderr } = spawnSync(
        'systemd-analyze',
        ['--user', 'verify', path.join(folder, 'repohub.service')],
        { env, encoding: 'utf8' },
      );
      return status === 0 && !stderr.includes('repohub.service') ? 'accepted' : stderr;
    });
    expect(verdicts).toEqual(['accepted', 'accepted', expect.stringContaining('repohub.service')]);
  },
);

it.each([
  [
    '--systemd',
    'systemctl',
    '.config/systemd/user/repohub.service',
    /daemon-reload\n.*enable repohub.service\n.*restart repohub.service\n.*disable --now/,
  ],
  [
    '--launchd',
    'launchctl',
    'Library/LaunchAgents/repohub.plist',
    /enable gui\/\d+\/repohub\nbootstrap gui.*\nbootout/,
  ],
])(
  'installs and uninstalls with %s, and says what is left where that cannot start it',
  async (flag, program, file, calls) => {
    const withoutManager = await service(['install', flag]);
    expect(withoutManager.stdout).toMatch(
      new RegExp(`It is not running.*\\nLeft to do: ${program}`),
    );
    expect(readFileSync(path.join(home, file), 'utf8')).toBe(
      (await service(['print', flag])).stdout,
    );

    const bin = sandbox.folder();
    writeFiles(bin, {
      [program]: `#!/bin/sh\ncase "$*" in *is-active*|print*) exit 3;; esac\nprintf '%s\\n' "$*" >> ${bin}/calls\n`,
    });
    chmodSync(path.join(bin, program), 0o755);
    expect((await service(['install', flag], bin)).stdout).toContain('does not answer yet');
    expect((await service(['uninstall', flag], bin)).stdout).toContain('Removed');
    expect(readFileSync(path.join(bin, 'calls'), 'utf8')).toMatch(calls);
    expect(existsSync(path.join(home, file))).toBe(false);
  },
);

it('refuses a profile that the service could not start with', async () => {
  expect((await service(['install', ...sandbox.profile('listen: 0.0.0.0:1')])).stderr).toContain(
    'loopback',
  );
  const withVariable = sandbox.profile('auth: {mode: oauth, client_secret_env: SECRET}');
  expect((await service(['install', ...withVariable])).stderr).toContain('client_secret_file');
});
