import {
  type CitedFile,
  HubError,
  type ListSummary,
  type PagedResult,
  printable,
  type Target,
  type Warning,
} from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';
import {
  bytesOf,
  FILE_FIELDS,
  lineAt,
  type MatchBatch,
  release,
  viewsOf,
} from '../../text/scan/match-batch.ts';
import type { ContextRequest } from '../../text/scan/scan-thread.ts';
import { noteMemosOnce } from '../common/note-memos.ts';
import { locate } from '../common/roots.ts';
import { type SearchInput, sidesOf } from './input.ts';
import type { SearchItem, SearchMetadata } from './reply.ts';
import { type ProjectResult, summarise } from './text-modes.ts';

/** A search that has used all its time still gets this long for the context of what it found. */
const MIN_CONTEXT_TIME_MS = 500;

/** A regex that has a line's start, or starts with white space. */
const INDENTATION_IN_REGEX = /(?<![[\\])\^|^[[(?:]*(?:\s|\\[st])/;

interface Part {
  result: ProjectResult;
  batch: MatchBatch;
  /** How many items it gives. */
  length: number;
}

interface FileItems extends CitedFile {
  encoding: string;
  items: SearchItem[];
  uncheckedTime: number;
}

/** A finished search. It holds the matching lines; context is read when a page needs it. */
export class SearchSnapshot implements PagedResult<SearchItem, SearchMetadata> {
  readonly summary: ListSummary<SearchMetadata>;
  readonly length: number;
  readonly bytes: number;
  private readonly output: SearchInput['output'];
  /** How many lines are shown on each side of a match, and the larger of the two. */
  private readonly sides: { before: number; after: number };
  private readonly contextLines: number;
  private readonly parts: Part[];
  private readonly searchedAt = Date.now();

  constructor(
    private readonly service: SearchService,
    private readonly target: Target,
    input: SearchInput,
    results: ProjectResult[],
    private readonly session?: string,
  ) {
    this.summary = summarise(results, target, input);
    const { metadata } = this.summary;
    if (concernsLayout(input)) metadata.layout_matters = true;
    const reasons = Object.keys(metadata.not_scanned).sort();
    const { project, group } = metadata.scope;
    const isKnown =
      reasons.length > 0 && !service.reminders.isDue(session, [project, group, reasons]);
    if (isKnown && !results.some((result) => result.mayHaveSkippedMatch))
      metadata.skips_told = true;
    this.output = input.mode === 'filename' ? 'files' : input.output;
    this.sides = sidesOf(input);
    const { before, after } = this.sides;
    this.contextLines = this.output === 'lines' ? Math.max(before, after) : 0;
    this.parts = partsOf(results, this.output);
    this.length = this.parts.reduce((sum, part) => sum + part.length, 0);
    this.bytes = this.parts.reduce((sum, part) => sum + bytesOf(part.batch), 0);
  }

  async read(offset: number, count: number, deadline: number): Promise<SearchItem[]> {
    const files: FileItems[] = [];
    let partStart = 0;
    for (const part of this.parts) {
      const from = Math.max(0, offset - partStart);
      const to = Math.min(part.length, offset + count - partStart);
      const own = from < to ? this.readPart(part, from, to) : [];
      await this.refuseUnseenWrites(part.result, own);
      files.push(...own);
      partStart += part.length;
    }
    if (this.contextLines > 0 && files.length > 0) await this.addContext(files, deadline);
    await noteMemosOnce(this.service, files, this.output === 'count' ? undefined : this.session);
    return files.flatMap((file) => file.items);
  }

  release(): void {
    for (const { batch } of this.parts) viewsOf(batch).forEach(release);
  }

  warningsFor(items: SearchItem[]): Warning[] {
    const warnings: Warning[] = [];
    if (items.some((item) => item.clipped))
      warnings.push({ code: 'lines_clipped', message: 'Long lines are cut, where … stands.' });
    if (this.contextLines > 0 && items.some((item) => !item.context_before)) {
      const message = 'Some matches have no context: the file has changed since, or time ran out.';
      warnings.push({ code: 'context_unavailable', message });
    }
    if (this.output === 'lines' && this.length < (this.summary.counts.matched ?? 0)) {
      const message = `All matches are counted, but only the first ${this.length} can be paged.`;
      warnings.push({ code: 'too_many_to_page', message });
    }
    return warnings;
  }

  private readPart({ result, batch }: Part, from: number, to: number): FileItems[] {
    const { output } = this;
    const paths = batch.paths.split('\0');
    const files: FileItems[] = [];
    for (let file = 0, position = 0; position < to; file++) {
      const first = batch.files[file * FILE_FIELDS] as number;
      const count = batch.files[file * FILE_FIELDS + 1] as number;
      const end = position + (output === 'lines' ? count : 1);
      const path = paths[file] as string;
      const items: SearchItem[] = [];
      for (let item = Math.max(from, position); item < Math.min(to, end); item++) {
        const base = this.itemFor(result, path);
        if (output === 'lines') items.push({ ...base, ...lineAt(batch, first + item - position) });
        else items.push(output === 'count' ? { ...base, count } : base);
      }
      const uncheckedTime = batch.uncheckedTimes[file] ?? 0;
      if (items.length > 0)
        files.push({
          project: result.project,
          encoding: result.encoding,
          path,
          items,
          uncheckedTime,
        });
      position = end;
    }
    return files;
  }

  /** The search has checked only the files of its first page on the disk. */
  private async refuseUnseenWrites(
    { project, startedAt }: ProjectResult,
    shown: FileItems[],
  ): Promise<void> {
    const files = shown.flatMap(({ path, uncheckedTime: ctimeMs }) =>
      ctimeMs ? { path, ctimeMs } : [],
    );
    if (files.length === 0) return;
    const written = await this.service.run('findUnseenWrite', { project, files, time: startedAt });
    if (written === undefined) return;
    const message = `${printable(written)} had been written without a file event, so this search is out of date. Repeat the first call.`;
    throw new HubError('cursor_expired', message);
  }

  private itemFor({ project }: ProjectResult, path: string): SearchItem {
    const source_ref = `source:mutable:${path}`;
    return { ...locate(this.target, project, path), source_ref, basis: 'observed' };
  }

  private async addContext(files: FileItems[], deadline: number): Promise<void> {
    const radius = this.contextLines;
    const requests = files.map(
      ({ project, encoding, path, items }): ContextRequest => ({
        file: `${project.root}/${path}`,
        encoding,
        lines: items.map((item) => item.line as number),
        radius,
        searchedAt: this.searchedAt,
      }),
    );
    const job = { requests, deadline: Math.max(deadline, Date.now() + MIN_CONTEXT_TIME_MS) };
    const contexts = await this.service.run('readContext', job);
    files.forEach(({ items }, index) => {
      const texts = contexts[index];
      if (!texts) return;
      for (const item of items) {
        const line = item.line as number;
        if (!item.clipped && texts.get(line) !== item.text) continue;
        item.context_before = linesBetween(texts, line - this.sides.before, line - 1);
        item.context_after = linesBetween(texts, line + 1, line + this.sides.after);
      }
    });
  }
}

function concernsLayout({ mode, multiline, pattern = '' }: SearchInput): boolean {
  return multiline || (mode === 'regex' ? INDENTATION_IN_REGEX : /^\s/).test(pattern);
}

/** Lines can be paged only up to the first that was not kept. */
function partsOf(results: ProjectResult[], output: SearchInput['output']): Part[] {
  const parts: Part[] = [];
  for (const result of results) {
    for (const batch of result.batches) {
      const length = output === 'lines' ? batch.readableCount : batch.files.length / FILE_FIELDS;
      parts.push({ result, batch, length });
      if (output === 'lines' && length < batch.matchCount) return parts;
    }
  }
  return parts;
}

function linesBetween(texts: Map<number, string>, first: number, last: number): string[] {
  const lines = Array.from({ length: last - first + 1 }, (_, index) => texts.get(first + index));
  return lines.filter((text) => text !== undefined);
}
