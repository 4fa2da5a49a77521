/** A finished search of projects and remotes. The projects' items come first. */
import {
  completenessOf,
  type ListSummary,
  nameSome,
  type PagedResult,
  sumCounts,
  type Warning,
} from '@repohub/core';
import type { RemoteLine } from '../../remotes/confirm-lines.ts';
import { SHARDS_MISSING } from '../../remotes/problems.ts';
import type { RemoteExtent } from '../../remotes/remote-thread.ts';
import type { RemoteHit, RemoteResult } from '../../remotes/search-remote.ts';
import { describeExtent } from '../common/remote-extent.ts';
import { DEFAULT_MAX_MATCHES, type SearchInput } from './input.ts';
import { type SearchItem, type SearchMetadata, STANDING_REMOTE_CODES } from './reply.ts';
import { CRLF_ADVICE, STOP_WARNINGS } from './text-modes.ts';
import type { SearchSnapshot } from './text-snapshot.ts';

const MAX_EXAMPLES = 3;
const BYTES_OF_A_HIT = 300;

export const ONE_REPOSITORY =
  'Paths start at the top of each repository. For one alone, pass root=REMOTE:REPOSITORY.';

const CUTS = {
  limit: 'it has more candidates than one answer holds. Narrow the search',
  time: 'time ran out. Narrow the search, or raise time_limit_ms',
  shards: SHARDS_MISSING,
  ignore_files: 'it did not send all ignore files, so those were not applied',
};

interface Asked {
  remote: string;
  /** Its repositories that were searched on the disk instead, each with its project. */
  local?: { name: string; alias: string }[];
}

type Answered = Asked & RemoteExtent & RemoteResult;

export type RemoteOutcome = Answered | (Asked & { problem: string; isRefusal?: true });

export class SnapshotWithRemotes implements PagedResult<SearchItem, SearchMetadata> {
  readonly summary: ListSummary<SearchMetadata>;
  readonly length: number;
  readonly bytes: number;
  private readonly output: SearchInput['output'];
  private readonly hits: (RemoteHit & { remote: string })[] = [];

  /** `isNews` says whether this agent session has not been told a remark lately. */
  constructor(
    private readonly local: SearchSnapshot,
    outcomes: RemoteOutcome[],
    input: SearchInput,
    isNews: (remark: unknown) => boolean,
  ) {
    this.output = input.mode === 'filename' ? 'files' : input.output;
    const { status, counts, metadata } = local.summary;
    const answers = outcomes.filter((outcome) => 'hits' in outcome);
    const maxMatches = input.max_matches || DEFAULT_MAX_MATCHES;
    let matched = counts.matched ?? 0;
    let isAtLimit = answers.some(({ cutBy }) => cutBy === 'max_matches');
    for (const { remote, hits } of answers) {
      for (const hit of hits) {
        const count = Math.min(hit.count, maxMatches - matched);
        if (count > 0) this.hits.push({ ...hit, count, remote });
        isAtLimit ||= count < hit.count;
        matched += count;
      }
    }
    this.length = this.hits.reduce((sum, hit) => sum + this.itemCountOf(hit), local.length);
    this.bytes = this.hits.reduce(
      (sum, hit) => sum + hit.lines.length + BYTES_OF_A_HIT,
      local.bytes,
    );

    const hasFiles = outcomes.some((outcome) => !('hits' in outcome) || outcome.hasFiles);
    const warnings = local.summary.warnings.flatMap((hint) => {
      if (hint.code !== 'no_files_included')
        return hint.code === 'pattern_is_a_regex' && matched > 0 ? [] : hint;
      return hasFiles ? [] : { ...hint, message: `include matches no file. ${ONE_REPOSITORY}` };
    });
    if (isAtLimit && !warnings.includes(STOP_WARNINGS.max_matches))
      warnings.unshift(STOP_WARNINGS.max_matches);
    const isWhole =
      status === 'ok' && !isAtLimit && outcomes.every((each) => 'hits' in each && !each.cutBy);
    const skips = answers.map(({ skipped, unindexed: { paths } }) =>
      paths.length > 0 ? { ...skipped, unindexed: paths.length } : skipped,
    );
    warnings.push(...outcomes.flatMap(problemsOf), ...originsOf(outcomes, leftOutBy(input)));
    const standing = warnings.filter(({ code }) => STANDING_REMOTE_CODES.includes(code));
    const isTold = standing.length > 0 && !isNews(standing) && matched > 0;
    this.summary = {
      ...completenessOf(isWhole, { matched, files: (counts.files ?? 0) + this.hits.length }),
      warnings,
      metadata: {
        ...metadata,
        engine:
          [metadata.engine, answers.length > 0 && 'zoekt'].filter(Boolean).join('+') || 'none',
        validity: 'unknown',
        files_in_scope: null,
        not_scanned: sumCounts([metadata.not_scanned, ...skips]),
        skips_told: skips.some((counts) => Object.keys(counts).length > 0)
          ? undefined
          : metadata.skips_told,
        remotes_told: isTold || undefined,
      },
    };
  }

