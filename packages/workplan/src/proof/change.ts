/** A plan's change: all that differs from its base, committed or not, less what others' commits brought in. */

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import {
  digestOf,
  HubError,
  ignoreHubError,
  type Project,
  Rounds,
  type WrittenFiles,
} from '@repohub/core';
import { findGitLayout, keyOfStamps, linkStatIfPresent } from '@repohub/core/files';
import { Checkout, type ExecuteGit } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { Base } from '../rules/events.ts';
import { answered, type Baseline, baselineOf } from './baseline.ts';
import {
  type BaseTexts,
  type ChangedFiles,
  compareWithPresent,
  readBaseTexts,
} from './changed-files.ts';
import type { ProofNeeds } from './needs.ts';
import { mayBeSetUp } from './weakenings/index.ts';

const MAX_KEPT_BYTES = 128 * 1024 * 1024;
/** A plan that no one reads any more lets go of its texts. */
const KEPT_MS = 10 * 60_000;
/** After that, Git is asked instead of the watcher. */
const LISTING_WAIT_MS = 500;
/** A file's times lag behind the clock by up to a tick. */
const CLOCK_SLACK_MS = 50;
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
  project: Project;
  base: Base & { commit: string };
  isExact: boolean;
  /** For a shared plan: the files that its tasks changed, which no merge makes other people's work. */
  ownPaths?: string[];
  /** A completion or a report rests on the answer, so Git is asked whatever the watcher says. */
  isDeciding: boolean;
  deadline: number;
}

/** What Git last said, which holds while its own files and the watcher show nothing new. */
interface Survey {
  /** When Git was asked. */
  at: number;
  gitKey: string;
  listingMark: string | undefined;
  baseline: Baseline;
  /** The files that may differ from the baseline. */
  candidates: string[];
  isCommitted: boolean;
  baseTexts: BaseTexts;
  /** Files that matter and that the watcher does not follow, and a hash of their stamps. */
  unfollowed: string[];
  unfollowedKey: string;
}

/** What Git and the watcher say of a worktree, whatever the plan. */
interface WorktreeState extends Pick<Survey, 'at' | 'listingMark'> {
  edited: string[];
  ignoredSetUp: string[];
  tracked: TrackedFiles;
}

/** It holds while Git's index does. Listing a large one takes much time and memory. */
interface TrackedFiles {
  gitKey: string | undefined;
  overlooked: string[];
  /** The watcher does not follow these. */
  unfollowed: string[];
}

