import type { FittingMemo, Project } from '@repohub/core';
import type { Attachments } from './attachments.ts';
import type { Ledger } from './ledger/ledger.ts';
import type { Judge } from './proof/judge.ts';
import type { ProofNeeds } from './proof/needs.ts';
import type { Overlaps } from './shared/overlaps.ts';

export interface WorkplanNeeds extends ProofNeeds {
  settings: { autoStart: boolean };
  /** For the hash of each session: its claims from before that time have lapsed. */
  lapsedBefore(sessions: string[]): Promise<number[]>;
  memosOn(topic: string, project: Project, deadline: number): Promise<FittingMemo[]>;
}

/** What the parts of the workplan share. */
export interface WorkplanContext {
  needs: WorkplanNeeds;
  ledger: Ledger;
  attachments: Attachments;
  judge: Judge;
  overlaps: Overlaps;
}
