/** The things that `bench:scale` makes ten times as many of, and what it then asks of the hub. */
import assert from 'node:assert/strict';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { callTool, waitUntilRanked } from '../support/hub-process.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { type Files, writeFiles } from '../support/sandbox.ts';

const FILES_IN_A_FOLDER = 20;
const FILES_BESIDE_OTHER_THINGS = 50;
const ANCHORED_ONE_IN = 5;
const WORDS = 'cart price order retry upload token cache queue parse render user stock'.split(' ');
const SESSION = { session: 'bench' };

export interface Desk {
  client: Client;
  root: string;
  /** A folder outside the project. */
  outside: string;
  count: number;
}

/** What the job needs: the same work at any size, or work for each thing. */
type Need = 'same' | 'each';

export interface Subject {
  name: string;
  usual: number;
  fileCount(count: number): number;
  /** Brings a hub that has just started to that size. */
  fill(desk: Desk): Promise<unknown>;
  /** The first is also what a hub that has started again is asked. */
  calls: [string, Need, (desk: Desk) => Promise<unknown>][];
}

function wordAt(index: number): string {
  return WORDS[index % WORDS.length] as string;
}

function pathAt(index: number): string {
  return `src/part${Math.floor(index / FILES_IN_A_FOLDER)}/file${index}.ts`;
}

function sourceAt(index: number): string {
  const functions = [1, 5, 7].map(
    (step) => `/** Gives the ${wordAt(index + step)} of a ${wordAt(index * step)}. */
export function ${wordAt(index + step)}Of${index}(value: number): number {
  return value * ${step} + limit${index}x;
}\n`,
  );
  return [`const limit${index}x = ${index};\n`, ...functions].join('\n');
}

export function projectFiles(count: number): Files {
  const sources = Array.from({ length: count }, (_, index) => [pathAt(index), sourceAt(index)]);
  return { ...Object.fromEntries(sources), ...entry('unit', ['echo', 'ok'], { inputs: ['src'] }) };
}

function tool(name: string, input: object = {}): (desk: Desk) => Promise<unknown> {
  return ({ client }) => callTool(client, name, { ...SESSION, ...input });
}

async function repeat(count: number, work: (index: number) => Promise<unknown>): Promise<void> {
  for (let index = 0; index < count; index++) await work(index);
}

let edits = 0;

async function findEdit({ client, root }: Desk): Promise<void> {
  const pattern = `edit${++edits}x`;
  writeFiles(root, { [pathAt(0)]: `${sourceAt(0)}// ${pattern}\n` });
  const { items } = await callTool<{ items: unknown[] }>(client, 'workspace_search', { pattern });
  assert.equal(items.length, 1);
}

function saveMemo({ client, root }: Desk, index: number): Promise<string> {
  const content = `The ${wordAt(index)} needs a ${wordAt(index * 5 + 1)}, as case${index}x shows.`;
  const cited = `${pathAt((index / ANCHORED_ONE_IN) % FILES_BESIDE_OTHER_THINGS)}:3-6`;
  const anchors = index % ANCHORED_ONE_IN === 0 ? [cited] : [];
  return new Records(client, root).save(content, { anchors });
}

/** The tasks form one chain, the longest that a plan can have. */
async function planChain({ client, root, count }: Desk): Promise<void> {
  const plans = new Plans(client, root, SESSION);
  const chain = numberedTasks(count).map((task, index) => ({
    ...task,
    dependsOn: index > 0 ? [`T-${index}`] : [],
  }));
  await plans.create(chain);
  await repeat(count / 5, (index) => plans.complete(`T-${index + 1}`));
}

function changePlan(change: (plans: Plans, count: number) => Promise<unknown>) {
  return async ({ client, root, count }: Desk): Promise<unknown> => {
    const plans = new Plans(client, root, SESSION);
    await plans.task('T-1');
    return change(plans, count);
  };
}

async function runOnce({ client, root }: Desk): Promise<void> {
  assert.equal((await new Runs(client, root, SESSION).run('unit')).exit_code, 0);
}

function exportAll({ client, outside }: Desk): Promise<unknown> {
  return callTool(client, 'memory_backup', { destination: outside });
}

export const SUBJECTS: Subject[] = [
  {
    name: 'Files',
    usual: 1000,
    fileCount: (count) => count,
    fill: ({ client }) => waitUntilRanked(client),
    calls: [
      ['Search for a rare name', 'each', tool('workspace_search', { pattern: 'limit77x' })],
      ['Edit, then search', 'each', findEdit],
      ['Search names', 'each', tool('workspace_search', { mode: 'filename', pattern: 'file77.' })],
      ['Ranked search', 'each', tool('search', { query: 'the price of an order' })],
      ['Find a definition', 'each', tool('find', { symbol: 'limit77x' })],
      ['Outline a file', 'same', tool('explore', { target: pathAt(7) })],
      ['Prepare a run over all', 'each', tool('run_prepare', { capability_id: 'unit' })],
      ['Status', 'same', tool('status')],
    ],
  },
  {
    name: 'Memos',
    usual: 500,
    fileCount: () => FILES_BESIDE_OTHER_THINGS,
    fill: (desk) => repeat(desk.count, (index) => saveMemo(desk, index)),
    calls: [
      ['Search for a rare word', 'same', tool('project_records', { query: 'case77x' })],
      ['Search for common words', 'each', tool('project_records', { query: 'price order' })],
      ['List a page', 'same', tool('project_records', { mode: 'list' })],
      ['List the stale', 'each', tool('project_records', { freshness: 'stale' })],
      ['Search in a cited file', 'same', tool('workspace_search', { pattern: 'limit7x' })],
      ['Briefing', 'same', tool('briefing')],
      ['Write one', 'same', (desk) => saveMemo(desk, desk.count)],
      ['Export', 'each', exportAll],
    ],
  },
  {
    name: 'Tasks',
    usual: 500,
    fileCount: () => FILES_BESIDE_OTHER_THINGS,
    fill: planChain,
    calls: [
      ['Read the summary', 'each', tool('workplan_read')],
      ['Read a page of all', 'same', tool('workplan_read', { view: 'full' })],
      ['Read a page of history', 'same', tool('workplan_read', { view: 'history' })],
      ['List plans', 'each', tool('workplan_list')],
      ['Briefing', 'each', tool('briefing')],
      [
        'Update one',
        'same',
        changePlan((plans, count) => plans.update(`T-${count}`, { notes: `${plans.revision}` })),
      ],
      [
        'Add one to the chain',
        'each',
        changePlan((plans, count) => plans.add(numberedTasks(1, { dependsOn: [`T-${count}`] }))),
      ],
    ],
  },
  {
    name: 'Runs',
    usual: 60,
    fileCount: () => FILES_BESIDE_OTHER_THINGS,
    fill: (desk) => repeat(desk.count, () => runOnce(desk)),
    calls: [
      ["Read an entry's proof", 'same', tool('catalog_query', { id: 'unit' })],
      ['List a page', 'same', tool('project_records', { mode: 'list', kind: 'run' })],
      ['Briefing', 'same', tool('briefing')],
      ['Export', 'each', exportAll],
      ['Run one', 'same', runOnce],
    ],
  },
];