  async read(offset: number, count: number, deadline: number): Promise<SearchItem[]> {
    const items = await this.local.read(offset, count, deadline);
    let start = this.local.length;
    for (const hit of this.hits) {
      if (start >= offset + count) break;
      const end = start + this.itemCountOf(hit);
      if (end > offset)
        items.push(
          ...this.itemsOf(hit, Math.max(0, offset - start), Math.min(end, offset + count) - start),
        );
      start = end;
    }
    return items;
  }

  release(): void {
    this.local.release();
  }

  warningsFor(items: SearchItem[]): Warning[] {
    return this.local.warningsFor(items);
  }

  private itemCountOf(hit: RemoteHit): number {
    return this.output === 'lines' ? hit.count : 1;
  }

  private itemsOf(hit: RemoteHit & { remote: string }, from: number, to: number): SearchItem[] {
    const { lines, count, ...names } = hit;
    const base: SearchItem = { ...names, basis: 'remote_index', validity: 'unknown' };
    if (this.output !== 'lines') return [this.output === 'count' ? { ...base, count } : base];
    return (JSON.parse(lines) as RemoteLine[])
      .slice(from, to)
      .map((line) => ({ ...base, ...line }));
  }
}

/** Zoekt is not asked for these, so they cannot be counted as a project's are. */
function leftOutBy({ mode, generated, vendor }: SearchInput): string {
  const kinds = [
    mode !== 'filename' && 'binary and UTF-16 files',
    generated === 'exclude' && 'generated (generated=include)',
    vendor === 'exclude' && 'vendor (vendor=include)',
  ].filter(Boolean);
  return kinds.length > 0 ? ` Not searched there: ${kinds.join(', ')}.` : '';
}

function originsOf(outcomes: RemoteOutcome[], leftOut: string): Warning[] {
  const warnings: Warning[] = [];
  const sources = outcomes.flatMap((each) =>
    'hits' in each ? `${each.remote} (${describeExtent(each)})` : [],
  );
  if (sources.length > 0) {
    const message = `From ${sources.join(' and ')}, lines are those of the commit after @, and may have changed since.${leftOut}`;
    warnings.push({ code: 'remote_index', message });
  }
  const copies = outcomes.flatMap(({ remote, local = [] }) =>
    local.map(({ name, alias }) => `${alias} for ${remote}:${name}`),
  );
  if (copies.length > 0)
    warnings.push({
      code: 'local_checkout',
      message: `Searched here instead: ${nameSome(copies)}.`,
    });
  return warnings;
}

function problemsOf(outcome: RemoteOutcome): Warning[] {
  const { remote } = outcome;
  if (!('hits' in outcome)) {
    const code = outcome.isRefusal ? 'remote_refused' : 'remote_unavailable';
    return [{ code, message: `${remote} was not searched: ${outcome.problem}.` }];
  }
  const { cutBy, unindexed, crlfPaths } = outcome;
  const some = (paths: string[]): string => nameSome(paths, paths.length, MAX_EXAMPLES);
  const warnings: Warning[] = [];
  if (cutBy && cutBy !== 'max_matches')
    warnings.push({ code: 'remote_cut', message: `${remote} answered in part: ${CUTS[cutBy]}.` });
  if (unindexed.paths.length > 0 || (!unindexed.isAll && !cutBy)) {
    const which = [some(unindexed.paths), !unindexed.isAll && 'perhaps files that it did not list'];
    const message = `${remote} lacks the text of ${which.filter(Boolean).join(', and ')}. Zoekt leaves out files that are large, very varied, or under three bytes.`;
    warnings.push({ code: 'remote_unindexed', message });
  }
  if (crlfPaths.length > 0)
    warnings.push({ code: 'crlf_line_ends', message: `${CRLF_ADVICE}: ${some(crlfPaths)}.` });
  return warnings;
}
