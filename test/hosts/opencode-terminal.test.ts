import { describe, expect, it } from 'vitest';
import { numberedTasks } from '../support/plans.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { Desk, UPLOAD } from './support/desk.ts';
import { opencode1, opencode2, opencode118 } from './support/hosts.ts';
import { Terminal } from './support/terminal.ts';

const sandbox = new Sandbox();
const TASKS = [
  { title: 'Back off between tries', checks: ['unit'] },
  { title: 'Describe the limit' },
  { title: 'Cap the number of tries', checks: ['unit'] },
  { title: 'Ask for a higher quota' },
  { title: 'Write the release note', dependsOn: ['T-003'] },
];

describe.each([opencode118, opencode1, opencode2])('$title', (host) => {
  it('shows the plan live in the sidebar and in an overlay, which calls no model', async () => {
    const desk = await Desk.open(sandbox, host);
    desk.model.script('Harden the uploads', [
      desk.call('workplan_create', {
        objective: 'Make uploads survive a flaky gateway',
        tasks: TASKS,
      }),
      ...desk.runCheck(),
      desk.call('workplan_complete', { taskID: 'T-001', expectedRevision: 1 }),
      desk.call('workplan_complete', { taskID: 'T-002', expectedRevision: 2 }),
      desk.call('workplan_update', {
        taskID: 'T-004',
        expectedRevision: 3,
        status: 'blocked',
        reason: 'The vendor has not answered',
      }),
      desk.call('workplan_update', { taskID: 'T-003', expectedRevision: 4, status: 'in_progress' }),
      { text: 'Two tasks are done.' },
    ]);
    const terminal = new Terminal(desk, [...host.terminal, '--prompt', 'Harden the uploads']);
    await terminal.shows('Two tasks are done.');
    await terminal.shows(
      /████░{8} 2\/5 40%[\s\S]*▶ T-003 Cap[\s\S]*1 blocked[\s\S]*1 proven[\s\S]*1 claimed/,
    );
    expect(terminal.screen().match(/Workplan/g)).toHaveLength(1);
    const { requests } = desk.model;

    writeFiles(desk.project, { 'src/upload.ts': `${UPLOAD}// edited\n` });
    await terminal.shows('! 1 stale');
    for (const command of ['/current-tasks', '/tasks', '/workplan']) {
      await terminal.enter(command);
      await terminal.shows(
        /flaky gateway[\s\S]*revision 5[\s\S]*vendor has not answered[\s\S]*T-001 Back off between tries \(stale\)/,
      );
      terminal.press(command === '/tasks' ? 'C-c' : 'Escape');
      await terminal.drops('esc close');
    }
    terminal.click('1 blocked');
    await terminal.shows('The vendor has not answered');
    await desk.hub.stop();
    await terminal.shows('is not running');
    expect(desk.model.requests).toBe(requests);
  });
});

describe.each([opencode1, opencode2])('$title', (host) => {
  it("scrolls a long plan, in a project's own set-up", async () => {
    const desk = await Desk.open(sandbox, host, ['--project']);
    desk.model.script('Plan much', [
      desk.call('workplan_create', { objective: 'Much', tasks: numberedTasks(300) }),
    ]);
    const terminal = new Terminal(desk, [...host.terminal, '--prompt', 'Plan much']);
    await terminal.shows('0/300');
    await terminal.enter('/tasks');
    await terminal.shows('○ T-002');
    expect(terminal.screen()).not.toContain('○ T-300');
    terminal.press('End');
    await terminal.shows('○ T-300');
    terminal.press('PageUp');
    await terminal.drops('○ T-300');
    await terminal.shows('○ T-275');
  });

  it('adds a repository, reports on it and searches it by slash commands', async () => {
    const desk = await Desk.open(sandbox, host);
    const folder = sandbox.repository({ 'src/upload.ts': UPLOAD });
    desk.model.script('Hello', [{ text: 'Ready.' }]);
    const terminal = new Terminal(desk, [...host.terminal, '--prompt', 'Hello'], folder);
    await terminal.shows('Ready.');
    const run = async (command: string, wanted: string): Promise<void> => {
      await terminal.enter(`${command} `);
      await terminal.shows(wanted);
    };
    await run('/repohub-index', 'Search works at once');
    expect((await desk.hub.run(['project', 'list'])).stdout).toContain(folder);
    await run('/repohub-status', 'MCP connection: connected');

    const search = desk.model.script('Find this in the code', [{ text: 'Found it.' }]);
    await run('/repohub retry a failed upload', 'Found it.');
    expect(search.at(0).prompt).toContain('src/upload.ts#retryUpload');
  });
});
