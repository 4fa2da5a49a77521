/** Small projects whose catalog the real `catalog init` drafts, and whose tests a real hub runs. */

import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect } from 'vitest';
import type { RunReply } from '../../../packages/runner/src/index.ts';
import type { TestResult } from '../../../packages/runner/src/results/test-result.ts';
import { type HubProcess, runCommand } from '../../support/hub-process.ts';
import { Runs } from '../../support/runs.ts';
import { type Files, Sandbox, WITHOUT_SEARCH } from '../../support/sandbox.ts';

export interface Selection {
  target?: string;
  filter?: string;
}

export interface ProjectOptions {
  /** It runs before the commit, so what it installs is tracked unless the project ignores it. */
  prepare?(root: string): unknown;
}

/** A hub for one test file. Make it at the top of the file. */
export class RunnerLane {
  readonly sandbox = new Sandbox(WITHOUT_SEARCH);
  private started: Promise<[HubProcess, Client]> | undefined;

  /** `variables` gives what the hub and the command line get besides an empty home, such as a PATH. */
  constructor(private readonly variables: () => NodeJS.ProcessEnv = () => ({})) {}

  get env(): NodeJS.ProcessEnv {
    return { ...this.sandbox.env, ...this.variables() };
  }

  /** Runs a step of a project's set-up, and throws if it fails. */
  async setUp(cwd: string, command: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const { status, stdout, stderr } = await runCommand(command, {
      cwd,
      env: { ...this.env, ...env },
    });
    if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stdout}${stderr}`);
    return stdout;
  }

  /** Commits the files, drafts the catalog and approves its entry `test`. */
  async project(files: Files, { prepare }: ProjectOptions = {}): Promise<DraftedProject> {
    this.started ??= this.start();
    const [hub, client] = await this.started;
    const root = this.sandbox.folder(files);
    await prepare?.(root);
    this.sandbox.repository({}, path.basename(root));
    await hub.add(root);
    const { status, stdout, stderr } = await hub.run(['catalog', 'init'], root);
    expect(status, stderr).toBe(0);
    const project = new DraftedProject(this.sandbox, hub, new Runs(client, root), stdout + stderr);
    await project.approve('test');
    return project;
  }

  private async start(): Promise<[HubProcess, Client]> {
    // A runner is told the hub's folders, and must cope with a space in them.
    const stateDirectory = this.sandbox.newPath('the state');
    const hub = await this.sandbox.start([], { env: this.env, stateDirectory });
    return [hub, await hub.connect()];
  }
}

export class DraftedProject {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly hub: HubProcess,
    readonly runs: Runs,
    /** All that `catalog init` printed. */
    readonly initOutput: string,
  ) {}

  get root(): string {
    return this.runs.root;
  }

  async approve(id: string): Promise<void> {
    const { status, stderr } = await this.hub.run(['approve', id, '--always'], this.root);
    expect(status, `${stderr}${this.initOutput}`).toBe(0);
  }

  async run(selection: Selection = {}, id = 'test'): Promise<RunReply> {
    const input = { capability_id: id, arguments: selection, wait_ms: 50_000 };
    let reply = await this.runs.call<RunReply>('run_execute', input);
    while (['queued', 'running'].includes(reply.state)) reply = await this.runs.end(reply.run_id);
    return reply;
  }

  async testsOf({ run_id }: RunReply): Promise<TestResult[]> {
    const { results } = await this.runs.inspect(run_id, { action: 'tests' });
    return (results?.items ?? []) as TestResult[];
  }

  async standingOf(selection: Selection = {}, id = 'test'): Promise<string> {
    return (await this.runs.prepare(id, { arguments: selection })).plan.proof.standing;
  }

  /** The lines of `git status --porcelain`, but for that of the catalog. */
  leftovers(): string[] {
    const lines = this.sandbox.git(this.root, 'status', '--porcelain').split('\n');
    return lines.filter((line) => line !== '' && line !== '?? catalog/');
  }
}
