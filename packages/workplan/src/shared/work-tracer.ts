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
import { lineHashesOf, recordedVersions, shortId, versionId, versionKey } from './work.ts';

const MAX_NAMED_FILES = 5;
const REMEMBERED_LINES = 200_000;
const REMEMBERED_VERSIONS = 200_000;

/** A file as it is now. */
interface Present {
  id: string | undefined;
  lines: Set<string>;
}

const ABSENT: Present = { id: undefined, lines: new Set() };

export class WorkTracer {
  private readonly files = new StampCache<Present>(REMEMBERED_LINES, ({ lines }) => lines.size + 1);
  private readonly histories = new LRUCache<string, { gitKey: string; versions: Set<string> }>({
    maxSize: REMEMBERED_VERSIONS,
    sizeCalculation: ({ versions }) => versions.size + 1,
  });

  constructor(private readonly changes: ChangeReader) {}

  /** By task id. Outside Git no work is recorded, and so none is missing. */
  async missingIn(
    project: Project,
    plan: Plan,
    tasks: Task[],
    deadline: number,
  ): Promise<Map<string, MissingWork>> {
    const missing = new Map<string, MissingWork>();
    const recorded = recordedVersions(plan);
    const latest = latestVersionsOf(plan);
    const verdicts = new Map<WorkFile, boolean>();
    const isAbsent = async (file: WorkFile): Promise<boolean> => {
      const present = this.read(project, file.path, plan.base?.commit ?? '');
      if (holds(present, file)) return false;
      // Later work may have replaced what once arrived. Without any, it was reverted.
      if (present.id === file.before && latest.has(file)) return true;
      return !(await this.historyOf(project, plan, deadline)).has(
        versionKey(file.path, file.after),
      );
    };
    const pacer = new Pacer();
    for (const { id, claim, completion } of tasks) {
      if (!claim || !completion?.work || claim.worktree.id === project.id) continue;
      const { files: own, inherited, branch, isCommitted } = completion.work;
      const files = [...own, ...inherited.flatMap((key) => recorded.get(key) ?? [])];
      for (const file of files) if (!verdicts.has(file)) verdicts.set(file, await isAbsent(file));
      const absent = files.filter((file) => verdicts.get(file));
      const needed =
        absent.length === files.length ? absent : absent.filter((file) => !file.isOptional);
      if (needed.length > 0) {
        missing.set(id, {
          taskID: id,
          worktree: claim.worktree.alias,
          branch,
          wasCommitted: isCommitted,
          files: needed.slice(0, MAX_NAMED_FILES).map(({ path }) => path),
          fileCount: needed.length,
        });
      }
      if (pacer.isDue()) await pacer.rest();
      checkDeadline(deadline);
    }
    return missing;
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

  private read({ root }: Project, path: string, commit: string): Present {
    const file = `${root}/${path}`;
    const now = Date.now();
    const stats = linkStatIfPresent(file);
    if (!stats) return ABSENT;
    const known = this.files.get(file, stats);
    if (known) return known;
    const text = presentText(root, path);
    const present = { id: versionId(text, commit), lines: lineHashesOf(text) };
    this.files.set(file, stats, now, present);
    return present;
  }
}

/** A merge with other work gives the file another id, and keeps most of the lines. */
function holds({ id, lines }: Present, { before, after, added, removed = [] }: WorkFile): boolean {
  if (id === after) return true;
  if (id === before || id === undefined || after === undefined) return false;
  if (added) return added.filter((line) => lines.has(line)).length * 2 > added.length;
  return removed.every((line) => !lines.has(line));
}

/** For each path, what the last task to change it has recorded. */
function latestVersionsOf({ tasks }: Plan): Set<WorkFile> {
  const files = tasks
    .flatMap(({ completion }) => completion ?? [])
    .sort((left, right) => left.at.localeCompare(right.at))
    .flatMap(({ work }) => work?.files ?? []);
  return new Set(new Map(files.map((file) => [file.path, file])).values());
}
