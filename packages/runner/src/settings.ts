import type { Project } from '@repohub/core';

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
  /** How long a call waits for the person to answer a prompt. */
  approvalWaitMs: number;
  /** Between SIGTERM and SIGKILL. */
  graceMs: number;
  keepRuns: number;
  keepMs: number;
}

export interface ThreadSettings extends RunnerSettings {
  databaseFile: string;
  stateDirectory: string;
}

/** Who asks. Plans, runs and short-lived grants belong to the token. */
export interface Caller {
  owner: string;
  tokenName: string;
  /** For a subagent, that of its root. */
  session: string | undefined;
  isAdmin: boolean;
}

/** One call about one project. */
export interface Task<Input> {
  input: Input;
  project: RunnerProject;
  caller: Caller;
  deadline: number;
}
