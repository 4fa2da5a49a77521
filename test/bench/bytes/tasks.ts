/** Carries each task out twice, with the hub and without, and checks that both end alike. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { HubProcess, PROGRAM, waitUntilRanked } from '../../support/hub-process.ts';
import { commitAll, copyWithoutHistory } from '../corpus.ts';
import { printTable } from '../measure.ts';
import { Agent } from './agent.ts';
import { TASKS, type Task } from './task-scripts.ts';

const AS_CONNECTED = '?tool_surface=core.v1&result_content=text';

function run(root: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
}

/** Also gives the bytes of the tool list and the instructions. */
async function doWithHub(task: Task, root: string, state: string): Promise<[Agent, number]> {
  const args = ['--workspace', root, '--enable-runner'];
  const hub = await HubProcess.start({ stateDirectory: state, args });
  try {
    await waitUntilRanked(await hub.connect(), root);
    const client = await hub.connect(undefined, undefined, AS_CONNECTED);
    const agent = new Agent(root, client);
    await task.withHub(agent);
    const preamble = JSON.stringify((await client.listTools()).tools) + client.getInstructions();
    return [agent, Buffer.byteLength(preamble)];
  } finally {
    await hub.stop();
  }
}

function checkOutcome({ name, filter, adds }: Task, ours: Agent, theirs: Agent): void {
  const change = run(ours.root, 'git', 'diff');
  assert.equal(change, run(theirs.root, 'git', 'diff'), `${name}: the two changes differ`);
  const added = change.split('\n').filter((line) => line.startsWith('+'));
  for (const text of adds) assert.ok(added.join().includes(text), `${name} did not add ${text}`);
  assert.match(run(ours.root, 'go', 'test', '-v', '-run', filter, './...'), /^--- PASS/m);
}

export async function measureTasks(corpora: string, scratch: string, show: boolean): Promise<void> {
  const rows: (string | number)[][] = [];
  let preamble = 0;
  for (const task of TASKS) {
    const source = path.join(corpora, task.repository);
    const root = path.join(scratch, task.repository);
    const otherRoot = `${root}-by-shell`;
    const state = `${root}-state`;
    copyWithoutHistory(source, root);
    task.prepare?.(root, source);
    run(root, process.execPath, PROGRAM, 'catalog', 'init', '--state-dir', state);
    commitAll(root);
    cpSync(root, otherRoot, { recursive: true });
    // Neither side should read of downloads, or wait for a first compilation.
    run(root, 'go', 'test', '-run', '^$', './...');

    const theirs = new Agent(otherRoot);
    task.withShell(theirs);
    const [ours, bytes] = await doWithHub(task, root, state);
    preamble = bytes;
    checkOutcome(task, ours, theirs);
    if (show) console.log([...ours.transcript, '', ...theirs.transcript, ''].join('\n'));
    rows.push([
      `${task.name} (${task.repository})`,
      ...[ours.calls, ours.written, ours.read, ours.read + preamble],
      ...[theirs.calls, theirs.written, theirs.read, theirs.readWithWholeFiles],
    ]);
  }
  const ofHub = ['Hub: calls', 'Written', 'Read', 'Read, with the tool list'];
  const ofShell = ['Shell: calls', 'Written', 'Read', 'Read, with whole files'];
  printTable([['Task', ...ofHub, ...ofShell], ...rows]);
  console.log(`The tool list of core.v1 and the instructions: ${preamble} bytes`);
}
