import { checkDeadline, HubError, type Project } from '@repohub/core';
import { Pacer, statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { CitedTexts } from '../store/cited-texts.ts';
import { type Anchor, holds, type Verdict } from './anchor.ts';
import { AnchorComparer, type Comparison } from './compare.ts';
import type { Location } from './locate.ts';
import { RenameCandidates } from './renames.ts';
import { shortDiff } from './short-diff.ts';
import { type SourceFile, SourceFiles } from './source-file.ts';
import { type SymbolFinder, verdictOnSymbol } from './symbols.ts';

const REMEMBERED_ANCHORS = 20_000;
/** How many of their neighbours cited lines must have with them in a file of another name. */
const MIN_SUPPORT_ELSEWHERE = { intact: 1.25, edited: 3, shareOfAll: 0.4 };
const GONE: Verdict = { status: 'missing', note: 'the file is gone' };

/** What outlasts a call. Nothing in it is used without a look at the disk, but for `fruitless`. */
export class AnchorMemory {
  readonly files = new SourceFiles();
  readonly locations = new LRUCache<string, Location>({ max: REMEMBERED_ANCHORS });
  /** Where each lost file was last found. */
  readonly renames = new LRUCache<string, string>({ max: REMEMBERED_ANCHORS });
  /** When each lost file was last looked for in vain. */
  readonly fruitless = new LRUCache<string, number>({ max: REMEMBERED_ANCHORS });

  constructor(readonly symbols: SymbolFinder) {}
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

/** Finds the file that each anchor is about in one worktree, and judges it. It serves one call. */
export class AnchorJudge {
  private readonly candidates: RenameCandidates;
  private readonly comparer: AnchorComparer;
  private readonly pacer = new Pacer();

  constructor(private readonly context: JudgeContext) {
    this.candidates = new RenameCandidates(context.project, context.checkout, context.deadline);
    this.comparer = new AnchorComparer(context.texts, context.memory.locations);
  }

  async judge(anchor: Anchor): Promise<Verdict> {
    if (this.pacer.isDue()) await this.pacer.rest();
    const path = anchor.link && this.exists(anchor.link) ? anchor.link : anchor.path;
    const file = this.open(path);
    if (file instanceof HubError && this.exists(path))
      return { status: 'missing', note: file.message };
    const inPlace =
      file instanceof HubError
        ? GONE
        : await this.withSymbol(anchor, this.comparer.compare(anchor, file).verdict);
    if (inPlace.place) return inPlace;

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

  /** What a changed anchor held, against what stands there now. */
  diff(anchor: Anchor, { status, place, file: path }: Verdict): string | undefined {
    const before = status === 'changed' ? this.comparer.citedText(anchor) : undefined;
    if (before === undefined || path === undefined) return undefined;
    const file = this.open(path);
    if (file instanceof HubError || file.isBinary) return undefined;
    const range = place?.lines;
    const cited = range ? this.comparer.linesOf(file).textOf(range) : '';
    return shortDiff(before, anchor.lines ? cited : file.text, this.context.project.encoding);
  }

  private async withSymbol(anchor: Anchor, byLines: Verdict): Promise<Verdict> {
    const { project, memory, deadline } = this.context;
    const { symbol } = anchor;
    const file = symbol && byLines.file && this.open(byLines.file);
    if (!file || file instanceof HubError) return byLines;
    if (file.hash === anchor.fileHash) return { ...byLines, symbol };
    const found = await memory.symbols
      .find(file, symbol, project.encoding, deadline)
      .catch((error: unknown) => {
        if (error instanceof HubError) return undefined;
        throw error;
      });
    return verdictOnSymbol(anchor, byLines, found, this.comparer.linesOf(file));
  }

  private async followRename(anchor: Anchor): Promise<Verdict | undefined> {
    const { project, memory, missingHoldsMs } = this.context;
    const key = [project.id, anchor.path, anchor.fileHash, anchor.lines?.start].join('\0');
    const lastPath = memory.renames.get(key);
    const asBefore = lastPath === undefined ? undefined : this.recognise(anchor, lastPath);
    if (asBefore) return asBefore.verdict;
    if (Date.now() - (memory.fruitless.get(key) ?? 0) < missingHoldsMs) return undefined;

    const found = await this.searchFor(anchor);
    if (found?.file) memory.renames.set(key, found.file);
    else memory.fruitless.set(key, Date.now());
    return found;
  }

  private async searchFor(anchor: Anchor): Promise<Verdict | undefined> {
    const leads = await this.candidates.for(anchor);
    const renamed = leads.renamedTo === undefined ? undefined : this.open(leads.renamedTo);
    if (renamed && !(renamed instanceof HubError))
      return this.comparer.compare(anchor, renamed).verdict;

    let best: Comparison | undefined;
    for (const path of leads.paths) {
      if (this.pacer.isDue()) await this.pacer.rest();
      checkDeadline(this.context.deadline);
      const found = this.recognise(anchor, path);
      if (found && (!best || found.support > best.support)) best = found;
      if (best?.support === Number.POSITIVE_INFINITY) break;
    }
    return best?.verdict;
  }

  /** The comparison with a file of another name, if there is reason to take it for the cited one. */
  private recognise(anchor: Anchor, path: string): Comparison | undefined {
    const file = this.open(path);
    if (file instanceof HubError) return undefined;
    const found = this.comparer.compare(anchor, file);
    if (file.inode === anchor.origin.inode) return { ...found, support: Number.POSITIVE_INFINITY };

    const neighbours = (anchor.lines?.above.length ?? 0) + (anchor.lines?.below.length ?? 0);
    const needed = Math.max(
      MIN_SUPPORT_ELSEWHERE[holds(found.verdict) ? 'intact' : 'edited'],
      MIN_SUPPORT_ELSEWHERE.shareOfAll * neighbours,
    );
    return found.support >= needed && file.text !== '' ? found : undefined;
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