export class ChangeReader {
  /** By root. Plans in one worktree share its answers, which are large. */
  private readonly rounds = new LRUCache<string, Rounds<WorktreeState>>({ max: 64 });
  private readonly tracked = new LRUCache<string, TrackedFiles>({ max: 64 });
  private readonly comingBaselines = new Map<string, Promise<Baseline>>();
  private readonly known = new LRUCache<string, { survey: Survey; change: Change }>({
    max: 128,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ change }) =>
      change.files.reduce(
        (sum, { before = '', after = '' }) => sum + before.length + after.length,
        1,
      ),
  });

  constructor(
    private readonly executeGit: ExecuteGit,
    private readonly writtenSince: ProofNeeds['writtenSince'],
  ) {}

  checkoutOf(root: string, deadline: number): Checkout {
    return new Checkout(root, deadline, this.executeGit);
  }

  /** It refuses if Git cannot say, as when the base's commit is gone. */
  async read(question: ChangeQuestion): Promise<Change> {
    const { project, base, isExact, ownPaths, isDeciding, deadline } = question;
    const { root } = project;
    const ofGit = gitKeyOf(root);
    if (!ofGit)
      throw new HubError('source_not_found', 'The project is no longer in a Git repository.');
    const subject = digestOf(root, base, isExact, ownPaths !== undefined);
    const gitKey = digestOf(ofGit, ownPaths);
    const last = this.known.get(subject);
    const known = last?.survey.gitKey === gitKey ? last.survey : undefined;
    const updated = known && !isDeciding ? await this.updated(known, question) : undefined;
    const survey = updated ?? (await this.survey(question, gitKey, known));

    const { baseline, candidates, baseTexts, isCommitted } = survey;
    const { head, broughtIn, versions } = baseline;
    const key = digestOf(subject, head, [...versions], candidates, keyOf(root, candidates));
    const files =
      last?.change.key === key ? last.change : await compareWithPresent(root, baseTexts, deadline);
    const change = { ...files, key, head, broughtIn, isCommitted };
    this.known.set(subject, { survey, change });
    return change;
  }

  /** Adds the files that were written since. Undefined if more has happened, such as a new file. */
  private async updated(
    survey: Survey,
    { project, deadline }: ChangeQuestion,
  ): Promise<Survey | undefined> {
    const { at, listingMark, baseline, unfollowed, unfollowedKey } = survey;
    if (listingMark === undefined || Date.now() < at) return undefined;
    const written = await this.written(project, at - CLOCK_SLACK_MS);
    const isOnlyEdits =
      written?.listingMark === listingMark &&
      !written.paths.some((path) => path.endsWith('.gitignore')) &&
      keyOf(project.root, unfollowed) === unfollowedKey;
    if (!isOnlyEdits) return undefined;

    const edited = written.paths.filter((path) => !INSTALLED.test(path));
    const candidates = [...new Set([...survey.candidates, ...edited])].sort();
    if (candidates.length === survey.candidates.length) return survey;
    const baseTexts = await readBaseTexts(
      this.checkoutOf(project.root, deadline),
      baseline,
      candidates,
    );
    return { ...survey, candidates, baseTexts, isCommitted: false };
  }

  /** `known` is an earlier survey of the same commits. */
  private async survey(
    question: ChangeQuestion,
    gitKey: string,
    known: Survey | undefined,
  ): Promise<Survey> {
    const { project, base, deadline } = question;
    const checkout = this.checkoutOf(project.root, deadline);
    const rounds = this.rounds.get(project.root) ?? new Rounds();
    this.rounds.set(project.root, rounds);
    const [state, baseline] = await Promise.all([
      rounds.join(() => this.stateOf(project, checkout)),
      known?.baseline ?? this.sharedBaseline(question, gitKey, checkout),
    ]);
    const { at, listingMark, edited, ignoredSetUp, tracked } = state;
    const statsOf = (path: string) => linkStatIfPresent(`${project.root}/${path}`);
    // Git would not report these, whatever became of them.
    const hidden = [
      ...tracked.overlooked.filter((path) => !base.isSparse || statsOf(path)),
      ...ignoredSetUp.filter((path) => (statsOf(path)?.ctimeMs ?? 0) > Date.parse(base.at)),
    ];
    const candidates = [...new Set([...baseline.versions.keys(), ...edited, ...hidden])].sort();
    const isAsBefore = known && isDeepStrictEqual(known.candidates, candidates);
    const unfollowed = [...tracked.unfollowed, ...ignoredSetUp];
    return {
      at,
      gitKey,
      listingMark,
      baseline,
      candidates,
      isCommitted: edited.length === 0,
      baseTexts: isAsBefore ? known.baseTexts : await readBaseTexts(checkout, baseline, candidates),
      unfollowed,
      unfollowedKey: keyOf(project.root, unfollowed),
    };
  }

  /** Every claimant asks about the same other worktrees, so those who ask at once share the work. */
  private sharedBaseline(
    { project, base, isExact, ownPaths }: ChangeQuestion,
    gitKey: string,
    checkout: Checkout,
  ): Promise<Baseline> {
    const key = digestOf(project.root, base, isExact, gitKey);
    const baseline =
      this.comingBaselines.get(key) ??
      baselineOf(checkout, base, isExact, ownPaths).finally(() => this.comingBaselines.delete(key));
    this.comingBaselines.set(key, baseline);
    return baseline;
  }

  private async stateOf(project: Project, checkout: Checkout): Promise<WorktreeState> {
    const at = Date.now();
    const { listingMark } = (await this.written(project, at)) ?? {};
    const [uncommitted, ignored, tracked] = await Promise.all([
      checkout.uncommitted().then((differences) => answered(differences, checkout)),
      checkout.ignoredFiles(),
      this.trackedIn(project, checkout, listingMark !== undefined),
    ]);
    return {
      at,
      listingMark: tracked.gitKey && listingMark,
      edited: uncommitted
        .filter(({ path, isNew }) => !(isNew && INSTALLED.test(path)))
        .map(({ path }) => path),
      ignoredSetUp: ignored.filter((path) => mayBeSetUp(path) || SHARES_PROCESS.test(path)),
      tracked,
    };
  }

  /** Without the watcher's answer it has no `gitKey`, and is not used again. */
  private async trackedIn(
    project: Project,
    checkout: Checkout,
    isWatched: boolean,
  ): Promise<TrackedFiles> {
    const gitKey = gitKeyOf(project.root);
    const known = this.tracked.get(project.root);
    if (gitKey && known?.gitKey === gitKey) return known;
    const [overlooked, paths, followed] = await Promise.all([
      checkout.overlookedFiles(),
      isWatched ? checkout.trackedFiles() : undefined,
      isWatched ? this.written(project, 0) : undefined,
    ]);
    const isFollowed = new Set(followed?.paths);
    // Each path is a slice of Git's whole listing, which only a copy lets go of.
    const tracked = structuredClone({
      gitKey: overlooked && paths && followed && gitKey,
      overlooked: overlooked ?? [],
      unfollowed: followed ? (paths ?? []).filter((path) => !isFollowed.has(path)) : [],
    });
    this.tracked.set(project.root, tracked);
    return tracked;
  }

  private written(project: Project, time: number): Promise<WrittenFiles | undefined> {
    return this.writtenSince(project, time, Date.now() + LISTING_WAIT_MS).catch(ignoreHubError);
  }
}

/** It stays the same while the worktree's commits and index do. Undefined outside Git. */
export function gitKeyOf(root: string): string | undefined {
  const gitDir = findGitLayout(root)?.gitDir;
  return gitDir && keyOf(gitDir, GIT_FILES);
}

export function isSparse(root: string): boolean {
  const gitDir = findGitLayout(root)?.gitDir;
  return gitDir !== undefined && existsSync(`${gitDir}/info/sparse-checkout`);
}

function keyOf(folder: string, paths: string[]): string {
  return keyOfStamps(paths.map((path) => `${folder}/${path}`));
}
