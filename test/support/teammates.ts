/** People with a hub and a clone each, who share one bare repository. */
import { chmodSync, rmSync } from 'node:fs';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { SyncReport } from '../../apps/cli/src/sync/run-sync.ts';
import type { CommandResult, HubProcess } from './hub-process.ts';
import { Plans } from './plans.ts';
import { Records } from './records.ts';
import { type Files, type Sandbox, writeFiles } from './sandbox.ts';

export const SHARED_REF = 'refs/repohub/shared';

export class Remote {
  readonly folder: string;

  constructor(
    private readonly sandbox: Sandbox,
    files: Files,
  ) {
    this.folder = sandbox.newPath('remote');
    sandbox.git(sandbox.root, 'clone', '--bare', sandbox.repository(files), this.folder);
    this.git('config', 'uploadpack.allowFilter', 'true');
  }

  git(...args: string[]): string {
    return this.sandbox.git(this.folder, ...args).trim();
  }

  /** All that was ever pushed. */
  history(): string {
    return this.git('log', '--patch', SHARED_REF);
  }

  fileNames(): string[] {
    return this.git('ls-tree', '--name-only', SHARED_REF).split('\n');
  }

  read(name: string): string {
    return this.git('show', `${SHARED_REF}:${name}`);
  }

  /** Replaces all of its files, and their history. */
  overwrite(files: Files): void {
    const folder = this.sandbox.repository(files);
    this.sandbox.git(folder, 'push', '--force', this.folder, `HEAD:${SHARED_REF}`);
  }

  clone(name: string, ...options: string[]): string {
    const root = this.sandbox.newPath(name.toLowerCase());
    const identity = [`user.name=${name}`, `user.email=${name.toLowerCase()}@example.invalid`];
    const settings = identity.flatMap((setting) => ['--config', setting]);
    this.sandbox.git(
      this.sandbox.root,
      'clone',
      ...settings,
      ...options,
      `file://${this.folder}`,
      root,
    );
    return root;
  }
}

export class Teammate {
  readonly records: Records;

  constructor(
    readonly hub: HubProcess,
    readonly client: Client,
    readonly root: string,
  ) {
    this.records = new Records(client, root);
  }

  plans(session = 'agent'): Plans {
    return new Plans(this.client, this.root, { session });
  }

  run(...args: string[]): Promise<CommandResult> {
    return this.hub.run(args, this.root);
  }

  async sync(...args: string[]): Promise<SyncReport> {
    const { stdout, stderr } = await this.run(
      'sync',
      '--json',
      ...(args.length > 0 ? args : ['--yes']),
    );
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Changes a memo as it stands now. */
  async edit(id: string, input: object): Promise<string[]> {
    const { warnings } = await this.records.update(
      id,
      (await this.records.get(id)).revision,
      input,
    );
    return warnings.map(({ code }) => code);
  }
}

/** Gives the function that removes the hook. */
export function addHook(gitDirectory: string, name: string, script: string): () => void {
  writeFiles(gitDirectory, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(`${gitDirectory}/hooks/${name}`, 0o755);
  return () => rmSync(`${gitDirectory}/hooks/${name}`);
}
