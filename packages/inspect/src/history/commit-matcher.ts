import { preview } from '@repohub/core';
import { GlobFilter } from '@repohub/core/files';
import type { HistoryChannel, HistoryHit, HistoryQuery } from '@repohub/core/git';
import type { ChangedLine, Commit, LogListener } from './log-parser.ts';

const MAX_TEXT_LENGTH = 200;
const NAMED_FILES = 5;
const CHANGES: Record<string, HistoryHit['change']> = { A: 'added', D: 'removed', R: 'renamed' };

/** Collects the hits of the commits that a log lists. */
export class CommitMatcher implements LogListener {
  readonly hits: HistoryHit[] = [];
  commitCount = 0;
  lastDate: string | undefined;
  private lines: { first: ChangedLine; count: number; paths: Set<string> } | undefined;
  private readonly filter: GlobFilter | undefined;
  private readonly needsFile: boolean;

  constructor(
    private readonly channels: HistoryChannel[],
    private readonly matches: (text: string) => boolean,
    { include, exclude }: Pick<HistoryQuery, 'include' | 'exclude'>,
  ) {
    const hasGlobs = include.length + exclude.length > 0;
    this.needsFile = include.length > 0;
    this.filter = hasGlobs ? new GlobFilter(include, exclude) : undefined;
  }

  changedLine(line: ChangedLine): void {
    if (!this.matches(line.text) || this.filter?.admits(line.path) === false) return;
    this.lines ??= { first: line, count: 0, paths: new Set() };
    this.lines.count++;
    this.lines.paths.add(line.path);
  }

  commit({ id, parent, date, author, message, files: all }: Commit): void {
    const { channels, filter, lines, matches } = this;
    this.lines = undefined;
    this.commitCount++;
    this.lastDate = date;
    const files = filter
      ? all.filter(
          ({ path, renamedFrom = path }) => filter.admits(path) || filter.admits(renamedFrom),
        )
      : all;
    // A merge lists no files, so it passes any `exclude` and fails any `include`.
    if (files.length === 0 && (all.length > 0 || this.needsFile)) return;

    const add = (channel: HistoryChannel, text: string, more: Partial<HistoryHit> = {}): void => {
      const holder = more.change === 'removed' ? parent : id;
      const source_ref = more.path === undefined ? `git:${id}` : `git:${holder}:${more.path}`;
      const texts = {
        author,
        subject: preview(message[0] ?? '', MAX_TEXT_LENGTH),
        text: preview(text, MAX_TEXT_LENGTH),
      };
      // A copy is kept, because a slice of the log's text would keep all of that text in memory.
      this.hits.push(
        structuredClone({ channel, revision: id, date, ...texts, source_ref, ...more }),
      );
    };
    const said = channels.includes('commit')
      ? (message.length > 0 ? message : ['']).find(matches)
      : undefined;
    if (said !== undefined) add('commit', said);

    const named = channels.includes('path')
      ? files.filter(
          ({ path, renamedFrom }) =>
            matches(path) || (renamedFrom !== undefined && matches(renamedFrom)),
        )
      : [];
    const [file] = named;
    if (file) {
      const { path, status, renamedFrom } = file;
      const others = othersOf(
        named.length,
        named.map((each) => each.path),
      );
      add('path', renamedFrom ? `${renamedFrom} -> ${path}` : path, {
        path,
        change: CHANGES[status] ?? 'modified',
        ...others,
      });
    }
    if (lines) {
      const { text, ...place } = lines.first;
      add('diff', text, { ...place, ...othersOf(lines.count, [...lines.paths]) });
    }
  }
}

function othersOf(count: number, paths: string[]): Pick<HistoryHit, 'count' | 'also_in'> {
  return {
    count: count > 1 ? count : undefined,
    also_in: paths.length > 1 ? paths.slice(1, NAMED_FILES + 1) : undefined,
  };
}
