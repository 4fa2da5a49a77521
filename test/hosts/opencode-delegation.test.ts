import { describe, expect, it } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { opencode1, opencode2 } from './support/hosts.ts';
import { call, overflowing, together } from './support/scripted-model.ts';

const sandbox = new Sandbox();
const PLAN = {
  objective: 'Harden uploads',
  tasks: [
    { title: 'Back off' },
    { title: 'Cap the tries', description: 'Stop after the fifth' },
    { title: 'Log each try' },
  ],
};
const GREP = call('grep', { pattern: 'retryUpload' });
const readTask = (taskID: string) => call('repohub_workplan_read', { view: 'task', taskID });

describe.each([opencode1, opencode2])('$title', (host) => {
  it('binds parallel and nested subagents, which read their task first and cannot change the plan', async () => {
    const desk = await Desk.open(sandbox, host);
    const nested = desk.model.script('Nested work', [GREP, readTask('T-003'), GREP]);
    const lead = desk.model.script('Lead work', [
      readTask('T-001'),
      host.delegate('[T-003] Log', nested.cue),
    ]);
    const worker = desk.model.script('Cap work', [
      GREP,
      readTask('T-001'),
      readTask('T-002'),
      GREP,
      desk.call('workplan_complete', { taskID: 'T-002', expectedRevision: 1, parent_session: '' }),
      desk.call('workplan_create', PLAN),
      desk.call('workplan_list'),
    ]);
    await desk.turn([
      desk.call('workplan_create', PLAN),
      together(
        host.delegate('[T-002] Cap', worker.cue),
        host.delegate('[T-001] Lead', lead.cue, 'lead'),
      ),
    ]);

    expect(worker.at(0).prompt).toMatch(/plan="plan_\w+" task="T-002" revision="1"[\s\S]*Cap work/);
    expect(worker.resultOf(0)).toMatch(/TASK_INITIAL_READ_REQUIRED.*T-002/);
    expect(worker.resultOf(1)).toContain('TASK_INITIAL_READ_REQUIRED');
    expect(worker.resultOf(2)).toMatch(/Harden uploads[\s\S]*Stop after the fifth/);
    expect(worker.resultOf(3)).toContain('function retryUpload');
    expect(worker.resultOf(4)).toContain('SUBAGENT_MUTATION_FORBIDDEN');
    expect(worker.resultOf(5)).toContain('SUBAGENT_CREATE_FORBIDDEN');
    expect(worker.resultOf(6)).toContain('SUBAGENT_RESUME_FORBIDDEN');
    expect(nested.resultOf(0)).toMatch(/TASK_INITIAL_READ_REQUIRED.*T-003/);
    expect(nested.resultOf(1)).toContain('Log each try');
    expect(nested.resultOf(2)).toContain('function retryUpload');
  });

  it('refuses a bad marker, warns of none, and shows its task to an agent that cannot read it', async () => {
    const desk = await Desk.open(sandbox, host);
    const unbound = desk.model.script('Free work', [GREP]);
    const reader = desk.model.script('Reading work', [GREP]);
    const turn = await desk.turn([
      desk.call('workplan_create', PLAN),
      host.delegate('[T-2] Cap', 'Never started'),
      host.delegate('[T-009] Cap', 'Never started'),
      host.delegate('Look around', unbound.cue),
      host.delegate('[T-002] Read', reader.cue, 'reader'),
    ]);
    expect(turn.resultOf(1)).toContain('TASK_BINDING_INVALID');
    expect(turn.resultOf(2)).toMatch(/TASK_BINDING_INVALID.*T-009/);
    expect(unbound.at(0).prompt).toContain('bound to no task');
    expect(unbound.resultOf(0)).toContain('function retryUpload');
    expect(reader.at(0).system).toContain('Stop after the fifth');
    expect(reader.resultOf(0)).toContain('function retryUpload');
  });

  it('recovers bindings after a restart, even past a compaction, and notices a replaced plan', async () => {
    const desk = await Desk.open(sandbox, host);
    const idle = desk.model.script('Idle work', [{ text: 'Later.' }]);
    const busy = desk.model.script('Busy work', [
      readTask('T-003'),
      overflowing(GREP),
      { text: 'Later.' },
    ]);
    const root = await desk.turn([
      desk.call('workplan_create', PLAN),
      host.delegate('[T-002] Idle', idle.cue),
      host.delegate('[T-003] Busy', busy.cue),
    ]);
    expect(desk.model.compactions).toHaveLength(1);

    const idleAgain = await desk.turn([GREP], { session: idle.at(0).session });
    expect(idleAgain.resultOf(0)).toMatch(/TASK_INITIAL_READ_REQUIRED.*T-002/);
    const busyAgain = await desk.turn([GREP], { session: busy.at(0).session });
    expect(busyAgain.at(0).system).toContain('bound to task T-003');
    expect(busyAgain.resultOf(0)).toContain('function retryUpload');

    await desk.turn(
      [desk.call('workplan_create', { ...PLAN, replace: true, reason: 'Rethought' })],
      { session: root.at(0).session },
    );
    const orphan = await desk.turn([readTask('T-002')], { session: idle.at(0).session });
    expect(orphan.resultOf(0)).toContain('TASK_BINDING_PLAN_MISMATCH');
  });
});

it("holds a bound subagent to its first read in OpenCode 2's code mode", async () => {
  const desk = await Desk.open(sandbox, opencode2);
  desk.editOpenCodeConfig(
    /"repohub": \{[^}]*/,
    `"servers": {"repohub": {"type": "remote", "url": "${desk.hub.url}", "codemode": true}`,
  );
  const script = (tool: string, input: object) =>
    call('execute', { code: `return await tools.repohub.${tool}(${JSON.stringify(input)})` });
  const worker = desk.model.script('Cap work', [
    GREP,
    script('workplan_read', { view: 'task', taskID: 'T-002' }),
    GREP,
  ]);
  await desk.turn([script('workplan_create', PLAN), opencode2.delegate('[T-002] Cap', worker.cue)]);
  expect(worker.resultOf(0)).toContain('First call tools.repohub.workplan_read');
  expect(worker.resultOf(2)).toContain('function retryUpload');
});
