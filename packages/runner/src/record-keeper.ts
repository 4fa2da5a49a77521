import type { Project } from '@repohub/core';

export type Owners = Pick<Project, 'id' | 'repositoryId'>;

export interface Observation {
  id: string;
  kind: 'run' | 'artifact' | 'environment';
  payload: object;
  evidenceRefs?: string[];
}

interface ReportQuery {
  checkId: string;
  capabilityId: string;
  configuration: string;
}

/** What the runner needs from whoever keeps records. */
export type RecordKeeper = {
  /** Creates or revises all of them, or none. */
  keep(job: { owners: Owners; observations: Observation[] }): Promise<void>;
  /** From the first of the projects that has it. */
  read(job: {
    among: Owners[];
    id: string;
  }): Promise<{ projectId: string; payload: Record<string, unknown> } | undefined>;
  /** The runs and artifacts that current records mention. */
  citedIds(_: null): Promise<string[]>;
  /** The imported report that speaks for a checklist now, if it passed. */
  passedReport(job: {
    input: ReportQuery;
    project: Project;
    deadline: number;
  }): Promise<{ id: string; reportHash: string } | undefined>;
};
