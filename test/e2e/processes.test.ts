import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PROGRAM } from '../support/hub-process.ts';
import { helperOf, isAlive, lineIn, waitAt } from '../support/processes.ts';
import { codesOf, Records } from '../support/records.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const SECRET = 'sk-0123456789abcdef';
const env = {
  ...sandbox.env,
  API_TOKEN: SECRET,
  OTHER_PASSWORD: 'not-passed-on',
  REGION: 'north',
  UNNAMED: 'x',
};
const bystander = spawn('sleep', ['600']);
afterAll(() => bystander.kill());

async function start(more = '') {
  const root = sandbox.repository({ input: '' });
  const args = [
    '--workspace',
    root,
    '--enable-runner',
    ...sandbox.profile(`runner: {grace_seconds: 1, ${more}}`),
  ];
  const hub = await sandbox.start(args, { env });
  return { hub, args, runs: new Runs(await hub.connect(), root) };
}

let hub;
let runs;
let count = 0;
beforeAll(async () => {
  ({ hub, runs } = await start());
});

/** Declares a command, and gives its id. */
function declare(command, fields = {}, root = runs.root) {
  const id = `check${++count}`;
  writeFiles(root, entry(id, command, { inputs: ['input'], ...fields }));
  return id;
}

/** A check that forks a sleeper which ignores SIGTERM. */
function stubborn(root, fields = {}, ending = 'wait') {
  const file = sandbox.newPath('pid');
  const script = `sh -c 'trap "" TERM; echo $$ > ${file}; exec sleep 600' & while [ ! -s ${file} ]; do sleep 0.05; done; echo begun; ${ending}`;
  return {
    id: declare(shell(script), fields, root),
    sleeper: async () => Number(await lineIn(file)),
  };
}

describe('grandchildren', () => {
  it('go with a cancel, a time-out and a normal end, and a bystander lives', async () => {
    const cancelled = stubborn(runs.root);
    const runId = await runs.start(cancelled.id);
    expect(isAlive(await cancelled.sleeper())).toBe(true);
    expect(await runs.inspect(runId, { action: 'cancel' })).toMatchObject({
      state: 'cancelled',
      termination_reason: 'cancelled',
    });

    const slow = stubborn(runs.root, { execution: { timeout_sec: 2 } });
    expect(await runs.run(slow.id)).toMatchObject({
      state: 'timed_out',
      termination_reason: 'timeout',
      stdout_tail: 'begun\n',
    });
    const quick = stubborn(runs.root, {}, 'exit 0');
    expect((await runs.run(quick.id)).state).toBe('completed');

    for (const check of [cancelled, slow, quick])
      expect(isAlive(await check.sleeper())).toBe(false);
    expect(isAlive(bystander.pid)).toBe(true);
  });

  it.each(['SIGTERM', 'SIGKILL', 'SIGKILL of the helper too'])(
    'go with the hub, after %s',
    { tags: 'stress' },
    async (how) => {
      const first = await start();
      const check = stubborn(first.runs.root);
      const runId = await first.runs.start(check.id);
      const sleeper = await check.sleeper();
      await expect.poll(async () => (await first.runs.inspect(runId)).stdout_tail).toBe('begun\n');
      const helper = helperOf(first.hub.pid);
      const isTotal = how.includes('helper');
      if (isTotal) process.kill(helper, 'SIGSTOP');
      await first.hub.stop(how.split(' ')[0]);
      if (isTotal) {
        process.kill(helper, 'SIGKILL');
        expect(isAlive(sleeper)).toBe(true);
      } else {
        await expect.poll(() => isAlive(sleeper) || isAlive(helper)).toBe(false);
      }

      const second = await sandbox.restart(first.hub, first.args);
      expect([isAlive(sleeper), isAlive(bystander.pid)]).toEqual([false, true]);
      const after = new Runs(await second.connect(), first.runs.root);
      const interrupted = { state: 'interrupted', termination_reason: 'server_restart' };
      expect(await after.inspect(runId)).toMatchObject({ ...interrupted, stdout_tail: 'begun\n' });
      expect((await new Records(after.client, after.root).get(runId)).payload).toMatchObject(
        interrupted,
      );
      expect((await after.proof(check.id)).standing).toBe('missing');
    },
  );

  it('go when only the helper dies, and the next run works', { tags: 'stress' }, async () => {
    const check = stubborn(runs.root);
    const runId = await runs.start(check.id);
    const sleeper = await check.sleeper();
    process.kill(helperOf(hub.pid), 'SIGKILL');
    expect((await runs.end(runId)).state).toBe('interrupted');
    expect(isAlive(sleeper)).toBe(false);
    expect((await runs.run(declare(['true']))).state).toBe('completed');
  });

  it.runIf(process.platform === 'linux')(
    'go with a cancel even from a session of their own',
    async () => {
      const file = sandbox.newPath('pid');
      const runId = await runs.start(
        declare(shell(`setsid sh -c 'echo $$ > ${file}; exec sleep 600' & sleep 600`)),
      );
      const escaped = Number(await lineIn(file));
      await runs.inspect(runId, { action: 'cancel' });
      expect(isAlive(escaped)).toBe(false);
    },
  );

  it('get time to clean up first', async () => {
    const gate = sandbox.newPath('gate');
    const runId = await runs.start(
      declare(shell(`trap 'echo tidied; exit 0' TERM; ${waitAt(gate)}`)),
    );
    await lineIn(`${gate}.reached`);
    expect(await runs.inspect(runId, { action: 'cancel' })).toMatchObject({
      state: 'cancelled',
      stdout_tail: 'tidied\n',
    });
  });
});

