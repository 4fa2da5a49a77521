import { EventEmitter, once } from 'node:events';
import { messageOf, type Project, untilDeadline } from '@repohub/core';
import { isSettled, sameStamp } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import { cutIntoBatches, inLanes, type Siblings } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import type { ProjectFiles } from '../../files/project-files.ts';
import type { TextIndex } from '../../text/index/text-index.ts';
import type { EmbeddingModel, ModelStatus } from '../embeddings/embedding-model.ts';
import type { FileUses } from '../map/file-uses.ts';
import { ProjectMap } from '../map/project-map.ts';
import { RankedSegment } from '../ranking/segment.ts';
import { borrowSegments } from './borrow-segments.ts';
import { type CodeCounts, CodeIndex, LiveSegment, MIN_LIVE_SHARE, weightOf } from './code-index.ts';
import type { segmentJobs } from './segment-jobs.ts';

const PASS_DELAY_MS = 400;
const MAX_PASS_DELAY_MS = 30_000;
/** The threads that stay alive parse this much at a time. */
const PROMPT_WEIGHT = 1024 * 1024;
/** With more than this left to parse, a question could not wait for all, and parses only its likeliest files. */
const HOPELESS_WEIGHT = 24 * 1024 * 1024;
const LIKELIEST_WEIGHT = 6 * 1024 * 1024;
/** The index of more code than this would take too much memory. It then holds only what questions have needed. */
const MAX_WHOLE_WEIGHT = 256 * 1024 * 1024;
const MAX_KEPT_WEIGHT = 48 * 1024 * 1024;
/** A file that changes during every attempt is reported as lagging. */
const MAX_ATTEMPTS = 3;

export const PROMPT_THREADS = 2;

/** With more files than this waiting, a layer that was ready is said to be building again. */
const BACKLOG = 200;

const BATCH_WEIGHT = { least: 96 * 1024, most: 2 * 1024 * 1024 };
const BATCHES_FOR_EACH_THREAD = 2;
const MAX_SMALL_SEGMENTS = 8;

export type LayerState = 'building' | 'ready' | 'idle' | 'off' | 'error';

export interface CodeStatus extends CodeCounts {
  /** The state of symbols and ranking, which are built together. */
  state: LayerState;
  vectorState: LayerState;
  model: ModelStatus;
  problem: string | undefined;
  saveProblem: string | undefined;
}

type SegmentPool = Pick<ThreadPool<typeof segmentJobs>, 'run'>;

export interface CodeResources {
  /** The threads for files that a caller is waiting for. */
  prompt: SegmentPool;
  background: SegmentPool;
  backgroundCount: number;
  model: EmbeddingModel;
  eagerFiles: number;
}

interface CatchUp {
  deadline: number;
  isWanted(file: FileEntry): boolean;
  choose(among: FileEntry[]): Promise<FileEntry[]>;
}

export interface Lag {
  files: FileEntry[];
  /** Time ran out before even the likeliest of them were parsed. */
  isCutShort: boolean;
}

