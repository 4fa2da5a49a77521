import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { parse as parsePlist } from 'plist';
import { expect, it, onTestFinished } from 'vitest';
import { systemd } from '../../apps/cli/src/service/systemd.ts';
import { PROGRAM, runCommand } from '../support/hub-process.ts';
import { entry, Runs, shell } from '../support/runs.ts';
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
      systemd.definition({
        words: [oddNode, PROGRAM],
        variables: { PATH: searchPath },
        logFile: '',
        stopSeconds: 1,
      }),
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

it('loads a launchd agent again only once the earlier one is gone', async () => {
  const bin = sandbox.folder({ loaded: '' });
  // As launchd does, it goes on listing the service for a while after bootout has returned.
  writeFiles(bin, {
    launchctl: `#!/bin/sh
cd ${bin}
case "$1" in
  bootout) : > ending ;;
  print) [ -e ending ] && echo >> ending && [ "$(wc -l < ending)" -gt 3 ] && rm loaded ending
    [ -e loaded ] ;;
  bootstrap) [ ! -e loaded ] && : > started || { echo 'Bootstrap failed: 5' >&2; exit 5; } ;;
esac
`,
  });
  chmodSync(path.join(bin, 'launchctl'), 0o755);
  const { stdout } = await service(['install', '--launchd'], `${bin}:/usr/bin:/bin`);
  expect(stdout).toContain('It was started');
  expect(existsSync(path.join(bin, 'started'))).toBe(true);
});

it("names Homebrew's Node by the link that outlasts an upgrade", async () => {
  const prefix = sandbox.folder();
  const versioned = `${prefix}/Cellar/node@22/22.1.0_1`;
  cpSync(process.execPath, `${versioned}/bin/node`);
  // Some builds of Node find their libraries beside them.
  symlinkSync(path.resolve(process.execPath, '../../lib'), `${versioned}/lib`);
  mkdirSync(`${prefix}/opt`);
  symlinkSync(versioned, `${prefix}/opt/node@22`);
  const env = { HOME: sandbox.folder(), PATH: '/usr/bin:/bin' };
  for (const words of [
    'service print --launchd',
    'connect claude --print',
    'connect opencode --print',
  ]) {
    const { stdout } = await runCommand([`${versioned}/bin/node`, PROGRAM, ...words.split(' ')], {
      env,
    });
    expect(stdout).toContain(`${prefix}/opt/node@22/bin/node`);
    expect(stdout).not.toContain('Cellar');
  }
});

it('gives the hub and its checks the variables of the environment file, as Windows saves it', async () => {
  const root = sandbox.folder(entry('where', shell('echo "$JAVA_HOME|$GOPATH"')));
  const stateDirectory = sandbox.folder({
    environment:
      '\uFEFFJAVA_HOME="/opt/my $jdk"\r\n\r\n# A note\r\nexport GOPATH=/file\r\nSECRET=hush\r\n' +
      'REPOHUB_WATCHER=polling\r\nNODE_EXTRA_CA_CERTS=/etc/team.pem\r\n',
  });
  const env = { ...sandbox.env, GOPATH: '/shell', HF_TOKEN: 'unspoken' };
  const hub = await sandbox.start(['--workspace', root, '--enable-runner'], {
    stateDirectory,
    env,
  });
  const runs = new Runs(await hub.connect(), root);
  expect((await runs.run('where')).stdout_tail).toBe('/opt/my $jdk|/shell\n');
  expect(await runs.text('status', { kind: 'index' })).toContain('polling');

  const profile = sandbox.profile('auth: {mode: oauth, client_id: a, client_secret_env: SECRET}');
  const { stdout } = await hub.run(['service', 'install', '--systemd', '--no-start', ...profile]);
  expect(stdout).toMatch(/Set here, and not there: HF_TOKEN\.$/m);
  const unit = readFileSync(`${sandbox.home}/.config/systemd/user/repohub.service`, 'utf8');
  expect(wordsOf(unit, 'Environment').slice(1)).toEqual(['NODE_EXTRA_CA_CERTS=/etc/team.pem']);
  expect(stdout + unit).not.toMatch(/hush|unspoken/);
});

it('has doctor name the folders for which a launchd agent needs consent', async () => {
  const HOME = sandbox.folder({ 'Documents/api/a': '', 'code/web/a': '' });
  const run = (...args) =>
    runCommand([process.execPath, PROGRAM, ...args], { env: { ...sandbox.env, HOME } });
  const consent = async (folder) => {
    await run('service', 'install', '--launchd', '--no-start', '--workspace', `${HOME}/${folder}`);
    const findings = JSON.parse((await run('doctor', '--json', '--port', '0')).stdout);
    return findings.find(({ check }) => check === 'consent');
  };
  expect(await consent('code/web')).toMatchObject({ status: 'ok' });
  expect(await consent('Documents/api')).toMatchObject({
    status: 'warn',
    detail: expect.stringContaining(`${HOME}/Documents/api`),
    remedy: expect.stringContaining('Full Disk Access'),
  });
});
