/** The thread that holds plans: it is the only writer of their ledgers and mirrors while it runs. */
import path from 'node:path';
import { joinDatabase } from '@repohub/core/database';
import { callHost, serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { briefPlan, topicOf } from '../briefing/briefing.ts';
import { type ReminderInput, remind } from '../briefing/reminder.ts';
import type { PlanCall } from '../call.ts';
import { Changes } from '../changes.ts';
import { WorkplanContext, type WorkplanSettings } from '../context.ts';
import { adoptPlans } from '../ledger/adopt.ts';
import { Ledger } from '../ledger/ledger.ts';
import { PlanStore } from '../ledger/plan-store.ts';
import { recoverPlans } from '../ledger/recover.ts';
import { Reads } from '../reading/reads.ts';
import type { Worktree } from '../rules/events.ts';

/** Every read waits while a write does. */
const LOCK_WAIT_MS = 1000;

const settings = workerData as WorkplanSettings;
const database = joinDatabase(settings.databaseFile);
database.$client.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);

function logFailure(error: unknown): void {
  callHost('logFailure', error).catch(() => undefined);
}

const ledger = new Ledger(
  new PlanStore(database),
  path.join(settings.stateDirectory, 'plans'),
  logFailure,
);
const context = new WorkplanContext(settings, ledger, callHost);
const changes = new Changes(context);
const reads = new Reads(context);
const watching = ledger.mirrors.watch(ledger.store.ids()).catch(logFailure);

const tasks = {
  create: changes.create.bind(changes),
  add: changes.add.bind(changes),
  update: changes.update.bind(changes),
  complete: changes.complete.bind(changes),
  resume: changes.resume.bind(changes),
  read: reads.read.bind(reads),
  list: reads.list.bind(reads),
  topic: (call: PlanCall<null>) => topicOf(context, call),
  brief: (call: PlanCall<null>) => briefPlan(context, call),
  remind: (call: PlanCall<ReminderInput>) => remind(context, call),

  recover: (planID: string | undefined) => recoverPlans(ledger, planID),
  adopt: ({ from, to }: { from: Worktree; to: Worktree }) => adoptPlans(ledger, from, to),
  /** Resolves once every plan has its mirrors, also those that a restore has just brought. */
  async mirrorAll(_: null): Promise<void> {
    await watching;
    await ledger.mirrors.watch(ledger.store.ids());
  },
  async close(_: null): Promise<void> {
    await ledger.mirrors.close();
    database.$client.close();
  },
};

export type WorkplanJobs = typeof tasks;
export default serveJobs(tasks);
