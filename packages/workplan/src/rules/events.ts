/** The ledger's format. Each mutation is one event, whose revision is its place in the ledger. */

import { randomBytes } from 'node:crypto';
import { authorField } from '@repohub/core/archive';
import * as z from 'zod';

export const SCHEMA_VERSION = 1;
export const PLAN_ID_SHAPE = /^plan_[0-9a-f]{16}$/;

export function newPlanId(): string {
  return `plan_${randomBytes(8).toString('hex')}`;
}

const text = z.string();
const texts = z.array(text);
const openStatus = z.enum(['pending', 'in_progress', 'blocked', 'cancelled']);

const worktree = z.strictObject({ id: text, repositoryId: text });
/** A hash of the agent session. Null for a plan that no session has taken up. */
const owner = text.nullable();

const check = z.strictObject({
  /** A catalog id, with any arguments: `unit?filter=auth`. */
  ref: text,
  /** The hash of its manifest when the task was given it. */
  declaration: text,
  /** The hashes of the scripts behind it then, by their names. */
  scripts: z.record(text, text).optional(),
});

/** What a plan's change is measured from. Plans of 0.1.0 have none. */
const base = z.strictObject({
  /** Null outside Git, and before the first commit. */
  commit: text.nullable(),
  branch: text.optional(),
  /** What other local branches had then, which is therefore not this plan's work. */
  otherTips: texts,
  /** The checkout left out files then, so that their absence is no deletion. */
  isSparse: z.boolean().optional(),
  /** The worktree's last run then. */
  lastRun: text.optional(),
  at: z.iso.datetime(),
  /** The checks of the plans that this one replaced. */
  earlierChecks: texts.optional(),
});

/** One agent session's hold on a task of a shared plan. */
const claim = z.strictObject({
  /** A hash, like a plan's owner. */
  session: text,
  worktree: worktree.extend({ alias: text }),
  /** What the change in that worktree is measured from. */
  base,
});

/** Enough of one changed file to know the change again after a merge, a rebase or a squash. */
const workFile = z.strictObject({
  path: text,
  /** The start of each version's id in Git. A side on which there is no file has none. */
  before: text.optional(),
  after: text.optional(),
  /** The hashes of a few lines that came, or else of a few that went. */
  added: texts.optional(),
  removed: texts.optional(),
  /** It is neither committed nor code, and so may be only a scratch file. */
  isOptional: z.boolean().optional(),
});

/** What a task of a shared plan changed, and where. */
const work = z.strictObject({
  branch: text.optional(),
  isCommitted: z.boolean(),
  files: z.array(workFile),
  /** The versions in its worktree that an earlier completion has recorded, as when one edit served two tasks. */
  inherited: texts,
  /** The recorded versions whose lines it has taken out again. */
  replaced: texts.optional(),
  /** The owner has completed the task again, and so says that this work needs no merge. */
  isTakenAsMerged: z.boolean().optional(),
});

const writtenTest = z.strictObject({
  file: text,
  name: text,
  title: text,
  line: z.int(),
  steps: texts,
});

const taskFields = z.strictObject({
  title: text,
  description: text,
  dependsOn: texts,
  verification: texts,
  checks: z.array(check),
});
const newTasks = z.array(taskFields.extend({ id: text }));

const result = z.strictObject({
  requirement: text,
  command: text.optional(),
  result: text.optional(),
  passed: z.boolean(),
});

const completion = z.strictObject({
  summary: text.optional(),
  results: z.array(result),
  /** The pass that each check had, and its manifest then. */
  passes: z.array(
    check.extend({
      runID: text,
      wasOutdated: z.boolean(),
      /** A person had approved that manifest. */
      isApproved: z.boolean().optional(),
      /** For a check that had to fail: the new tests that did. */
      failingTests: z.array(writtenTest).optional(),
    }),
  ),
  /** Why it was believed or doubted then, in sentences. Only the mirrors show them. */
  grounds: texts.optional(),
  work: work.optional(),
  /** Outside a shared plan: the versions of files that no earlier completion had left. */
  changed: z.array(workFile.pick({ path: true, before: true, after: true })).optional(),
  /** Outside a shared plan: the start of the key of each concern that no earlier completion had. */
  raised: texts.optional(),
  reason: text.optional(),
});

const header = {
  schemaVersion: z.literal(SCHEMA_VERSION),
  planID: text.regex(PLAN_ID_SHAPE),
  revision: z.int().min(1),
  at: z.iso.datetime(),
  /** Who did this on another hub, as they give it. */
  author: authorField.optional(),
};

export const eventSchema = z.discriminatedUnion('type', [
  z.strictObject({
    ...header,
    type: z.literal('plan.created'),
    objective: text,
    constraints: texts,
    worktree,
    owner,
    shared: z.literal(true).optional(),
    /** The id under which other hubs know it, if that is another. */
    origin: header.planID.optional(),
    base: base.optional(),
    tasks: newTasks,
    started: text.optional(),
  }),
  z.strictObject({
    ...header,
    type: z.literal('tasks.added'),
    /** For a plan that had none. It holds for these tasks and later ones. */
    base: base.optional(),
    tasks: newTasks,
    started: text.optional(),
  }),
  z.strictObject({
    ...header,
    type: z.literal('task.updated'),
    taskID: text,
    fields: taskFields.extend({ notes: text }).partial(),
    status: openStatus.optional(),
    reason: text.optional(),
    /** The task that was in progress, and gave way. */
    paused: text.optional(),
  }),
  z.strictObject({ ...header, type: z.literal('task.completed'), taskID: text, completion }),
  z.strictObject({
    ...header,
    type: z.literal('task.claimed'),
    taskID: text,
    claim,
    /** Why it was taken from another session. */
    reason: text.optional(),
  }),
  z.strictObject({ ...header, type: z.literal('task.lapsed'), taskID: text }),
  z.strictObject({ ...header, type: z.literal('plan.transferred'), worktree, owner, reason: text }),
  z.strictObject({ ...header, type: z.literal('plan.diverged'), other: header.planID }),
  z.strictObject({ ...header, type: z.literal('plan.abandoned'), reason: text }),
]);

export type PlanEvent = z.output<typeof eventSchema>;
export type EventOf<Type extends PlanEvent['type']> = Extract<PlanEvent, { type: Type }>;
export type EventHeader = Pick<PlanEvent, keyof typeof header>;
export type Worktree = z.output<typeof worktree>;
export type Base = z.output<typeof base>;
export type Claim = z.output<typeof claim>;
export type Work = z.output<typeof work>;
export type WorkFile = z.output<typeof workFile>;
export type TaskCheck = z.output<typeof check>;
export type TaskFields = z.output<typeof taskFields>;
export type OpenStatus = z.output<typeof openStatus>;
export type VerificationResult = z.output<typeof result>;
export type Completion = z.output<typeof completion>;

export type FailingTest = NonNullable<Completion['passes'][number]['failingTests']>[number];
