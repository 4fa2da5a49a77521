import {
  checkDeadline,
  digestOf,
  HubError,
  hasCode,
  ignoreHubError,
  OUT_OF_TIME,
  type Project,
  resolveInProject,
  untilDeadline,
} from '@repohub/core';
import { Pacer, statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { CitedTexts } from '../store/citations.ts';
import { type Anchor, type AnchorFreshness, holds, IMPORTED } from './anchor.ts';
import { type LineMatch, locate } from './locate.ts';
import { OtherBranches } from './other-branches.ts';
import { RenameCandidates } from './renames.ts';
import { type DiffLimits, shortDiff } from './short-diff.ts';
import { FileLines, type SourceFile, SourceFiles } from './source-file.ts';
import { judgeSymbol, type SymbolFinder } from './symbols.ts';

const REMEMBERED_ANCHORS = 20_000;
/** How many neighbouring lines must also match before another file is taken for the cited one. */
const MIN_SUPPORT_ELSEWHERE = { intact: 1.25, edited: 3, shareOfAll: 0.4 };
const GONE: AnchorFreshness = { status: 'missing', note: 'the file is gone' };
const OFF_LIMITS: AnchorFreshness = { status: 'missing', note: 'this token cannot reach the file' };

const SPLIT_FILES = 16;
/** A call looks at other branches until both are spent. After that, code counts as changed. */
const BRANCHES_BUDGET = { looks: 8, ms: 1000 };
/** A passing call trusts an earlier look for a lost file or at other branches for this long. */
const LOOK_HOLDS_MS = 30_000;
/** It waits this long for new looks in all, so that a slow Git does not cost a reply its notes. */
const PATIENCE_MS = 500;
const NOTHING_LEFT = 'nothing like these lines is left in the file';
const STRAY_COPY = 'the file has this text only among other lines than it had';

interface Comparison {
  freshness: AnchorFreshness;
  /** How many of the cited lines' neighbours the file has. It is infinite for an unchanged file. */
  support: number;
}

/** The caches that calls share. Only `knownMisses` and `branches` are trusted without checking the disk. */
export class AnchorMemory {
  readonly files = new SourceFiles();
  /** Its keys hold the hashes of both versions of the file, so no entry goes out of date. */
  readonly matches = new LRUCache<string, LineMatch>({ max: REMEMBERED_ANCHORS });
  /** Where each lost file was last found. */
  readonly renames = new LRUCache<string, string>({ max: REMEMBERED_ANCHORS });
  /** When the search for each lost file last found nothing. */
  readonly knownMisses = new LRUCache<string, number>({ max: REMEMBERED_ANCHORS });
  /** What the last look at other branches found, for one state of the cited file. */
  readonly branches = new LRUCache<string, { at: number; branch: string | undefined }>({
    max: REMEMBERED_ANCHORS,
  });

  constructor(readonly symbols: SymbolFinder) {}
}

interface JudgeContext {
  project: Project;
  checkout: Checkout;
  deadline: number;
  memory: AnchorMemory;
  texts: CitedTexts;
  /** The call is about something else, such as a search for code, and mentions memos in passing. */
  isPassing: boolean;
}

/** Finds the file that each anchor is about in one worktree, and judges it. It serves one call. */
export class AnchorJudge {
  private readonly candidates: RenameCandidates;
  private readonly split = new LRUCache<string, FileLines>({ max: SPLIT_FILES });
  private readonly pacer = new Pacer();
  private readonly branches: OtherBranches;
  private readonly left = { ...BRANCHES_BUDGET };
  private waitedMs = 0;

  constructor(private readonly context: JudgeContext) {
    this.candidates = new RenameCandidates(context.project, context.checkout, context.deadline);
    this.branches = new OtherBranches(context.project, context.checkout, context.memory.files);
  }

  async judge(anchor: Anchor): Promise<AnchorFreshness> {
    if (anchor.origin.worktree === IMPORTED && this.isOffLimits(anchor)) return OFF_LIMITS;
    const here = await this.judgeHere(anchor);
    const branch = holds(here) ? undefined : await this.branchWith(anchor);
    return branch ? { ...here, branch, note: `the cited code is only on branch ${branch}` } : here;
  }

  private async branchWith(anchor: Anchor): Promise<string | undefined> {
    const { project, memory } = this.context;
    const file = this.open(anchor.path);
    const state = file instanceof HubError ? '' : file.hash;
    const key = [project.id, anchor.path, anchor.origin.time, anchor.textHash, state].join('\0');
    const known = memory.branches.get(key);
    const isSpent = this.left.looks <= 0 && this.left.ms <= 0;
    if (isSpent || this.stillHolds(known?.at)) return known?.branch;

    const at = Date.now();
    await this.waitFor(async () => {
      const branch = await this.branches.find(anchor, this.citedText(anchor));
      memory.branches.set(key, { at, branch });
    }).catch(ignoreHubError);
    this.left.looks--;
    this.left.ms -= Date.now() - at;
    return memory.branches.get(key)?.branch;
  }

  private stillHolds(lookedAt = 0): boolean {
    return this.context.isPassing && Date.now() - lookedAt < LOOK_HOLDS_MS;
  }

  /** A look that outlasts a passing call's patience goes on, and the next call has its result. */
  private async waitFor<Found>(look: () => Promise<Found>): Promise<Found> {
    if (!this.context.isPassing) return look();
    const start = Date.now();
    const until = start + PATIENCE_MS - this.waitedMs;
    const ended = until > start && (await untilDeadline(Promise.all([look()]), until));
    this.waitedMs += Date.now() - start;
    if (!ended) throw new HubError('deadline_exceeded', OUT_OF_TIME);
    return ended[0];
  }

  private async judgeHere(anchor: Anchor): Promise<AnchorFreshness> {
    if (this.pacer.isDue()) await this.pacer.rest();
    const path = anchor.link && this.exists(anchor.link) ? anchor.link : anchor.path;
    const file = this.open(path);
    if (file instanceof HubError && this.exists(path))
      return { status: 'missing', note: file.message };
    const inPlace =
      file instanceof HubError
        ? GONE
        : await this.withSymbol(anchor, this.compare(anchor, file).freshness);
    if (inPlace.location) return inPlace;

    try {
      // A file that is still there may be only the stub that a rename left.
      const renamed = await this.followRename(anchor);
      const elsewhere = renamed && (await this.withSymbol(anchor, renamed));
      return elsewhere && (inPlace === GONE || holds(elsewhere)) ? elsewhere : inPlace;
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      const cause = error.code === 'deadline_exceeded' ? 'time ran out' : error.message;
      return {
        ...inPlace,
        note: `${inPlace.note}, and it was not looked for everywhere: ${cause}`,
      };
    }
  }

  /** The diff between what a changed anchor cited and what is there now. */
  diff(
    anchor: Anchor,
    { status, location, file: path }: AnchorFreshness,
    limits: DiffLimits,
  ): string | undefined {
    const before = status === 'changed' ? this.citedText(anchor) : undefined;
    if (before === undefined || path === undefined) return undefined;
    const file = this.open(path);
    if (file instanceof HubError || file.isBinary) return undefined;
    const range = location?.lines;
    const cited = range ? this.linesOf(file).textOf(range) : '';
    return shortDiff(
      before,
      anchor.lines ? cited : file.text,
      this.context.project.encoding,
      limits,
    );
  }

  private async withSymbol(anchor: Anchor, byLines: AnchorFreshness): Promise<AnchorFreshness> {
    const { project, memory, deadline } = this.context;
    const { symbol } = anchor;
    const file = symbol && byLines.file && this.open(byLines.file);
    if (!file || file instanceof HubError) return byLines;
    if (file.hash === anchor.fileHash) return { ...byLines, symbol };
    const found = await memory.symbols
      .find(file, symbol, project.encoding, deadline)
      .catch(ignoreHubError);
    return judgeSymbol(anchor, byLines, found, this.linesOf(file));
  }

  private async followRename(anchor: Anchor): Promise<AnchorFreshness | undefined> {
    const { project, memory } = this.context;
    const key = [
      project.id,
      anchor.path,
      anchor.fileHash,
      anchor.lines?.start,
      anchor.origin.worktree,
    ].join('\0');
    const lastPath = memory.renames.get(key);
    const asBefore = lastPath === undefined ? undefined : this.recognise(anchor, lastPath);
    if (asBefore) return asBefore.freshness;
    if (this.stillHolds(memory.knownMisses.get(key))) return undefined;

    return this.waitFor(async () => {
      const found = await this.searchFor(anchor);
      if (found?.file) memory.renames.set(key, found.file);
      else memory.knownMisses.set(key, Date.now());
      return found;
    });
  }

  private async searchFor(anchor: Anchor): Promise<AnchorFreshness | undefined> {
    const leads = await this.candidates.for(anchor);
    const renamed = leads.renamedTo === undefined ? undefined : this.open(leads.renamedTo);
    if (renamed && !(renamed instanceof HubError)) return this.compare(anchor, renamed).freshness;

    let best: Comparison | undefined;
    for (const path of leads.paths) {
      if (this.pacer.isDue()) await this.pacer.rest();
      checkDeadline(this.context.deadline);
      const found = this.recognise(anchor, path);
      if (found && (!best || found.support > best.support)) best = found;
      if (best?.support === Number.POSITIVE_INFINITY) break;
    }
    return best?.freshness;
  }

  /** Compares the anchor with another file, if that seems to be the cited one under a new name. */
  private recognise(anchor: Anchor, path: string): Comparison | undefined {
    const file = this.open(path);
    if (file instanceof HubError) return undefined;
    const found = this.compare(anchor, file);
    if (file.inode === anchor.origin.inode) return { ...found, support: Number.POSITIVE_INFINITY };

    const neighbours = (anchor.lines?.above.length ?? 0) + (anchor.lines?.below.length ?? 0);
    const needed = Math.max(
      MIN_SUPPORT_ELSEWHERE[holds(found.freshness) ? 'intact' : 'edited'],
      MIN_SUPPORT_ELSEWHERE.shareOfAll * neighbours,
    );
    return found.support >= needed && file.text !== '' ? found : undefined;
  }

  private compare(anchor: Anchor, file: SourceFile): Comparison {
    const { path } = file;
    const found = this.matchIn(file, anchor);
    const lines = found.lines && { start: found.lines.start, end: found.lines.end };
    const hasMoved = path !== anchor.path || lines?.start !== anchor.lines?.start;
    const intactStatus = hasMoved ? 'moved' : 'unchanged';
    const freshness: AnchorFreshness = {
      status: found.isIntact ? intactStatus : 'changed',
      file: path,
    };
    if (anchor.lines && !lines) freshness.note = found.hasStrayCopy ? STRAY_COPY : NOTHING_LEFT;
    else freshness.location = { path, lines };
    return { freshness, support: found.support };
  }

  private citedText({ textHash }: Anchor): string | undefined {
    return textHash === undefined ? undefined : this.context.texts.read(textHash);
  }

  private linesOf(file: SourceFile): FileLines {
    const lines = this.split.get(file.hash) ?? new FileLines(file.text);
    this.split.set(file.hash, lines);
    return lines;
  }

  private matchIn(file: SourceFile, anchor: Anchor): LineMatch {
    const was = anchor.lines;
    if (file.hash === anchor.fileHash) {
      return { isIntact: true, lines: was, support: Number.POSITIVE_INFINITY };
    }
    if (!was) return { isIntact: false, lines: undefined, support: 0 };

    const { matches } = this.context.memory;
    // An imported anchor can claim any hash, so it must not answer for another.
    const claim = anchor.origin.worktree === IMPORTED ? digestOf(anchor) : '';
    const key = [anchor.fileHash, was.start, was.end, file.hash, claim].join();
    const match =
      matches.get(key) ?? locate(this.linesOf(file), this.citedText(anchor) ?? '\n', was);
    matches.set(key, match);
    return match;
  }

  /** No one on this hub has shown that they may read what an imported anchor cites. */
  private isOffLimits({ path, link = path }: Anchor): boolean {
    const { project } = this.context;
    if (!project.offLimits?.length) return false;
    try {
      for (const each of [link, path]) if (this.exists(each)) resolveInProject(project, each, '');
      return false;
    } catch (error) {
      return hasCode(error, 'permission_denied');
    }
  }

  private exists(path: string): boolean {
    return statIfPresent(`${this.context.project.root}/${path}`)?.isFile() === true;
  }

  private open(path: string): SourceFile | HubError {
    try {
      // Whoever wrote the memo could reach the file, and its freshness is the same for every reader.
      return this.context.memory.files.read({ root: this.context.project.root }, path, 'the file');
    } catch (error) {
      if (error instanceof HubError) return error;
      throw error;
    }
  }
}