describe('a slow check', () => {
  it('gives its id in time, reports progress, and is joined by the repeated call', async () => {
    const gate = sandbox.newPath('gate');
    const prepared = await runs.prepare(declare(shell(`echo working; ${waitAt(gate)}; exit 3`)));
    const { id } = prepared.plan;
    const text = await runs.text('run_execute', { plan_id: id, wait_ms: 100 });
    expect(text).toContain(id);
    expect(text).toContain('call run_inspect with wait_ms');

    const messages = [];
    const onprogress = ({ message }) => {
      messages.push(message);
      if (message.endsWith('working')) writeFileSync(gate, '');
    };
    const call = { name: 'run_execute', arguments: { plan_id: id, wait_ms: 50_000 } };
    const { structuredContent } = await runs.client.callTool(call, undefined, { onprogress });
    expect(structuredContent).toMatchObject({
      run_id: id,
      state: 'failed',
      exit_code: 3,
      termination_reason: 'completed',
    });
    expect(messages.at(-1)).toMatch(/running, \d+ s: working$/);
    await expect(runs.inspect(id, { action: 'cancel' })).rejects.toMatchObject({
      code: 'run_state_conflict',
    });
  });

  it('waits in a bounded queue, and is checked again when its turn comes', async () => {
    const own = (await start('max_concurrent: 1, max_queued: 3')).runs;
    const [gate, mark] = [sandbox.newPath('gate'), sandbox.newPath('mark')];
    const holder = await own.start(declare(shell(waitAt(gate)), {}, own.root));
    const edited = await own.start(declare(['touch', mark], { inputs: ['moving'] }, own.root));
    const cancelled = await own.start(declare(['touch', mark], {}, own.root));
    const plain = declare(['true'], {}, own.root);
    const last = await own.start(plain);
    const surplus = await own.prepare(plain);
    await expect(own.execute(surplus)).rejects.toMatchObject({ code: 'runner_busy' });

    expect((await own.inspect(last)).state).toBe('queued');
    expect((await own.inspect(cancelled, { action: 'cancel' })).state).toBe('cancelled');
    writeFiles(own.root, { moving: '' });
    writeFileSync(gate, '');
    expect(await own.end(edited)).toMatchObject({
      state: 'failed',
      termination_reason: 'plan_stale',
    });
    for (const id of [holder, last]) expect((await own.end(id)).state).toBe('completed');
    expect((await own.execute(surplus)).state).toBe('completed');
    expect(existsSync(mark)).toBe(false);
  });
});

