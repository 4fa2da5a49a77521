import type { Project } from '@repohub/core';
import type { Caller } from '@repohub/core/approvals';
import type { SharedProgram } from '@repohub/core/toolchains';

/** In the state directory, and in an archive. */
export const RUNS_FOLDER = 'runs';

/** What the operator decides about one repository. Nothing in the repository can change it. */
export interface ProjectPolicy {
  /** Its entries run without approval. */
  isTrusted: boolean;
  /** An absolute path is a private folder; any other starts at the project's top. */
  catalogRoots: string[];
  candidateRoots: string[];
}

export type RunnerProject = Project & ProjectPolicy;

export interface RunnerSettings {
  isCacheEnabled: boolean;
  maxConcurrent: number;
  maxQueued: number;
  planLifetimeMs: number;
  /** Between SIGTERM and SIGKILL. */
  graceMs: number;
  keepRuns: number;
  keepMs: number;
  /** Others start these, and the runner keeps their approvals. */
  sharedPrograms: SharedProgram[];
}

/** One call about one project. */
export interface ProjectJob<Input> {
  input: Input;
  project: RunnerProject;
  caller: Caller;
  deadline: number;
}
