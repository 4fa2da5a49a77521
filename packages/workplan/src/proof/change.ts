/** A plan's change: all that differs from its base, committed or not, less what others' commits brought in. */

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type CheckFacts, digestOf, HubError } from '@repohub/core';
import { filesIn } from '@repohub/core/file-sets';
import { findGitLayout, isSettled, linkStatIfPresent, stampOf } from '@repohub/core/files';
import { Checkout, type ExecuteGit } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { Base } from '../rules/events.ts';
import { answered, type Baseline, baselineOf } from './baseline.ts';
import { type ChangedFiles, readChangedFiles } from './changed-files.ts';
import { mayBeSetUp } from './weakenings/index.ts';

const MAX_KEPT_BYTES = 128 * 1024 * 1024;
/** While none of these changes, neither does what Git has committed or staged. */
const GIT_FILES = ['HEAD', 'logs/HEAD', 'index', 'MERGE_HEAD'];
/** A project that forgot to ignore these has not changed thousands of files. */
const INSTALLED = /(?:^|\/)(?:node_modules|\.venv|__pycache__|\.pytest_cache)(?:\/|$)/;
/** Such a file is loaded with the other tests, whether or not Git ignores it. */
const SHARES_PROCESS = /(?:^|\/)test_[^/]*\.py$|_test\.(?:py|go)$/;

export interface Change extends ChangedFiles, Pick<Baseline, 'head' | 'broughtIn'> {
  /** It stays the same while the change does. */
  key: string;
  isCommitted: boolean;
}

export interface ChangeQuestion {
  root: string;
  base: Base & { commit: string };
  isExact: boolean;
  /** Inputs that were just read from the disk, and cover the whole worktree but for exclusions. */
  openInputs: CheckFacts['inputs'] | undefined;
  /** The runs that decide. A file that Git ignores matters once a run could have met it. */
  runIds: string[];
  deadline: number;
}

interface Known {
  gitKey: string;
  baseline: Baseline;
  /** Files that Git would not report, whatever became of them. */
  hidden: string[];
  change: Change;
  /** The digest of open inputs that miss no tracked file. While it holds, Git need not be asked. */
  witness: string | undefined;
}

export class ChangeReader {
  private readonly known = new LRUCache<string, Known>({
    max: 32,
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ change }) =>
      change.files.reduce(
        (sum, { before = '', after = '' }) => sum + before.length + after.length,
        1,
      ),
  });

  constructor(private readonly executeGit: ExecuteGit) {}

  checkoutOf(root: string, deadline: number): Checkout {
    return new Checkout(root, deadline, this.executeGit);
  }

  /** It refuses if Git cannot say, as when the base's commit is gone. */
  async read(question: ChangeQuestion): Promise<Change> {
    const { root, base, isExact, openInputs, runIds, deadline } = question;
    const gitDir = findGitLayout(root)?.gitDir;
    if (!gitDir)
      throw new HubError('source_not_found', 'The project is no longer in a Git repository.');
    const subject = digestOf(root, base, isExact);
    const gitKey = digestOf(runIds, stampsOf(GIT_FILES.map((name) => `${gitDir}/${name}`)));
    const last = this.known.get(subject);
    const known = last?.gitKey === gitKey ? last : undefined;
    if (known?.witness && known.witness === openInputs?.digest) return known.change;

    const checkout = this.checkoutOf(root, deadline);
    const [uncommitted, baseline, hidden] = await Promise.all([
      checkout.uncommitted().then((differences) => answered(differences, checkout)),
      known?.baseline ?? baselineOf(checkout, base, isExact),
      known?.hidden ?? hiddenFiles(checkout, base),
    ]);
    const edited = uncommitted
      .filter(({ path, isNew }) => !(isNew && INSTALLED.test(path)))
      .map(({ path }) => path);
    const candidates = [...new Set([...baseline.versions.keys(), ...edited, ...hidden])].sort();
    const { head, broughtIn } = baseline;
    const stamps = stampsOf(candidates.map((path) => `${root}/${path}`));
    const key = digestOf(subject, head, [...baseline.versions], candidates, stamps);
    const files =
      last?.change.key === key
        ? last.change
        : await readChangedFiles(checkout, baseline, candidates, deadline);
    const change = { ...files, key, head, broughtIn, isCommitted: edited.length === 0 };

    const isWitness = openInputs && (await coversAll(openInputs, checkout, candidates));
    this.known.set(subject, {
      gitKey,
      baseline,
      hidden,
      change,
      witness: isWitness ? openInputs.digest : undefined,
    });
    return change;
  }
}

export function isSparse(root: string): boolean {
  const gitDir = findGitLayout(root)?.gitDir;
  return gitDir !== undefined && existsSync(`${gitDir}/info/sparse-checkout`);
}

/** A file that was written just now could be written again with the same stamp, so it matches nothing. */
function stampsOf(files: string[]): unknown[] {
  const now = Date.now();
  return files
    .map(linkStatIfPresent)
    .map((stats) => stats && (isSettled(stats, now) ? stampOf(stats) : randomUUID()));
}

async function hiddenFiles(checkout: Checkout, base: Base): Promise<string[]> {
  const [overlooked = [], ignored] = await Promise.all([
    checkout.overlookedFiles(),
    checkout.ignoredFiles(),
  ]);
  const statsOf = (path: string) => linkStatIfPresent(`${checkout.root}/${path}`);
  const isNewSetUp = (path: string): boolean =>
    (mayBeSetUp(path) || SHARES_PROCESS.test(path)) &&
    (statsOf(path)?.ctimeMs ?? 0) > Date.parse(base.at);
  return [
    ...overlooked.filter((path) => !base.isSparse || statsOf(path)),
    ...ignored.filter(isNewSetUp),
  ];
}

async function coversAll(
  { list }: CheckFacts['inputs'],
  checkout: Checkout,
  candidates: string[],
): Promise<boolean> {
  const inputs = new Set(filesIn(list).map(({ path }) => path));
  const isSeen = (path: string): boolean =>
    inputs.has(path) || !linkStatIfPresent(`${checkout.root}/${path}`)?.isFile();
  return [...((await checkout.trackedFiles()) ?? []), ...candidates].every(isSeen);
}
