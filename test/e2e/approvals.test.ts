import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { PROGRAM } from '../support/hub-process.ts';
import { promptingClient } from '../support/prompts.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const REFUSED = { code: 'approval_required' };
const SAY = entry('say', ['echo', '{word}'], {
  arguments: { word: { type: 'string', default: 'hi' } },
});
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start(sandbox.profile('runner: {approval_wait_seconds: 2}'));
  client = await hub.connect();
});

const project = async (files = SAY) => new Runs(client, await hub.add(sandbox.repository(files)));
const requestOf = async (attempt) => (await attempt.catch((error) => error)).details.request_id;

/** A client with prompts, and the person who answers them. */
async function prompting(root, answer, token = hub.secret()) {
  const prompts = [];
  const own = promptingClient((params) => {
    prompts.push(params);
    return answer();
  });
  return { prompts, runs: new Runs(await hub.connect(token, own), root) };
}
const accept = (allow) => () => ({ action: 'accept', content: { allow } });

describe('without approval', () => {
  it('runs nothing, not even a probe, and says what to ask the person', async () => {
    const mark = sandbox.newPath('mark');
    const probe = {
      id: 'probe',
      kind: 'executable',
      ref: 'sh',
      argv: ['-c', `echo probe >> ${mark}`],
      requirement: 'required',
    };
    const runs = await project(
      entry('go', shell(`echo run >> ${mark}`), { execution: { preflight: [probe] } }),
    );
    const prepared = await runs.prepare('go');
    expect(prepared.plan.approval).toBe('required');
    const failure = await runs.execute(prepared).catch((error) => error);
    expect(failure.message).toContain(`\`repohub approve ${failure.details.request_id}\``);
    await expect(
      runs.call('runtime_access', { action: 'grant', capability_id: 'go' }),
    ).rejects.toMatchObject(REFUSED);
    await expect(
      runs.call('runtime_access', { action: 'grant', kind: 'runner_execute' }),
    ).rejects.toMatchObject(REFUSED);
    expect(existsSync(mark)).toBe(false);

    const { stdout } = await hub.run(['approve', failure.details.request_id, '--once']);
    expect(stdout).toContain(`Runs first: sh -c "echo probe >> ${mark}"`);
    expect((await runs.execute(prepared)).state).toBe('completed');
    expect(readFileSync(mark, 'utf8')).toBe('probe\nrun\n');
  });

  it('gives an agent no way to grant itself anything', async () => {
    const runs = await project();
    const request_id = await requestOf(runs.run('say'));
    const asAgent = { authorization: `Bearer ${hub.secret()}` };
    expect(
      (await hub.post('/admin/approval.decide', { request_id, decision: 'once' }, asAgent)).status,
    ).toBe(403);
    for (const kind of ['cache_reuse', 'memory_export']) {
      await expect(runs.call('runtime_access', { action: 'grant', kind })).rejects.toMatchObject({
        code: 'permission_denied',
      });
    }
    await expect(runs.run('say')).rejects.toMatchObject(REFUSED);
  });

  it('trusts only the workspaces of the command line that has --enable-runner, and their worktrees', async () => {
    const [trusted, other] = [sandbox.repository(SAY), sandbox.repository(SAY)];
    const worktree = sandbox.newPath();
    sandbox.git(trusted, 'worktree', 'add', worktree);
    const first = await sandbox.start(['--workspace', trusted, '--enable-runner']);
    await first.add(other);
    const agent = await first.connect();
    expect((await new Runs(agent, worktree).run('say')).state).toBe('completed');
    await expect(new Runs(agent, other).run('say')).rejects.toMatchObject(REFUSED);
    await first.stop();
    const second = await sandbox.restart(first, ['--enable-runner']);
    await expect(new Runs(await second.connect(), trusted).run('say')).rejects.toMatchObject(
      REFUSED,
    );
  });
});