describe('environment and output', () => {
  it('passes the allowed variables, and those that the manifest names', async () => {
    const execution = {
      env: ['API_TOKEN', 'MODE=a=b'],
      preflight: [{ id: 'region', kind: 'environment', ref: 'REGION' }],
    };
    const { run_id } = await runs.run(declare(['env'], { execution }));
    const { stream } = await runs.inspect(run_id, { action: 'stdout' });
    expect(stream.text.trim().split('\n').sort()).toEqual([
      'API_TOKEN=[masked]',
      `HOME=${env.HOME}`,
      'MODE=a=b',
      expect.stringMatching(/^PATH=/),
      'REGION=north',
      `REPOHUB_RUN_ID=${run_id}`,
    ]);
  });

  it('masks a secret that comes in pieces, on either stream and on the disk', async () => {
    const script =
      'printf "%.7s" "$API_TOKEN"; sleep 0.2; echo "$API_TOKEN" | cut -c8-; echo not-passed-on > /dev/stderr';
    const reply = await runs.run(declare(shell(script), { execution: { env: ['API_TOKEN'] } }));
    expect([reply.stdout_tail, reply.stderr_tail]).toEqual(['[masked]\n', '[masked]\n']);
    const { stream } = await runs.inspect(reply.run_id, { action: 'stdout', response_view: 'ref' });
    expect(
      await lineIn(path.join(hub.options.stateDirectory, stream.file_ref.replace('state:', ''))),
    ).toBe('[masked]');
  });

  it('masks a secret in the tail that colour codes had split', async () => {
    const command = shell('echo "$API_TOKEN" | grep --color=always sk-');
    expect(
      (await runs.run(declare(command, { execution: { env: ['API_TOKEN'] } }))).stdout_tail,
    ).toBe('[masked]\n');
  });

  it('keeps the head and the tail of a flood', { tags: 'stress' }, async () => {
    const reply = await runs.run(
      declare(shell('echo first; yes middle | head -c 21000000; echo last; exit 1')),
    );
    expect(reply.stdout_tail).toMatch(/^\[…\]\nmiddle\n[\s\S]*\nlast\n$/);
    let whole = '';
    let page = { next_offset: 0, eof: false };
    while (!page.eof) {
      page = (
        await runs.inspect(reply.run_id, {
          action: 'stdout',
          offset: page.next_offset,
          byte_limit: 1_048_576,
        })
      ).stream;
      whole += page.text;
    }
    const { run } = await runs.inspect(reply.run_id, { action: 'detail', response_view: 'bytes' });
    const note = `\n[${run.stdout_omitted_bytes} bytes left out]\n`;
    expect([whole.slice(0, 6), whole.includes(note), whole.slice(-5)]).toEqual([
      'first\n',
      true,
      'last\n',
    ]);
    expect(whole.length - note.length + run.stdout_omitted_bytes).toBe(21_000_011);
    expect(run).toMatchObject({ stdout_truncated: true, stdout_bytes: whole.length });
  });

  it('cuts pages between characters, gives exact bytes on request, and cleans only the tail', async () => {
    const reply = await runs.run(
      declare(['printf', String.raw`a한글\n10%%\r\033[32mdone\033[0m\r\n\377`]),
    );
    expect(reply.stdout_tail).toBe('a한글\ndone\n\uFFFD');
    expect(
      (await runs.inspect(reply.run_id, { action: 'stdout', byte_limit: 6 })).stream,
    ).toMatchObject({ text: 'a한', next_offset: 4, eof: false });
    const { stream } = await runs.inspect(reply.run_id, {
      action: 'stdout',
      response_view: 'bytes',
    });
    expect(Buffer.from(stream.bytes_base64, 'base64').subarray(-3)).toEqual(
      Buffer.from([13, 10, 255]),
    );
    await expect(runs.inspect(reply.run_id, { action: 'stderr', offset: 1 })).rejects.toThrow(
      /past the end/,
    );
  });

  it('says why a script could not start, or what killed it', async () => {
    writeFiles(runs.root, { 'crlf.sh': '#!/bin/sh\r\n' });
    chmodSync(path.join(runs.root, 'crlf.sh'), 0o755);
    const unstarted = await runs.run(declare(['./crlf.sh']));
    expect(unstarted).toMatchObject({
      state: 'failed',
      termination_reason: 'start_failed',
      warnings: [{ message: expect.stringContaining('CRLF') }],
    });
    const killed = await runs.run(declare(shell('kill -9 $$')));
    expect([killed.state, killed.exit_code, codesOf(killed)]).toEqual([
      'failed',
      null,
      ['killed_by_signal'],
    ]);
  });
});

describe('repohub run', () => {
  it("passes arguments, and ends with the command's status", async () => {
    const id = declare(shell('echo "$1"; echo oops >&2; exit 7', '{word}'), {
      arguments: { word: { type: 'string' } },
    });
    const { status, stdout, stderr } = await hub.run(['run', id, 'word=a=b c'], runs.root);
    expect([status, stdout]).toEqual([7, 'a=b c\n']);
    expect(stderr).toMatch(/^oops\ncheck\d+ failed, exit 7/);
  });

  it('shows output while the command runs, also past the stored head, and cancels on Ctrl-C', async () => {
    const gate = sandbox.newPath('gate');
    const id = declare(shell(`yes | head -c 12000000; echo live; ${waitAt(gate)}`));
    const child = spawn(
      process.execPath,
      [PROGRAM, '--state-dir', hub.options.stateDirectory, 'run', id],
      { cwd: runs.root },
    );
    let end = '';
    child.stdout.on('data', (bytes) => {
      end = `${end}${bytes}`.slice(-5);
    });
    await expect.poll(() => end).toBe('live\n');
    const command = Number(await lineIn(`${gate}.reached`));
    child.kill('SIGINT');
    expect((await once(child, 'close'))[0]).toBe(130);
    expect(isAlive(command)).toBe(false);
  });
});
