import path from 'node:path';
import type { Owners, Project } from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import type { Writer } from '@repohub/core/database';
import { Grants } from './approvals/grants.ts';
import { Blobs } from './cache/blobs.ts';
import { CacheStore } from './cache/cache-store.ts';
import { Worktrees, WorktreeView } from './checks/worktree-view.ts';
import { Launcher } from './processes/launcher.ts';
import { InputLists } from './proof/input-lists.ts';
import type { RunState } from './runs/replies.ts';
import { RunStore } from './runs/run-store.ts';
import { RUNS_FOLDER, type RunnerProject, type RunnerSettings } from './settings.ts';

/** A record of what the hub itself saw. */
export interface Observation {
  id: string;
  kind: 'run' | 'artifact' | 'environment';
  payload: object;
  evidenceRefs?: string[];
}

/** What the runner needs from whoever keeps records. */
export interface RecordKeeper {
  /** Creates or revises each of them. Call it in a transaction. */
  keep(owners: Owners, observations: Observation[]): void;
  /** From the first of the projects that has it. */
  read(
    among: Owners[],
    id: string,
  ): { projectId: string; payload: Record<string, unknown> } | undefined;
  /** The runs and artifacts that current records mention. */
  citedIds(): string[];
  /** The imported report that speaks for a checklist now, if it passed. */
  passedReport(
    query: { checkId: string; capabilityId: string; configuration: string },
    project: Project,
    deadline: number,
  ): Promise<{ id: string; reportHash: string } | undefined>;
}

export interface RunnerNeeds {
  settings: RunnerSettings;
  records: RecordKeeper;
  onRunEnd(state: RunState): void;
}

/** The stores and helpers that the runner's parts share. */
export class RunnerContext {
  readonly settings: RunnerSettings & { stateDirectory: string };
  readonly records: RecordKeeper;
  readonly writer: Writer;
  readonly logFailure: StateResources['logFailure'];
  readonly worktrees: Worktrees;
  readonly runs: RunStore;
  readonly cache: CacheStore;
  readonly grants: Grants;
  readonly blobs: Blobs;
  readonly inputLists: InputLists;
  readonly launcher: Launcher;

  constructor(resources: StateResources, { settings, records }: RunnerNeeds) {
    const { stateDirectory, writer, hasher, helper } = resources;
    this.settings = { ...settings, stateDirectory };
    this.records = records;
    this.writer = writer;
    this.logFailure = resources.logFailure;
    this.worktrees = new Worktrees(hasher, path.join(stateDirectory, 'fingerprint-key'));
    this.runs = new RunStore(writer.database);
    this.cache = new CacheStore(writer.database);
    this.grants = new Grants(writer.database);
    this.blobs = new Blobs(this.folderOf('blobs'));
    this.inputLists = new InputLists(this.folderOf('inputs'));
    this.launcher = new Launcher(helper);
  }

  view({ project, deadline }: { project: RunnerProject; deadline: number }): WorktreeView {
    return new WorktreeView(this.worktrees, project, deadline);
  }

  /** Where a run's streams, or an artifact's bytes, are kept. */
  folderOf(recordId: string): string {
    return path.join(this.settings.stateDirectory, RUNS_FOLDER, recordId);
  }
}
