/** The workplan's half in the state thread. It is the only writer of the ledgers and their mirrors. */

import type { Owners, TouchedFile } from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { Attachments } from './attachments.ts';
import { briefPlan, hintsOf, type ReminderInput, remind } from './briefing.ts';
import type { PlanCall } from './call.ts';
import { Changes } from './changing/changes.ts';
import { Completions } from './changing/completions.ts';
import type { WorkplanNeeds } from './context.ts';
import { Ledger } from './ledger/ledger.ts';
import { mirrorsIn } from './ledger/mirrored-ids.ts';
import { recoverPlans } from './ledger/recover.ts';
import { PlanPages } from './pages/plan-pages.ts';
import { Judge } from './proof/judge.ts';
import { Reviews } from './proof/reviews.ts';
import { Reads } from './reading/reads.ts';
import { Claims } from './shared/claims.ts';
import { Overlaps } from './shared/overlaps.ts';

export type Workplan = ReturnType<typeof openWorkplan>;
export type WorkplanJobs = Workplan['jobs'];

export function openWorkplan(resources: StateResources, needs: WorkplanNeeds) {
  const { writer, stateDirectory, logFailure } = resources;
  const ledger = new Ledger(writer, mirrorsIn(stateDirectory), logFailure);
  const judge = new Judge(resources, needs);
  const overlaps = new Overlaps(ledger, judge);
  const context = { needs, ledger, attachments: new Attachments(ledger), judge, overlaps };
  const reviews = new Reviews(context);
  const pages = new PlanPages(context, reviews);
  const changes = new Changes(context);
  const completions = new Completions(context);
  const claims = new Claims(context);
  const reads = new Reads(context);
  const watching = ledger.mirrors.watch(ledger.store.ids()).catch(logFailure);

  function job<Input, Result>(
    work: (call: PlanCall<Input>) => Result | Promise<Result>,
  ): (call: PlanCall<Input>) => Promise<Result> {
    return async (call) => {
      await claims.endLapsed(call);
      return work(call);
    };
  }

  const jobs = {
    create: job(changes.create.bind(changes)),
    add: job(changes.add.bind(changes)),
    update: job(changes.update.bind(changes)),
    unmetChecks: job(completions.unmetChecks.bind(completions)),
    complete: job(completions.complete.bind(completions)),
    resume: job(changes.resume.bind(changes)),
    claim: job(claims.claim.bind(claims)),
    read: job(reads.read.bind(reads)),
    list: job(reads.list.bind(reads)),
    report: job(reviews.report.bind(reviews)),
    accept: job(reviews.accept.bind(reviews)),
    protect: reviews.protect.bind(reviews),
    cards: job(pages.cards.bind(pages)),
    review: job(pages.review.bind(pages)),
    reviewClaim: job(pages.reviewClaim.bind(pages)),
    diff: job(pages.diff.bind(pages)),
    hints: job((call: PlanCall<null>) => hintsOf(context, call)),
    brief: job((call: PlanCall<null>) => briefPlan(context, call)),
    remind: job((call: PlanCall<ReminderInput>) => remind(context, call)),
    overlaps: job((call: PlanCall<TouchedFile[]>) =>
      call.project ? overlaps.with(call, call.project, call.input) : [],
    ),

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
