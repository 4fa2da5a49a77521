/** Says whether a worktree has the work that completed tasks did elsewhere. */
import { checkDeadline, type Project } from '@repohub/core';
import { linkStatIfPresent, Pacer, StampCache } from '@repohub/core/files';
import { Commits } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import { type ChangeReader, gitKeyOf } from '../proof/change.ts';
import { presentText } from '../proof/changed-files.ts';
import type { MissingWork } from '../replies.ts';
import type { WorkFile } from '../rules/events.ts';
import type { Plan, Task } from '../rules/plan.ts';
import { holds, recordedVersions, shortId, type Version, versionKey, versionOf } from './work.ts';

const MAX_NAMED_FILES = 5;
const REMEMBERED_MARKS = 300_000;
const REMEMBERED_VERSIONS = 200_000;

/** `undone`: it has arrived, and is gone again. */
type Fate = 'present' | 'unmerged' | 'undone';

/** What one worktree has, as a trace asks for it. */
interface Place {
  id: string;
  read(path: string): Version;
  history(): Promise<Set<string>>;
}

/** By task id. */
export interface TracedWork {
  missingWork: Map<string, MissingWork>;
  undoneWork: Map<string, WorkFile[]>;
}

export class WorkTracer {
  private readonly files = new StampCache<Version>(REMEMBERED_MARKS, ({ marks }) => marks.size + 1);
  private readonly histories = new LRUCache<string, { gitKey: string; versions: Set<string> }>({
    maxSize: REMEMBERED_VERSIONS,
    sizeCalculation: ({ versions }) => versions.size + 1,
  });

  constructor(private readonly changes: ChangeReader) {}

  /**
   * Outside Git no work is recorded, and so none is missing. With `isForBuilding`, a task's work
   * includes that of others which its worktree had.
   */
  async trace(
    plan: Plan,
    tasks: Task[],
    {
      project,
      deadline,
      isForBuilding = false,
    }: { project: Project; deadline: number; isForBuilding?: boolean },
  ): Promise<TracedWork> {
    let history: Promise<Set<string>> | undefined;
    const trace = new Trace(plan, isForBuilding, {
      id: project.id,
      read: (path) => this.read(project, path, plan.base?.commit ?? ''),
      history: () => (history ??= this.historyOf(project, plan, deadline)),
    });
    const traced: TracedWork = { missingWork: new Map(), undoneWork: new Map() };
    const pacer = new Pacer();
    for (const task of tasks) {
      const { unmerged, undone } = await trace.absentOf(task);
      if (unmerged.length > 0) traced.missingWork.set(task.id, missingWorkOf(task, unmerged));
      else if (undone.length > 0) traced.undoneWork.set(task.id, undone);
      if (pacer.isDue()) await pacer.rest();
      checkDeadline(deadline);
    }
    return traced;
  }

  /** The versions that the worktree's commits have given files since the plan's base. */
  async historyOf({ root }: Project, { base }: Plan, deadline: number): Promise<Set<string>> {
    const subject = `${base?.commit} ${root}`;
    const gitKey = gitKeyOf(root) ?? '';
    const known = this.histories.get(subject);
    if (known?.gitKey === gitKey) return known.versions;
    const checkout = this.changes.checkoutOf(root, deadline);
    const head = await checkout.head();
    const found = await new Commits(checkout).versionsSince(base?.commit ?? '', head ?? '');
    const versions = new Set(found.map(({ path, id }) => versionKey(path, shortId(id))));
    if (!checkout.problem) this.histories.set(subject, { gitKey, versions });
    return versions;
  }

  private read({ root }: Project, path: string, commit: string): Version {
    const file = `${root}/${path}`;
    const now = Date.now();
    const stats = linkStatIfPresent(file);
    const known = stats && this.files.get(file, stats);
    if (known) return known;
    const version = versionOf(presentText(root, path), commit);
    if (stats) this.files.set(file, stats, now, version);
    return version;
  }
}

/** One look at one worktree. */
class Trace {
  private readonly recorded: Map<string, WorkFile>;
  /** By the key of a version: the task that took its lines out. */
  private readonly replacers: Map<string, Task>;
  private readonly fates = new Map<WorkFile, Fate>();

  constructor(
    plan: Plan,
    private readonly isForBuilding: boolean,
    private readonly place: Place,
  ) {
    this.recorded = recordedVersions(plan);
    this.replacers = new Map(
      plan.tasks.flatMap((task) =>
        (task.completion?.work?.replaced ?? []).map((key) => [key, task]),
      ),
    );
  }

  async absentOf({ claim, completion }: Task): Promise<Record<'unmerged' | 'undone', WorkFile[]>> {
    const absent: Record<Fate, WorkFile[]> = { present: [], unmerged: [], undone: [] };
    if (!completion?.work || claim?.worktree.id === this.place.id) return absent;
    const { files: own, inherited, isTakenAsMerged } = completion.work;
    const others = own.length === 0 || this.isForBuilding ? inherited : [];
    const files = [...own, ...others.flatMap((key) => this.recorded.get(key) ?? [])];
    const needed = files.filter(({ isOptional }) => !isOptional);
    for (const file of needed.length > 0 ? needed : files) {
      const fate = this.fates.get(file) ?? (await this.fateOf(file));
      this.fates.set(file, fate);
      absent[fate === 'unmerged' && isTakenAsMerged ? 'undone' : fate].push(file);
    }
    return absent;
  }

  private async fateOf(file: WorkFile): Promise<Fate> {
    const { place } = this;
    const present = place.read(file.path);
    if (holds(present, file)) return 'present';
    const key = versionKey(file.path, file.after);
    // Two tasks that were reopened could each have replaced the other's work.
    this.fates.set(file, 'unmerged');
    const replacer = this.replacers.get(key);
    if (replacer && (await this.absentOf(replacer)).unmerged.length === 0) return 'present';

    const history = await place.history();
    if (!history.has(key)) return 'unmerged';
    const start = versionKey('', file.after);
    const renamed = present.id ? [] : [...history].filter((other) => other.startsWith(start));
    return renamed.some((other) => holds(place.read(other.slice(start.length)), file))
      ? 'present'
      : 'undone';
  }
}

function missingWorkOf({ id, claim, completion }: Task, files: WorkFile[]): MissingWork {
  return {
    taskID: id,
    worktree: claim?.worktree.alias ?? '',
    branch: completion?.work?.branch,
    wasCommitted: completion?.work?.isCommitted ?? false,
    wasDoubtful: completion?.grounds?.[0] === 'doubtful' || undefined,
    files: files.slice(0, MAX_NAMED_FILES).map(({ path }) => path),
    fileCount: files.length,
  };
}
