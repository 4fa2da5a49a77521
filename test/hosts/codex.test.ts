import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { codex } from './support/hosts.ts';
import { call } from './support/scripted-model.ts';
import { Terminal } from './support/terminal.ts';

const sandbox = new Sandbox();
const PLAN = { objective: 'Harden uploads', tasks: [{ title: 'Back off' }] };

it('runs the hooks once the person has trusted them, also after connect is repeated', async () => {
  const desk = await Desk.open(sandbox, codex);
  const plainTurn = (prompt: string) =>
    desk.turn([{ text: 'Done.' }], { prompt, args: ['exec', prompt] });
  expect((await plainTurn('Before')).at(0).system).not.toContain('repohub briefing');

  const terminal = new Terminal(desk, []);
  await terminal.shows('Trust this folder?');
  terminal.press('Enter');
  await terminal.shows('2 hooks are new or changed');
  terminal.press('Down', 'Enter');
  await terminal.shows('Ask Codex');
  terminal.close();
  expect((await desk.hub.run(['connect', 'codex'], desk.project)).stdout).not.toMatch(
    /changed|created|Left to do/,
  );
  expect((await plainTurn('After')).at(0).system).toContain('repohub briefing');
});

it('reads without a prompt where writes need one', async () => {
  const desk = await Desk.open(sandbox, codex);
  const config = path.join(desk.home, '.codex/config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('"approve"', '"auto"'));
  const turn = await desk.turn([
    call('find', { symbol: 'retryUpload' }),
    call('workplan_create', PLAN),
  ]);
  expect(turn.resultOf(0)).toContain('src/upload.ts#retryUpload');
  expect(turn.resultOf(1)).toMatch(/approval|cancelled/);
});

it("lets a subagent read its root's plan, and not change it", async () => {
  const desk = await Desk.open(sandbox, codex);
  const child = desk.model.script('Child work', [
    call('workplan_read'),
    call('workplan_complete', { taskID: 'T-001', expectedRevision: 1 }),
  ]);
  await desk.turn([
    call('workplan_create', PLAN),
    codex.delegate('Help', child.cue),
    async () => {
      await expect.poll(() => child.shown.length).toBe(3);
      return { text: 'Done.' };
    },
  ]);
  expect(child.resultOf(0)).toContain('Harden uploads');
  expect(child.resultOf(1)).toContain('SUBAGENT_MUTATION_FORBIDDEN');
});

it('adds nothing in a folder that is not registered', async () => {
  const desk = await Desk.open(sandbox, codex);
  const turn = await desk.turn([call('find', { symbol: 'retryUpload' })], {
    cwd: sandbox.repository(),
  });
  expect(turn.at(0).system).not.toContain('repohub briefing');
  expect(turn.resultOf(0)).toContain('project_not_registered');
});
