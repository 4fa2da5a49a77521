/** Finds the files and symbols that tasks in other worktrees have changed too. No one reserves a file. */
import {
  type ChangedFile,
  digestOf,
  ignoreHubError,
  nameSome,
  type Project,
  preview,
  printable,
  type TouchedFile,
  untilDeadline,
  type Warning,
} from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { homeOf, type PlanCall } from '../call.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { presentText } from '../proof/changed-files.ts';
import type { Judge } from '../proof/judge.ts';
import { type ClaimedTask, isHeld, type Plan } from '../rules/plan.ts';
import { keyOfChanged, recordedVersions } from './work.ts';

/** The reply is worth more than what a slow worktree might add to it. */
const PATIENCE_MS = 3000;
const MAX_TASKS = 5;
const MAX_FILES = 5;

type Call = PlanCall<unknown>;
/** Without `symbols`, they are those that its two sides differ in. */
type OwnFile = TouchedFile | ChangedFile;

interface Held {
  plan: Plan;
  task: ClaimedTask;
}

export class Overlaps {
  private readonly symbols = new LRUCache<string, string[]>({ max: 2000 });

  constructor(
    private readonly ledger: Ledger,
    private readonly judge: Judge,
  ) {}

  /** For a claimant, whose files are its task's change. */
  async ofTask(call: Call, plan: Plan, task: ClaimedTask): Promise<Warning[]> {
    const project = call.projects.find(({ id }) => id === task.claim.worktree.id);
    if (!project || this.heldElsewhere(project).length === 0) return [];
    const own = await this.changeOf(call, { plan, task }).catch(ignoreHubError);
    return own?.length ? this.with(call, project, own) : [];
  }

  async with(call: Call, project: Project, own: OwnFile[]): Promise<Warning[]> {
    const deadline = Math.min(Date.now() + PATIENCE_MS, call.deadline);
    const all = this.heldElsewhere(project);
    const held = [
      ...new Map(all.toReversed().map((each) => [each.task.claim.worktree.id, each])).values(),
    ].reverse();
    const found = await Promise.all(
      held.map((each) =>
        untilDeadline(this.describe(call, project, own, each, all), deadline).catch(ignoreHubError),
      ),
    );
    const messages = found.flatMap((each) => each ?? []);
    const unseen = held.filter((_, at) => !found[at]).map(({ task }) => task.id);
    if (messages.length > MAX_TASKS) {
      const rest = held.filter((_, at) => found[at]?.length).slice(MAX_TASKS);
      messages.splice(
        MAX_TASKS,
        rest.length,
        `So have ${nameSome(rest.map(({ task }) => task.id))}.`,
      );
    }
    const warnings = messages.map((message) => ({ code: 'overlap', message }));
    const message = `What ${nameSome(unseen)} changed could not be read now, and may overlap with this.`;
    return unseen.length > 0 ? [...warnings, { code: 'overlap_unknown', message }] : warnings;
  }

  /** What a task has changed in its worktree, and the plan's own worktree has never had. */
  async changeOf(call: Call, { plan, task: { claim } }: Held): Promise<ChangedFile[]> {
    const { judge } = this;
    const project = call.projects.find(({ id }) => id === claim.worktree.id);
    const home = homeOf(plan, call);
    const [change, merged] = await Promise.all([
      project && judge.changeSince(claim.base, project, call.deadline),
      home && judge.tracer.historyOf(home, plan, call.deadline),
    ]);
    if (!change) return [];
    const recorded = recordedVersions(plan);
    return change.files.filter((file) => {
      const key = keyOfChanged(file, change);
      return !recorded.has(key) && !merged?.has(key);
    });
  }

  /** Tasks in one worktree have the same files, and cannot be told apart. */
  private heldElsewhere(project: Project): Held[] {
    return this.ledger.sharedIn([project]).flatMap((plan) =>
      plan.tasks
        .filter(isHeld)
        .filter(({ claim }) => claim.worktree.id !== project.id)
        .map((task) => ({ plan, task })),
    );
  }

  /** Gives one sentence, or none. */
  private async describe(
    call: Call,
    { root }: Project,
    own: OwnFile[],
    held: Held,
    all: Held[],
  ): Promise<string[]> {
    const byPath = new Map(own.map((file) => [file.path, file]));
    const shared = (await this.changeOf(call, held)).filter(
      ({ path, after }) => byPath.has(path) && after !== presentText(root, path),
    );
    if (shared.length === 0) return [];
    const names: string[] = [];
    for (const theirs of shared.slice(0, MAX_FILES)) {
      const ours = new Set(await this.symbolsOf(byPath.get(theirs.path) as OwnFile, call));
      const both = (await this.symbolsOf(theirs, call)).filter((key) => ours.has(key));
      names.push(
        both.length > 0 ? `${nameSome(both, both.length, 3)} in ${theirs.path}` : theirs.path,
      );
    }
    const { id, title, claim } = held.task;
    const together = all
      .filter(({ task }) => task.claim.worktree.id === claim.worktree.id)
      .map(({ task }) => task.id);
    const who =
      together.length > 1 ? `One of ${nameSome(together)}` : `${id} (${preview(title, 60)})`;
    const other = `${who}, in the worktree ${printable(claim.worktree.alias)},`;
    return [`${other} has also changed ${nameSome(names, shared.length)}.`];
  }

  private async symbolsOf(file: OwnFile, { deadline }: Call): Promise<string[]> {
    if ('symbols' in file) return file.symbols;
    const key = digestOf(file);
    const symbols =
      this.symbols.get(key) ?? (await this.judge.needs.changedSymbols(file, deadline));
    this.symbols.set(key, symbols);
    return symbols;
  }
}
