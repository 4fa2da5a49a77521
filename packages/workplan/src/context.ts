import type { Attachments } from './attachments.ts';
import type { Ledger } from './ledger/ledger.ts';
import type { Judge } from './proof/judge.ts';
import type { ProofNeeds } from './proof/needs.ts';

export interface WorkplanNeeds extends ProofNeeds {
  settings: { autoStart: boolean };
}

/** What the parts of the workplan share. */
export interface WorkplanContext {
  settings: WorkplanNeeds['settings'];
  ledger: Ledger;
  attachments: Attachments;
  judge: Judge;
}
