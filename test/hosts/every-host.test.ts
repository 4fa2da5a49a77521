import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { entry } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { Desk, UPLOAD } from './support/desk.ts';
import { claude, codex, opencode1, opencode2, opencode118 } from './support/hosts.ts';
import { overflowing } from './support/scripted-model.ts';

const sandbox = new Sandbox();
const PLAN = {
  objective: 'Make uploads survive a flaky gateway',
  tasks: [
    { title: 'Back off between tries', checks: ['unit'] },
    { title: 'Write the release note' },
  ],
};

describe.each([claude, codex, opencode118, opencode1, opencode2])('$title', (host) => {
  it('gets the daily tools and terse text, for the project that it was started in, whatever folder the model claims', async () => {
    const desk = await Desk.open(sandbox, host);
    const turn = await desk.turn(
      [
        desk.call('search', { query: 'retry a failed upload' }),
        desk.call('workspace_search', { pattern: 'retryUpload', cwd: '/nowhere' }),
        desk.call('workspace_search', { pattern: 'retryUpload', project: 'other' }),
        desk.call('workspace_search', {
          pattern: 'WAITS',
          path: `${desk.project}/src`,
          '-i': true,
          '-A': 1,
          head_limit: 900,
        }),
        desk.call('data_query', { path: 'docs/notes.md', cwd: '/nowhere' }),
      ],
      { cwd: path.join(desk.project, 'docs') },
    );
    expect(turn.at(0).system).toContain(desk.project);
    for (const skill of ['repohub', 'repo-memory']) {
      expect(turn.at(0).system).toMatch(new RegExp(`- ${skill}:|<name>${skill}</name>`));
    }
    expect(turn.resultOf(0)).toContain('src/upload.ts#retryUpload');
    expect(turn.resultOf(1)).toContain('src/upload.ts');
    expect(turn.resultOf(1)).not.toContain('other.ts');
    expect(turn.resultOf(2)).toContain('other.ts');
    expect(turn.resultOf(3)).toMatch(/2:.*Waits longer.*3-.*return job.*lowered to its cap, 500/s);
    expect(turn.resultOf(4)).toContain('# Notes');
    for (const step of [0, 1, 4]) expect(turn.resultOf(step)).not.toContain('"path"');
    expect(turn.at(0).tools).not.toContain(`${host.prefix}data_query`);
    expect(turn.at(0).schemas).toContain('default 50; max 500');
    expect(turn.at(0).all + turn.at(0).schemas).toContain('- call_tool: ');
  });

  it('carries a plan through compaction, a restart and into a new session, where a check proves its task', async () => {
    const desk = await Desk.open(sandbox, host);
    const first = await desk.turn([
      desk.call('workplan_create', { ...PLAN, session: 'made-up', parent_session: 'made-up-root' }),
      overflowing(desk.call('status')),
      desk.call('workplan_read'),
    ]);
    const planID = /plan_\w+/.exec(first.resultOf(0))?.[0] ?? first.resultOf(0);
    expect(desk.model.compactions).toHaveLength(1);
    expect(first.at(2).system).toContain(`${planID} revision 1`);
    expect(first.at(2).system).toContain('Current T-001 Back off between tries');
    expect(first.resultOf(2)).toContain(PLAN.objective);

    const resumed = await desk.turn(
      [desk.call('workplan_add', { expectedRevision: 1, tasks: [{ title: 'Tidy' }] })],
      {
        session: first.at(0).session,
      },
    );
    expect(resumed.resultOf(0)).toContain('T-003');

    const second = await desk.turn([
      desk.call('workplan_resume', { planID, expectedRevision: 2, reason: 'A new session' }),
      desk.call('workplan_complete', { taskID: 'T-001', expectedRevision: 3 }),
      ...desk.runCheck(),
      desk.call('workplan_complete', { taskID: 'T-001', expectedRevision: 3 }),
      () => {
        writeFiles(desk.project, { 'src/upload.ts': `${UPLOAD}// edited\n` });
        return desk.call('workplan_read', { taskID: 'T-001' });
      },
    ]);
    expect(second.at(0).system).toMatch(
      new RegExp(`To go on with "${PLAN.objective}".*workplan_resume.*${planID}`),
    );
    expect(second.resultOf(1)).toContain('VERIFICATION_REQUIRED');
    expect(second.resultOf(4)).toMatch(/completed, proven/);
    expect(second.resultOf(5)).toMatch(/completed, stale/);
  });

  it('runs two claimants at once in worktrees, and lets a subagent claim too', async () => {
    const desk = await Desk.open(sandbox, host);
    const tasks = ['Back off', 'Cap the tries', 'Log each try'].map((title) => ({
      title,
      checks: ['unit'],
    }));
    const child = desk.model.script('Child work', [
      desk.call('workplan_claim', { taskID: 'T-003' }),
      desk.call('workplan_complete', { taskID: 'T-003', run: true }),
    ]);
    await desk.turn([
      desk.call('workplan_create', { objective: PLAN.objective, shared: true, tasks }),
      host.delegate('[T-003] Log', child.cue),
      async () => {
        await expect.poll(() => child.shown.length).toBe(3);
        return { text: 'Done.' };
      },
    ]);
    expect(child.resultOf(1)).toMatch(/T-003 \[completed, proven/);

    const held = [];
    const claimant = (name) => {
      const cwd = sandbox.newPath(name);
      sandbox.git(desk.project, 'worktree', 'add', '-b', name, cwd);
      let taskID;
      const steps = [
        desk.call('workplan_claim'),
        async ({ result }) => {
          taskID = /(T-\d+) \[in_progress/.exec(result)?.[1];
          writeFiles(cwd, { 'src/upload.ts': UPLOAD.replace('* 3', `* 3 + ${held.push(taskID)}`) });
          await expect.poll(() => held.length).toBe(2);
          return desk.call('briefing');
        },
        async () => {
          held.push('briefed');
          await expect.poll(() => held.length).toBe(4);
          return desk.call('workplan_complete', { taskID, run: true });
        },
      ];
      return desk.turn(steps, { prompt: `Work as ${name}`, cwd });
    };
    const turns = await Promise.all(['ann', 'bob'].map(claimant));
    expect(held.slice(0, 2).sort()).toEqual(['T-001', 'T-002']);
    for (const turn of turns) {
      expect(turn.at(0).system).toContain('To work on the shared plan');
      expect(turn.resultOf(1)).toContain('has also changed retryUpload in src/upload.ts');
      expect(turn.resultOf(2)).toMatch(/\[completed, proven/);
    }
  });

  it('goes on with its plan after the hub restarts in the middle of a session, set up by an earlier release', async () => {
    const desk = await Desk.open(sandbox, host);
    desk.useBareUrl();
    const turn = await desk.turn([
      desk.call('workplan_create', PLAN),
      async () => {
        await desk.hub.stop('SIGKILL');
        await desk.startHub();
        return desk.call('workplan_update', {
          taskID: 'T-002',
          expectedRevision: 1,
          notes: 'Kept',
          cwd: '/nowhere',
        });
      },
      desk.call('workplan_read', { taskID: 'T-002' }),
    ]);
    expect(turn.at(0).all + turn.at(0).schemas).toContain('- data_query: ');
    expect(turn.resultOf(1)).toMatch(/revision"?[ :]2/);
    expect(turn.resultOf(2)).toContain('Kept');
  });

  it('hears of a refusal and its reason, of a run and of a read, until the person relents', async () => {
    const desk = await Desk.open(sandbox, host);
    const cwd = await desk.hub.add(sandbox.repository(entry('unit', ['echo', 'it ran'])));
    const file = path.join(sandbox.folder({ 'app.log': 'one\n' }), 'app.log');
    const [prepare, execute] = desk.runCheck();
    const askToRead = desk.call('runtime_access', { action: 'grant', path: file });
    const deciding =
      (next, ...words: string[]) =>
      async () => {
        expect((await desk.hub.run(['approve', ...words], cwd)).status).toBe(0);
        return next;
      };
    const turn = await desk.turn(
      [
        prepare,
        execute,
        deciding(prepare, 'unit', '--deny', '--reason', 'Staging is frozen'),
        execute,
        askToRead,
        deciding(askToRead, file, '--deny', '--reason', 'It holds addresses'),
        async () => {
          expect((await desk.hub.run(['approve', '--list'])).stdout).toBe('No request waits.\n');
          return deciding(prepare, 'unit', '--once')();
        },
        execute,
      ],
      { cwd },
    );
    expect(turn.resultOf(1)).toContain('repohub approve request-');
    expect(turn.resultOf(2)).toContain('Staging is frozen');
    expect(turn.resultOf(3)).toMatch(/refused to let you run unit.*Staging is frozen/);
    expect(turn.resultOf(5)).toMatch(/refused to let you read.*It holds addresses/);
    expect(turn.resultOf(7)).toContain('it ran');
  });

  it('works as without the hub while that is down', async () => {
    const desk = await Desk.open(sandbox, host);
    await desk.hub.stop();
    const isCodex = host === codex;
    const search = {
      claude: { tool: 'Bash', input: { command: 'grep -r retryUpload src' } },
      codex: { tool: 'exec_command', input: { cmd: 'true' } },
      opencode: { tool: 'grep', input: { pattern: 'retryUpload' } },
    }[host.name];
    const turn = await desk.turn([{ calls: [search] }], {
      env: { REPOHUB_PLUGIN_GUARDS: 'block' },
    });
    expect(turn.at(0).tools).not.toContain(`${host.prefix}workspace_search`);
    expect(turn.at(0).system).not.toContain('"api"');
    expect(turn.resultOf(0)).not.toContain('repohub:');
    if (!isCodex) expect(turn.resultOf(0)).toContain('function retryUpload');
    expect(desk.output).toContain('Done.');
  });

  it("is set up for one project with no token in that project's files, and removed again", async () => {
    const desk = await Desk.open(sandbox, host, ['--project']);
    if (host === codex) {
      const config = path.join(desk.home, '.codex/config.toml');
      writeFileSync(
        config,
        `${readFileSync(config)}\n[projects."${desk.project}"]\ntrust_level = "trusted"\n`,
      );
    }
    if (host === claude) {
      const connect = () => desk.hub.run(['connect', 'claude', '--project'], desk.project);
      expect((await connect()).stdout).toMatch(/Left to do: .* trust it/);
      const projects = { [desk.project]: { hasTrustDialogAccepted: true } };
      writeFiles(desk.home, { '.claude.json': JSON.stringify({ projects }) });
      expect((await connect()).stdout).not.toContain('Left to do');
    }
    const turn = await desk.turn([desk.call('find', { symbol: 'retryUpload' })]);
    expect(turn.at(0).system).toContain('repo-memory');
    expect(turn.at(0).system).toMatch(/# repohub|repohub briefing/);
    expect(turn.resultOf(0)).toContain('src/upload.ts#retryUpload');
    sandbox.git(desk.project, 'add', '--all');
    expect(sandbox.git(desk.project, 'diff', '--cached')).not.toMatch(/rh_[\w-]{40}/);
    sandbox.git(desk.project, 'reset');

    await desk.hub.run(['connect', host.name, '--project', '--remove'], desk.project);
    const after = await desk.turn([{ text: 'Nothing.' }]);
    expect(after.at(0).tools.join()).not.toContain('workplan');
    expect(after.at(0).system).not.toMatch(/# repohub|repohub briefing|repo-memory/);
  });
});