/** Keeps a project's code index current: in the background, and at once when a question needs it. */
export class CodeIndexer {
  readonly index = new CodeIndex();
  readonly map: ProjectMap;
  /** Why the last pass failed. */
  problem: string | undefined;
  private saveProblem: string | undefined;
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** It resolves once the index has held every file. */
  readonly firstBuild: Promise<unknown> = once(this.events, 'built');
  /** `asked`: the project is too large to hold, and nothing is parsed in the background. */
  private mode: 'starting' | 'idle' | 'asked' | 'active' | 'closed' = 'starting';
  private timer: NodeJS.Timeout | undefined;
  private isPassRunning = false;
  private isPassWanted = false;
  private hasCaughtUp = false;
  private failures = 0;
  private promptWork: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly project: Project,
    readonly files: ProjectFiles,
    readonly resources: CodeResources,
    /** Parsing waits while this is true, since every search needs the text index. */
    private readonly hasTextBacklog: () => boolean,
    readonly text: TextIndex,
    private readonly siblings: () => Siblings<CodeIndexer>,
  ) {
    this.map = new ProjectMap(files, resources.prompt);
  }

  private get isInFirstBuild(): boolean {
    return (
      !this.hasCaughtUp && !this.problem && (this.mode === 'starting' || this.mode === 'active')
    );
  }

  noteChange(file: FileEntry): void {
    this.index.noteChange(file);
    if (this.mode === 'active') this.schedule();
  }

  noteRemoval(file: FileEntry): void {
    this.index.forget(file);
    if (this.mode === 'active') this.schedule();
  }

  schedule(delay = PASS_DELAY_MS): void {
    this.isPassWanted = true;
    if ((this.mode !== 'starting' && this.mode !== 'active') || this.isPassRunning) return;
    if (this.timer && delay > 0) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.runPass(), delay);
  }

  /**
   * Reads what was written before this call, as far as can be done until `deadline`, and gives the
   * files that still lag. Undefined if the project is still being listed. `choose` is asked for the
   * likeliest of the wanted files if they are many.
   */
  async catchUp({ deadline, isWanted, choose }: CatchUp): Promise<Lag | undefined> {
    const { index } = this;
    const lagging = (): FileEntry[] => [...index.pending].filter(isWanted);
    const pendingSlices = (files: FileEntry[]): FileEntry[][] =>
      inSlices(
        files.filter((file) => index.pending.has(file)),
        PROMPT_WEIGHT,
      );
    const lagAfter = (likeliest: FileEntry[] | undefined): Lag => ({
      files: lagging(),
      isCutShort:
        likeliest?.some((file) => index.pending.has(file) && !index.isIndexed(file)) ?? true,
    });
    for (let attempt = 0; ; attempt++) {
      if (!(await this.follow(deadline, true))) return attempt > 0 ? lagAfter([]) : undefined;
      const due = lagging().filter((file) => attempt === 0 || !index.isIndexed(file));
      if (due.length === 0 || attempt === MAX_ATTEMPTS) return { files: due, isCutShort: false };

      const weight = weightOf(due);
      const likeliest =
        weight > 2 * PROMPT_WEIGHT
          ? await untilDeadline(
              choose([...new Set([...due, ...index.indexedFiles().filter(isWanted)])]),
              deadline,
            )
          : due.toReversed();
      if (!likeliest) return lagAfter(undefined);
      const [first = []] = inSlices(likeliest, LIKELIEST_WEIGHT);
      if (this.mode === 'asked') index.keepWithin(MAX_KEPT_WEIGHT, new Set(first));
      // The background threads have the lowest priority, so a question never waits for them.
      // This work outlasts the deadline, so that asking again helps.
      const firstDone = Promise.all(pendingSlices(first).map((slice) => this.buildPromptly(slice)));
      const isInTime = await untilDeadline(firstDone, deadline);
      if (!isInTime || weight > HOPELESS_WEIGHT)
        return lagAfter(inSlices(first, PROMPT_WEIGHT)[0] ?? []);

      const rest = [...new Set([...likeliest, ...due.toReversed()])].slice(first.length);
      for (const slice of pendingSlices(rest)) {
        const done = this.buildPromptly(slice).then(() => true);
        if (!(await untilDeadline(done, deadline))) return lagAfter([]);
      }
    }
  }

  status(): CodeStatus {
    const { index, problem, saveProblem } = this;
    const counts = index.counts();
    const model = this.resources.model.status();
    let state: LayerState =
      this.hasCaughtUp && index.pending.size <= BACKLOG ? 'ready' : 'building';
    if (this.mode === 'idle' || this.mode === 'asked') state = 'idle';
    if (problem) state = 'error';
    const lacksVectors = model.state === 'loading' || counts.embeddedFiles < counts.rankedFiles;
    let vectorState: LayerState = state === 'ready' && lacksVectors ? 'building' : state;
    if (model.state === 'off' || model.state === 'error') vectorState = model.state;
    return { state, vectorState, ...counts, model, problem, saveProblem };
  }

  close(): void {
    this.mode = 'closed';
    clearTimeout(this.timer);
  }

  private async follow(deadline: number, isAsked = false): Promise<boolean> {
    let hasFollowed = false;
    await this.files.withSelection(DEFAULT_FILTERS, deadline, (selection) => {
      const isLarge = selection.files.length > this.resources.eagerFiles;
      if (this.mode === 'starting' && isLarge) this.mode = 'idle';
      if (selection.timedOut || this.mode === 'closed' || (this.mode === 'idle' && !isAsked))
        return;
      hasFollowed = true;
      this.index.follow(selection);
      if (this.mode !== 'asked' && (!this.hasCaughtUp || this.index.pending.size > BACKLOG))
        borrowSegments(this, this.siblings().all);
      if (this.mode !== 'starting' && this.mode !== 'idle') return;
      this.mode = isLarge && weightOf(this.index.pending) > MAX_WHOLE_WEIGHT ? 'asked' : 'active';
      if (isAsked) this.schedule(0);
    });
    return hasFollowed;
  }

  /** Questions take turns, so that files which several need are parsed once. */
  private buildPromptly(files: FileEntry[]): Promise<unknown> {
    const { prompt, model } = this.resources;
    const work = this.promptWork.then(async () => {
      await model.whenLocallyLoaded();
      const due = files.filter((file) => this.index.pending.has(file));
      const batches = intoBatches(due, PROMPT_THREADS);
      await Promise.all(batches.map((batch) => this.build(batch, prompt)));
      if (due.length > 0) this.schedule();
    });
    this.promptWork = work.catch(() => undefined);
    return work;
  }

  private async runPass(): Promise<void> {
    this.timer = undefined;
    // Worktrees take turns at their first build, so that the later can borrow from the earlier.
    const mustWait =
      this.isInFirstBuild && this.siblings().earlier.some((each) => each.isInFirstBuild);
    if (mustWait || this.hasTextBacklog()) return this.schedule();
    this.isPassWanted = false;
    this.isPassRunning = true;
    try {
      if (await this.follow(Date.now() + MAX_PASS_DELAY_MS)) await this.buildWhatIsDue();
      else this.isPassWanted = true;
      this.failures = 0;
      this.problem = undefined;
    } catch (error) {
      this.failures++;
      this.problem = messageOf(error);
    }
    this.isPassRunning = false;
    if (!this.isPassWanted && !this.problem && this.index.pending.size === 0) return;
    this.schedule(Math.min(PASS_DELAY_MS * 2 ** this.failures, MAX_PASS_DELAY_MS));
  }

  private async buildWhatIsDue(): Promise<void> {
    const { index } = this;
    const { background, model } = this.resources;
    await model.whenLocallyLoaded();
    const due = [...index.pending];
    // Edits go to the threads that stay alive, since starting a thread costs more than parsing
    // them.
    const areEdits = this.hasCaughtUp && weightOf(due) <= PROMPT_WEIGHT;
    await (areEdits
      ? this.buildPromptly(due)
      : this.buildInBackground(due, (file) => index.pending.has(file)));
    const isFirst = !this.hasCaughtUp;
    this.hasCaughtUp = true;
    if (isFirst && this.mode === 'active') this.events.emit('built');

    const outdated = segmentsToRebuild(index.segments, model.ready !== undefined);
    const toRebuild = outdated.flatMap((live) => live.liveFiles());
    // A service would hold up the threads that questions need.
    const isSlight = weightOf(toRebuild) <= PROMPT_WEIGHT && model.ready?.kind !== 'remote';
    await (isSlight
      ? this.build(toRebuild, this.resources.prompt)
      : this.buildInBackground(toRebuild));
    if (!isFirst || this.mode === 'closed' || index.segments.size === 0) return;
    const paths = index.indexedFiles().map((file) => file.path);
    await background.run('prune', { project: this.project, paths });
  }

  private async buildInBackground(
    files: FileEntry[],
    isStillDue: (file: FileEntry) => boolean = () => true,
  ): Promise<void> {
    const { background, backgroundCount } = this.resources;
    await inLanes(intoBatches(files, backgroundCount), backgroundCount, async (batch) => {
      if (this.mode === 'active') await this.build(batch.filter(isStillDue), background);
    });
  }

  /** Has a thread index a batch of files, and slots each one that has not changed meanwhile. */
  private async build(given: FileEntry[], pool: SegmentPool): Promise<void> {
    const { index, project } = this;
    const embeddings = this.resources.model;
    const files = given.filter((file) => index.pending.has(file) || index.isIndexed(file));
    if (files.length === 0) return;
    // New files are not held up by an embeddings service. They get their vectors when the segment
    // is rebuilt.
    const isSlow =
      embeddings.ready?.kind === 'remote' && files.some((file) => index.pending.has(file));
    const model = isSlow ? undefined : embeddings.ready;
    const paths = files.map((file) => file.path);
    const stampsBefore = files.map((file) => file.stamp);
    const startedAt = Date.now();
    const built = await pool.run('buildSegment', { project, paths, model });

    this.saveProblem = built.saveProblem;
    if (built.vectors) embeddings.noteSuccess();
    else if (built.vectorProblem && embeddings.ready)
      embeddings.fail(built.vectorProblem, built.retryAt);
    const live = new LiveSegment(new RankedSegment(paths, built.data, built.vectors));
    files.forEach((file, slot) => {
      const { stamp } = file;
      const stampAsRead = built.stamps[slot];
      if (!stamp || stamp !== stampsBefore[slot]) return;
      if (stampAsRead && sameStamp(stamp, stampAsRead)) {
        index.place(file, live, slot);
        this.map.noteUses(stamp, built.uses[slot] as FileUses);
        if (isSettled(stamp, startedAt)) index.pending.delete(file);
        return;
      }
      index.forget(file);
      // An unreadable file need not be retried: whatever makes it readable also changes its stamp.
      if (!stampAsRead) index.unranked.add(file);
      else {
        index.pending.add(file);
        this.files.tree.distrust(file);
      }
    });
  }
}

/** Chooses the segments that are largely dead, lack vectors, or are among too many small ones. */
function segmentsToRebuild(segments: Set<LiveSegment>, hasModel: boolean): LiveSegment[] {
  const small = [...segments].filter((live) => weightOf(live.liveFiles()) < BATCH_WEIGHT.least / 2);
  const merged = new Set(small.length > MAX_SMALL_SEGMENTS ? small : []);
  return [...segments].filter(
    (live) =>
      merged.has(live) || live.liveShare() < MIN_LIVE_SHARE || (hasModel && !live.segment.vectors),
  );
}

/** Cuts files into batches, one for each new segment, small enough for the threads to end together. */
function intoBatches(files: FileEntry[], threads: number): FileEntry[][] {
  const share = weightOf(files) / (threads * BATCHES_FOR_EACH_THREAD);
  const batchWeight = Math.min(Math.max(share, BATCH_WEIGHT.least), BATCH_WEIGHT.most);
  return inSlices(files, batchWeight);
}

function inSlices(files: FileEntry[], weight: number): FileEntry[][] {
  return cutIntoBatches(files, weight, (file) => weightOf([file]));
}
