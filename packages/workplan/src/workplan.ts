/** The workplan's half in the state thread. It is the only writer of the ledgers and their mirrors. */

import type { Owners } from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { Attachments } from './attachments.ts';
import { briefPlan, hintsOf, type ReminderInput, remind } from './briefing.ts';
import type { PlanCall } from './call.ts';
import { Changes } from './changes.ts';
import type { WorkplanNeeds } from './context.ts';
import { Ledger } from './ledger/ledger.ts';
import { mirrorsIn } from './ledger/mirrored-ids.ts';
import { recoverPlans } from './ledger/recover.ts';
import { Judge } from './proof/judge.ts';
import { Reviews } from './proof/reviews.ts';
import { Reads } from './reading/reads.ts';

export type Workplan = ReturnType<typeof openWorkplan>;
export type WorkplanJobs = Workplan['jobs'];

export function openWorkplan(resources: StateResources, needs: WorkplanNeeds) {
  const { writer, stateDirectory, logFailure } = resources;
  const ledger = new Ledger(writer, mirrorsIn(stateDirectory), logFailure);
  const judge = new Judge(resources, needs);
  const context = { settings: needs.settings, ledger, attachments: new Attachments(ledger), judge };
  const reviews = new Reviews(context);
  const changes = new Changes(context);
  const reads = new Reads(context);
  const watching = ledger.mirrors.watch(ledger.store.ids()).catch(logFailure);

  const jobs = {
    create: changes.create.bind(changes),
    add: changes.add.bind(changes),
    update: changes.update.bind(changes),
    unmetChecks: changes.unmetChecks.bind(changes),
    complete: changes.complete.bind(changes),
    resume: changes.resume.bind(changes),
    read: reads.read.bind(reads),
    list: reads.list.bind(reads),
    report: reviews.report.bind(reviews),
    accept: reviews.accept.bind(reviews),
    protect: reviews.protect.bind(reviews),
    hints: (call: PlanCall<null>) => hintsOf(context, call),
    brief: (call: PlanCall<null>) => briefPlan(context, call),
    remind: (call: PlanCall<ReminderInput>) => remind(context, call),

    recover: (planID: string | undefined) => recoverPlans(ledger, planID),
    /** Resolves once every plan has its mirrors, also those that a restore has just brought. */
    async mirrorAll(_: null): Promise<void> {
      await watching;
      await ledger.mirrors.watch(ledger.store.ids());
    },
  };

  return {
    jobs,
    proofs: judge.store,
    adopt: (from: Owners, to: Owners): number => ledger.adopt(from, to),
    close: (): Promise<void> => ledger.mirrors.close(),
  };
}
