import { expect, it } from 'vitest';
import { entry } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { claude } from './support/hosts.ts';

const sandbox = new Sandbox();
const PLAN = { objective: 'Harden uploads', tasks: [{ title: 'Back off' }] };

it('shows its model only the structured result if there is one, and a file in place of a 64 KB page', async () => {
  const desk = await Desk.open(sandbox, claude);
  desk.useBareUrl();
  writeFiles(desk.project, { 'wide.txt': `${'wide '.repeat(100)}\n`.repeat(200) });
  const turn = await desk.turn([
    desk.call('workspace_search', { pattern: 'retryUpload', root: 'src' }),
    desk.call('data_query', { path: 'wide.txt', item_limit: 200, byte_limit: 65_536 }),
    desk.call('data_query', { path: 'wide.txt', item_limit: 200, byte_limit: 32_768 }),
  ]);
  expect(turn.resultOf(0)).toMatch(/^\{.*"path":"src\/upload.ts"/);
  expect(turn.resultOf(0)).not.toContain('upload.ts:1:');
  expect(turn.resultOf(1)).toMatch(/saved to/);
  expect(turn.resultOf(2)).toContain('"next_cursor"');
});

it("lets a subagent read its root's plan, and not change it", async () => {
  const desk = await Desk.open(sandbox, claude);
  const child = desk.model.script('Child work', [
    desk.call('workplan_read'),
    desk.call('workplan_complete', { taskID: 'T-001', expectedRevision: 1 }),
  ]);
  await desk.turn([
    desk.call('workplan_create', PLAN),
    claude.delegate('Help', child.cue),
    async () => {
      await expect.poll(() => child.shown.length).toBe(3);
      return { text: 'Done.' };
    },
  ]);
  expect(child.resultOf(0)).toContain('Harden uploads');
  expect(child.resultOf(1)).toContain('SUBAGENT_MUTATION_FORBIDDEN');
});

it('leaves a request for the terminal when it has no one to show the prompt to', async () => {
  const desk = await Desk.open(sandbox, claude);
  const untrusted = await desk.hub.add(sandbox.repository(entry('unit', ['echo', 'it ran'])));
  const approve = async ({ result }) => {
    const [id] = /request-\w+/.exec(result);
    expect((await desk.hub.run(['approve', id, '--once'])).status).toBe(0);
    return desk.runCheck()[0];
  };
  const turn = await desk.turn([...desk.runCheck(), approve, desk.runCheck()[1]], {
    cwd: untrusted,
  });
  expect(turn.resultOf(1)).toContain('approval_required');
  expect(turn.resultOf(3)).toContain('it ran');
});

it('adds nothing in a folder that is not registered', async () => {
  const desk = await Desk.open(sandbox, claude);
  const turn = await desk.turn([desk.call('find', { symbol: 'retryUpload' })], {
    cwd: sandbox.repository(),
  });
  expect(turn.at(0).system).not.toContain('repohub briefing');
  expect(turn.resultOf(0)).toContain('project_not_registered');
});
