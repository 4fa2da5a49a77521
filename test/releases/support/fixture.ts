/** The folder that each release leaves here, named by its version. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Reading } from './readings.ts';
import { git } from './sample-project.ts';
import type { Stored } from './store-everything.ts';
import type { Teamwork } from './store-teamwork.ts';

export const FIXTURES = fileURLToPath(new URL('../stored', import.meta.url));

export const fixtureFiles = {
  state: 'state',
  archive: 'export.zip',
  repository: 'project.bundle',
  /** What `repohub sync` left on the Git remote. 0.1.0 has none. */
  synced: 'synced.bundle',
  identity: 'project-ids',
  contents: 'contents.json',
} as const;

export const IDENTITY_FOLDER = '.git/repohub';

/** What the hub of that release said that it had. */
export interface Contents extends Stored {
  madeAt: string;
  /** 0.1.0 has none. */
  teamwork?: Teamwork;
  readings: Reading[];
  usage: object[];
  audit: object[];
}

export class Fixture {
  readonly contents: Contents;

  constructor(readonly version: string) {
    this.contents = JSON.parse(readFileSync(this.pathOf('contents'), 'utf8'));
  }

  static all(): Fixture[] {
    const folders = readdirSync(FIXTURES, { withFileTypes: true });
    return folders.filter((entry) => entry.isDirectory()).map(({ name }) => new Fixture(name));
  }

  pathOf(part: keyof typeof fixtureFiles): string {
    return path.join(FIXTURES, this.version, fixtureFiles[part]);
  }

  copyState(target: string): string {
    cpSync(this.pathOf('state'), target, { recursive: true });
    return target;
  }

  /** The same files and commits, which to a hub are a new project. */
  cloneProject(target: string): string {
    git(path.dirname(target), 'clone', '--branch=main', this.pathOf('repository'), target);
    return target;
  }

  /** The very project, as if its folder had been moved. */
  moveProject(target: string): string {
    const identity = path.join(this.cloneProject(target), IDENTITY_FOLDER);
    cpSync(this.pathOf('identity'), identity, { recursive: true });
    return target;
  }
}
