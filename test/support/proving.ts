/** A small project whose tests Node itself runs, and an agent that works on it to a plan. */
import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { ChangeReply, PlanReport } from '../../packages/workplan/src/index.ts';
import type { CommandResult, HubProcess } from './hub-process.ts';
import { Plans } from './plans.ts';
import { entry, Runs } from './runs.ts';
import { type Sandbox, writeFiles } from './sandbox.ts';

export const TESTS = 'test/cart.test.js';
export const FIXED = { 'cart.js': 'exports.total = (a, b) => a + b;\nexports.empty = () => 0;\n' };

export function testFile(...tests: string[]): string {
  const head =
    "const assert = require('node:assert');\nconst { test } = require('node:test');\nconst cart = require('../cart.js');\n";
  return head + tests.map((line) => `${line}\n`).join('');
}
export const EMPTY = "test('starts empty', () => { assert.equal(cart.empty(), 0); });";
export const ADDS = "test('adds up', () => { assert.equal(cart.total(1, 2), 3); });";

export function testEntry(more: object = {}): Record<string, string> {
  return entry('test', [path.basename(process.execPath), '--test'], {
    execution: { test_runner: 'node' },
    ...more,
  });
}

/** `adds up` fails until `FIXED` is written. */
export const CART = {
  'cart.js': 'exports.total = () => 0;\nexports.empty = () => 0;\n',
  [TESTS]: testFile(EMPTY, ADDS),
  ...testEntry(),
};

export class Work {
  readonly plans: Plans;
  readonly runs: Runs;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly hub: HubProcess,
    client: Client,
    readonly root: string,
  ) {
    this.plans = new Plans(client, root, { session: root });
    this.runs = new Runs(client, root);
  }

  async plan(...checksOfEach: string[][]): Promise<this> {
    await this.plans.create(
      checksOfEach.map((checks, at) => ({ title: `Step ${at + 1}`, checks })),
    );
    return this;
  }

  /** A file whose text is null is deleted. */
  edit(files: Record<string, string | null>): void {
    for (const [name, text] of Object.entries(files)) {
      if (text === null) rmSync(path.join(this.root, name));
      else writeFiles(this.root, { [name]: text });
    }
  }

  commit(files: Record<string, string | null> = {}): void {
    this.edit(files);
    this.sandbox.commit(this.root);
  }

  git(...args: string[]): string {
    return this.sandbox.git(this.root, ...args).trim();
  }

  complete(taskID = 'T-001', input: object = {}): Promise<ChangeReply> {
    return this.plans.complete(taskID, { run: true, ...input });
  }

  /** The task's evidence, and then the code of each doubt. */
  async standing(taskID = 'T-001'): Promise<string[]> {
    const { evidence, doubts = [] } = await this.plans.task(taskID);
    return [evidence, ...doubts.map(({ code }) => code)];
  }

  cli(...args: string[]): Promise<CommandResult> {
    return this.hub.run(args, this.root);
  }

  async report(...args: string[]): Promise<PlanReport> {
    return JSON.parse((await this.cli('plan', 'report', '--json', ...args)).stdout);
  }
}
