import { describe, expect, it, onTestFinished } from 'vitest';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { pipesFor } from './pipes.ts';
import { launch } from './supervise.ts';

const sandbox = new Sandbox();

describe.each([...new Set([process.platform, 'darwin'])])('with the pipes of %s', (platform) => {
  async function run(file, argv, timeoutMs = 60_000) {
    const output = { stdout: '', stderr: '' };
    const ending = await launch(pipesFor(platform, sandbox.newPath()), {
      id: sandbox.newPath(),
      file,
      argv,
      cwd: sandbox.root,
      env: { PATH: process.env.PATH },
      timeoutMs,
      graceMs: 0,
      signal: new AbortController().signal,
      onStart: () => undefined,
      onStdout: (bytes) => (output.stdout += bytes),
      onStderr: (bytes) => (output.stderr += bytes),
    });
    return { ...ending, ...output };
  }

  it('takes all of one large blocking write, on each stream', async () => {
    const write = (letter) => `head -c 3000000 /dev/zero | tr '\\0' ${letter} | dd obs=3000000`;
    const script = `${write('o')} 2>/dev/null; ${write('e')} >&2 2>/dev/null; exit 3`;
    const { stdout, stderr, code } = await run('sh', ['-c', script]);
    expect([code, stdout === 'o'.repeat(3e6), stderr === 'e'.repeat(3e6)]).toEqual([3, true, true]);
  });

  it('ends with its command, though a daemon keeps the pipe open', async () => {
    const script = `const daemon = child_process.spawn('sleep', ['600'], { stdio: 'inherit', detached: true });
      daemon.unref(); console.log(daemon.pid)`;
    const { stdout, reason } = await run(process.execPath, ['-e', script]);
    expect([reason, stdout]).toEqual(['completed', expect.stringMatching(/^\d+\n$/)]);
    onTestFinished(() => void process.kill(Number(stdout)));
  });

  it.each([
    ['is missing', '/missing', [], /ENOENT/],
    ['cannot be given its arguments', 'true', ['x'.repeat(3e6)], /E2BIG/],
  ])('says why a program that %s did not start', async (_, file, argv, problem) => {
    expect(await run(file, argv)).toMatchObject({
      reason: 'start_failed',
      problem: expect.stringMatching(problem),
    });
  });
});
