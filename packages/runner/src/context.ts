import path from 'node:path';
import type { Owners, Project } from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { ThreadPool } from '@repohub/core/threads';
import { Grants } from './approvals/grants.ts';
import { RunRequests } from './approvals/run-requests.ts';
import { Blobs } from './cache/blobs.ts';
import { CacheStore } from './cache/cache-store.ts';
import { Worktrees, WorktreeView } from './checks/worktree-view.ts';
import { Launcher } from './processes/launcher.ts';
import { InputLists } from './proof/input-lists.ts';
import type { ResultsJobs } from './results/results-thread.ts';
import type { RunState } from './runs/replies.ts';
import { RunStore } from './runs/run-store.ts';
import { RUNS_FOLDER, type RunnerProject, type RunnerSettings } from './settings.ts';

const RESULTS_THREAD_IDLE_MS = 120_000;

/** A record of what the hub itself saw. */
export interface Observation {
  id: string;
  kind: 'run' | 'artifact' | 'environment';
  payload: object;
  evidenceRefs?: string[];
}

/** What the runner needs from whoever keeps records. */
interface RecordKeeper {
  /** Creates or revises each of them. Call it in a transaction. */
  keep(owners: Owners, observations: Observation[]): void;
  /** From the first of the projects that has it. */
  read(
    among: Owners[],
    id: string,
  ): { projectId: string; payload: Record<string, unknown> } | undefined;
  /** The runs and artifacts that current records mention. */
  citedIds(): string[];
  /** The hash of the imported report that speaks for a checklist now, if it passed. */
  passedReport(
    query: { checkId: string; capabilityId: string; configuration: string },
    project: Project,
    deadline: number,
  ): Promise<string | undefined>;
}

export interface RunnerNeeds {
  settings: RunnerSettings;
  records: RecordKeeper;
  onRunEnd(state: RunState): void;
}

export type RunnerContext = ReturnType<typeof contextOf>;

/** The stores and helpers that the runner's parts share. */
export function contextOf(resources: StateResources, { settings, records }: RunnerNeeds) {
  const { stateDirectory, writer, hasher, helper, logFailure } = resources;
  const worktrees = new Worktrees(hasher, path.join(stateDirectory, 'fingerprint-key'));
  const folderOf = (recordId: string): string => path.join(stateDirectory, RUNS_FOLDER, recordId);
  return {
    settings: { ...settings, stateDirectory },
    records,
    writer,
    logFailure,
    worktrees,
    runs: new RunStore(writer.database),
    cache: new CacheStore(writer.database),
    grants: new Grants(writer.database),
    requests: new RunRequests(),
    blobs: new Blobs(folderOf('blobs')),
    inputLists: new InputLists(folderOf('inputs')),
    launcher: new Launcher(helper),
    results: new ThreadPool<ResultsJobs>(new URL('./results-thread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: 2,
      idleTimeout: RESULTS_THREAD_IDLE_MS,
    }),
    /** Where a run's streams, or an artifact's bytes, are kept. */
    folderOf,
    view: (
      job: { project: RunnerProject; deadline: number },
      { trustsWatcher = false } = {},
    ): WorktreeView => new WorktreeView(worktrees, job.project, job.deadline, trustsWatcher),
  };
}