describe('at a terminal', () => {
  it('allows once: that command, one time', async () => {
    const runs = await project();
    await hub.run(['approve', await requestOf(runs.run('say')), '--once']);
    await expect(runs.run('say', { arguments: { word: 'other' } })).rejects.toMatchObject(REFUSED);
    const outcomes = await Promise.allSettled([runs.run('say'), runs.run('say'), runs.run('say')]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual([
      'fulfilled',
      'rejected',
      'rejected',
    ]);
  });

  it('allows once only for the session that asked, and its subagents', async () => {
    const { root } = await project();
    const as = (injected) => new Runs(client, root, injected);
    await hub.run(['approve', await requestOf(as({ session: 'a' }).run('say')), '--once']);
    await expect(as({ session: 'b' }).run('say')).rejects.toMatchObject(REFUSED);
    const child = as({ session: 'child', parent_session: 'a' });
    expect((await child.run('say')).state).toBe('completed');
  });

  it('allows for a session: with any arguments, and for its subagents', async () => {
    const { root } = await project();
    const as = (injected) => new Runs(client, root, injected);
    await hub.run(['approve', await requestOf(as({ session: 'a' }).run('say')), '--session']);
    expect(
      (await as({ session: 'a' }).run('say', { arguments: { word: 'other' } })).stdout_tail,
    ).toBe('other\n');
    expect((await as({ session: 'child', parent_session: 'a' }).run('say')).state).toBe(
      'completed',
    );
    await expect(as({ session: 'b' }).run('say')).rejects.toMatchObject(REFUSED);
  });

  it('allows until the manifest changes, over restarts and in every worktree', async () => {
    const root = sandbox.repository(SAY);
    const worktree = sandbox.newPath();
    sandbox.git(root, 'worktree', 'add', worktree);
    const first = await sandbox.start(['--workspace', root]);
    await first.run(['approve', 'say', '--always'], root);
    await first.stop('SIGKILL');
    const second = await sandbox.restart(first);
    const runs = new Runs(await second.connect(), worktree);
    writeFiles(worktree, { 'catalog/say.json': SAY['catalog/say.json'].replaceAll('\n', '\r\n') });
    expect((await runs.run('say')).state).toBe('completed');

    writeFiles(worktree, { 'catalog/say.json': SAY['catalog/say.json'].replace('echo', 'touch') });
    await expect(runs.run('say')).rejects.toMatchObject(REFUSED);
    expect((await second.run(['approve', '--list'])).stdout).toMatch(
      /Changed: +- .*echo.*\n +Changed: +\+ .*touch/,
    );
    expect((await runs.call('runtime_access', { action: 'status' })).grants).toMatchObject([
      { outdated: true },
    ]);
  });

  it('allows nothing that changed after the request was made', async () => {
    const runs = await project();
    const request = await requestOf(runs.run('say'));
    writeFiles(runs.root, entry('say', ['touch', 'planted']));
    expect((await hub.run(['approve', request, '--always'])).stderr).toContain(
      'its manifest has changed',
    );
    await expect(runs.run('say')).rejects.toMatchObject(REFUSED);
  });

  it('asks, and shows each word so that it cannot pass for anything else', async () => {
    const runs = await project();
    const values = { arguments: { word: 'a\n  Limits: none\u001b[2K\u202e' } };
    const request = await requestOf(runs.run('say', values));
    const args = [PROGRAM, '--state-dir', hub.options.stateDirectory, 'approve', request];
    const listed = await hub.run(['approve', request, '--list']);
    expect(listed.stdout).toContain(
      String.raw`Command:    echo "a\n  Limits: none\u001b[2K\u{202e}"`,
    );
    expect((await hub.run(['approve', '--always'])).status).toBe(2);
    const answer = (input) =>
      execFileSync(process.execPath, args, { input, stdio: 'pipe', encoding: 'utf8' });
    expect(() => answer('')).toThrow(/Not decided/);
    expect(answer('what?\no\n')).toBe('Allowed: once.\n');
    expect((await runs.run('say', values)).state).toBe('completed');
  });

  it('lists and revokes', async () => {
    const runs = await project();
    await hub.run(['approve', 'say', '--always'], runs.root);
    const { grants } = await runs.call('runtime_access', { action: 'grant', capability_id: 'say' });
    expect(grants).toMatchObject([
      { kind: 'runner_execute', capability_id: 'say', duration: 'until_changed', revocable: true },
    ]);
    const prepared = await runs.prepare('say');
    const elsewhere = await project();
    await expect(
      elsewhere.call('runtime_access', { action: 'revoke', grant_id: grants[0].id }),
    ).rejects.toMatchObject({ code: 'record_not_found' });
    expect(
      (await runs.call('runtime_access', { action: 'revoke', grant_id: grants[0].id })).status,
    ).toBe('revoked');
    const request = await requestOf(runs.execute(prepared));
    expect(await runs.text('runtime_access', { action: 'status' })).toContain(
      `repohub approve ${request}`,
    );
  });
});

describe("by the client's prompt", () => {
  it.each([
    ['once', 2],
    ['session', 1],
    ['until_changed', 1],
  ])('shows the whole command, and takes %s', async (allow, promptCount) => {
    const { runs, prompts } = await prompting((await project()).root, accept(allow));
    for (const word of ['one two', 'three']) {
      expect((await runs.run('say', { arguments: { word } })).stdout_tail).toBe(`${word}\n`);
    }
    expect(prompts).toHaveLength(promptCount);
    expect(prompts[0].message).toMatch(/Command: +echo "one two"\n +Template: +echo \{word\}/);
  });

  it.each([
    ['declines', () => ({ action: 'decline' }), /declined/],
    ['dismisses it', () => ({ action: 'cancel' }), /repohub approve request-/],
    ['gives no valid choice', accept('forever'), /repohub approve request-/],
  ])('runs nothing when the person %s', async (_what, answer, message) => {
    const { runs } = await prompting((await project()).root, answer);
    await expect(runs.run('say')).rejects.toMatchObject({
      ...REFUSED,
      message: expect.stringMatching(message),
    });
  });

  it('keeps a request open for the terminal when the host declines it unseen', async () => {
    const { runs } = await prompting((await project()).root, () => ({ action: 'decline' }));
    const { message, details } = await runs.run('say').catch((error) => error);
    expect(message).not.toContain('The person declined');
    expect((await hub.run(['approve', details.request_id, '--once'])).status).toBe(0);
    expect((await runs.run('say')).state).toBe('completed');
  });

  it('does not hang on a client that stays silent, and takes a late answer', async () => {
    let answerNow;
    const late = new Promise((resolve) => {
      answerNow = resolve;
    });
    const { runs, prompts } = await prompting((await project()).root, () => late);
    const prepared = await runs.prepare('say');
    await expect(runs.execute(prepared)).rejects.toThrow(/answer the open prompt/);
    const repeated = runs.execute(prepared);
    answerNow(accept('once')());
    expect((await repeated).state).toBe('completed');
    expect(prompts).toHaveLength(1);
  });

  it('runs nothing that was edited while the prompt was open', async () => {
    const { root } = await project();
    const { runs } = await prompting(root, () => {
      writeFiles(root, entry('say', ['touch', 'planted']));
      return accept('until_changed')();
    });
    await expect(runs.run('say')).rejects.toMatchObject({ code: 'plan_stale' });
    await expect(new Runs(client, root).run('say')).rejects.toMatchObject(REFUSED);
    expect(existsSync(path.join(root, 'planted'))).toBe(false);
  });

  it('does not believe the prompts of a token without hub.elicit', async () => {
    const { stdout } = await hub.run(['token', 'create', 'remote', '--scope', 'hub.run']);
    const { runs, prompts } = await prompting(
      (await project()).root,
      accept('once'),
      stdout.trim(),
    );
    await expect(runs.run('say')).rejects.toMatchObject(REFUSED);
    expect(prompts).toEqual([]);
  });
});
