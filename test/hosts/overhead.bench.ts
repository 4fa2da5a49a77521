/** What the hooks add to a model step with one tool call, inside the real hosts. It prints, and asserts no time. */
import { readFileSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { waitUntilRanked } from '../support/hub-process.ts';
import { numberedTasks } from '../support/plans.ts';
import { entry } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { codex, opencode1, opencode2 } from './support/hosts.ts';
import type { Step } from './support/scripted-model.ts';

const STEPS = 100;
const sandbox = new Sandbox();

function summary(times: number[]): string {
  const sorted = times.toSorted((left, right) => left - right);
  const at = (share: number): string => (sorted[Math.floor(sorted.length * share)] ?? 0).toFixed(1);
  return `median ${at(0.5)} ms, p95 ${at(0.95)} ms`;
}

/** A plan of 20 tasks with one proven, so that each step judges evidence, and then the timed steps. */
async function stepTimes(desk: Desk): Promise<number[]> {
  const moments: number[] = [];
  const timed: Step = () => {
    moments.push(performance.now());
    return desk.call('path_explain', { path: moments.length % 2 ? 'src' : 'docs', project: 'api' });
  };
  const turn = await desk.turn([
    desk.call('workplan_create', {
      objective: 'Measure',
      tasks: numberedTasks(20, { checks: ['unit'] }),
    }),
    ...desk.runCheck(),
    desk.call('workplan_complete', { taskID: 'T-001', expectedRevision: 1 }),
    ...Array(STEPS + 1).fill(timed),
  ]);
  expect(turn.resultOf(3)).toContain('proven');
  const unjudged = turn.shown.filter(({ system }) => system.includes('was not judged')).length;
  if (unjudged > 0) console.log(`Evidence was left unjudged in ${unjudged} steps.`);
  return moments.slice(1).map((moment, at) => moment - (moments[at] as number));
}

const CASES = [opencode1, opencode2].flatMap((host) => [
  { host, files: 0, inputs: ['src/**'] },
  { host, files: 8000, inputs: ['src/**'] },
  { host, files: 8000, inputs: undefined },
]);

it.each(CASES)(
  '$host.title, $files more files, inputs $inputs',
  async ({ host, files, inputs }) => {
    const desk = await Desk.open(sandbox, host);
    const filler = Array.from({ length: files }, (_, at) => [
      `data/${at % 80}/${at}.txt`,
      `${at}\n`,
    ]);
    writeFiles(desk.project, {
      ...Object.fromEntries(filler),
      ...entry('unit', ['true'], { inputs }),
    });
    sandbox.commit(desk.project);
    await waitUntilRanked(await desk.hub.connect(), 'api');

    const plugin = path.join(
      path.dirname(realpathSync(process.env.INSTALLED_PROGRAM ?? '')),
      'repohub-opencode',
    );
    const wrapper = sandbox.folder({
      'package.json':
        '{"name":"timed","type":"module","exports":{".":"./index.js","./server":"./index.js"}}',
      'index.js': readFileSync(new URL('./support/timed-plugin.mjs', import.meta.url)),
    });
    desk.editOpenCodeConfig(plugin, wrapper);
    const log = sandbox.newPath('log');
    Object.assign(desk.env, { TIMED_PLUGIN: path.join(plugin, 'server.js'), TIMED_LOG: log });

    const steps = await stepTimes(desk);
    const inHooks = readFileSync(log, 'utf8')
      .split(/(?<=execute\.after .*\n)/)
      .slice(-STEPS - 1, -1)
      .map((step) =>
        step
          .trim()
          .split('\n')
          .reduce((sum, line) => sum + Number(line.split(' ')[1]), 0),
      );
    console.log(`In hooks: ${summary(inHooks)}. The whole step: ${summary(steps)}.`);
  },
);

it('Codex', async () => {
  const desk = await Desk.open(sandbox, codex);
  console.log(`The whole step with hooks: ${summary(await stepTimes(desk))}.`);
  rmSync(path.join(desk.home, '.codex/hooks.json'));
  console.log(`Without them: ${summary(await stepTimes(desk))}.`);
});
