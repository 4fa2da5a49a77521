import { checkDeadline, HubError, type Project } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { CitedTexts } from '../store/cited-texts.ts';
import { type Anchor, holds, type Verdict } from './anchor.ts';
import { LineFinder } from './locate.ts';
import { RenameCandidates } from './renames.ts';
import { shortDiff } from './short-diff.ts';
import { type SourceFile, SourceFiles } from './source-file.ts';

const REMEMBERED_ANCHORS = 20_000;
/** How many of their neighbours cited lines must have with them in a file of another name. */
const MIN_SUPPORT_ELSEWHERE = { intact: 1.25, edited: 3 };
const GONE: Verdict = { status: 'missing', note: 'the file is gone' };

/** What outlasts a call. Nothing in it is used without a look at the disk, but for `fruitless`. */
export class AnchorMemory {
  readonly files = new SourceFiles();
  /** Where each lost file was last found. */
  readonly renames = new LRUCache<string, string>({ max: REMEMBERED_ANCHORS });
  /** When each lost file was last looked for in vain. */
  readonly fruitless = new LRUCache<string, number>({ max: REMEMBERED_ANCHORS });
}

export interface JudgeContext {
  project: Project;
  checkout: Checkout;
  deadline: number;
  memory: AnchorMemory;
  texts: CitedTexts;
  /** For how long a file that was not found is taken to be still missing. */
  missingHoldsMs: number;
}

/** Compares anchors with one worktree's files, for one call. */
export class AnchorJudge {
  private readonly candidates: RenameCandidates;
  private readonly finders = new LRUCache<string, LineFinder>({ max: 16 });

  constructor(private readonly context: JudgeContext) {
    this.candidates = new RenameCandidates(context.project, context.checkout, context.deadline);
  }

  async judge(anchor: Anchor): Promise<Verdict> {
    const file = this.open(anchor.path);
    if (!(file instanceof HubError)) return this.compare(anchor, file).verdict;
    if (statIfPresent(`${this.context.project.root}/${anchor.path}`)?.isFile()) {
      return { status: 'missing', note: file.message };
    }
    try {
      return (await this.followRename(anchor)) ?? GONE;
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      const cause = error.code === 'deadline_exceeded' ? 'time ran out' : error.message;
      return { ...GONE, note: `the file is gone, and was not looked for everywhere: ${cause}` };
    }
  }

  /** What a changed anchor held, against what stands there now. */
  diff(anchor: Anchor, { status, place, file: path }: Verdict): string | undefined {
    const before = status === 'changed' ? this.citedText(anchor) : undefined;
    const file = before === undefined || path === undefined ? undefined : this.open(path);
    if (before === undefined || !file || file instanceof HubError || file.isBinary)
      return undefined;
    const range = place?.lines;
    const cited = range ? this.finderFor(file).textOf(range) : '';
    return shortDiff(before, anchor.lines ? cited : file.text, this.context.project.encoding);
  }

  private compare(anchor: Anchor, file: SourceFile): { verdict: Verdict; support: number } {
    const { path } = file;
    const was = anchor.lines;
    const isSameFile = file.hash === anchor.fileHash;
    const cited = was && !isSameFile ? this.citedText(anchor) : undefined;
    const found =
      was && cited !== undefined
        ? this.finderFor(file).locate(cited, was)
        : { isIntact: isSameFile, lines: was, support: isSameFile ? Number.POSITIVE_INFINITY : 0 };

    const lines = found.lines && { start: found.lines.start, end: found.lines.end };
    const hasMoved = path !== anchor.path || lines?.start !== was?.start;
    const intactStatus = hasMoved ? 'moved' : 'unchanged';
    const verdict: Verdict = { status: found.isIntact ? intactStatus : 'changed', file: path };
    if (was && !lines) verdict.note = 'nothing like these lines is left in the file';
    else verdict.place = { path, lines };
    return { verdict, support: found.support };
  }

  private async followRename(anchor: Anchor): Promise<Verdict | undefined> {
    const { project, memory, missingHoldsMs, deadline } = this.context;
    const key = [project.id, anchor.path, anchor.fileHash, anchor.lines?.start].join('\0');
    const lastPath = memory.renames.get(key);
    const asBefore = lastPath === undefined ? undefined : this.recognise(anchor, lastPath);
    if (asBefore) return asBefore;
    if (Date.now() - (memory.fruitless.get(key) ?? 0) < missingHoldsMs) return undefined;

    let best: Verdict | undefined;
    for (const path of await this.candidates.for(anchor)) {
      checkDeadline(deadline);
      const verdict = this.recognise(anchor, path);
      if (verdict && (!best || holds(verdict))) best = verdict;
      if (best && (holds(best) || this.isSameInode(anchor, path))) break;
    }
    if (best?.file) memory.renames.set(key, best.file);
    else memory.fruitless.set(key, Date.now());
    return best;
  }

  /** The verdict on a file of another name, if there is reason to take it for the cited one. */
  private recognise(anchor: Anchor, path: string): Verdict | undefined {
    const file = this.open(path);
    if (file instanceof HubError) return undefined;
    const { verdict, support } = this.compare(anchor, file);
    const needed = MIN_SUPPORT_ELSEWHERE[holds(verdict) ? 'intact' : 'edited'];
    const isAlike = support >= needed && file.text !== '';
    return isAlike || file.inode === anchor.origin.inode ? verdict : undefined;
  }

  private isSameInode(anchor: Anchor, path: string): boolean {
    const file = this.open(path);
    return !(file instanceof HubError) && file.inode === anchor.origin.inode;
  }

  private citedText({ textHash }: Anchor): string | undefined {
    return textHash === undefined ? undefined : this.context.texts.read(textHash);
  }

  private finderFor(file: SourceFile): LineFinder {
    const finder = this.finders.get(file.hash) ?? new LineFinder(file.text);
    this.finders.set(file.hash, finder);
    return finder;
  }

  private open(path: string): SourceFile | HubError {
    try {
      return this.context.memory.files.read(this.context.project.root, path, 'the file');
    } catch (error) {
      if (error instanceof HubError) return error;
      throw error;
    }
  }
}
