/** Searches one project's history, in a thread. The pattern is matched here, and never reaches Git. */
import { HubError, plural, preview, previewAround, type Warning } from '@repohub/core';
import { GlobFilter } from '@repohub/core/files';
import {
  Checkout,
  type HistoryChannel,
  type HistoryHit,
  type HistoryQuery,
  type HistoryResult,
} from '@repohub/core/git';
import { pathAsWritten } from '../common/given-paths.ts';
import { type LineBlock, type LineMatcher, LineSplitter, lineMatcher } from '../common/lines.ts';
import {
  type ChangedLine,
  type Commit,
  LOG_FORMAT,
  type LogListener,
  LogParser,
  PLAIN_DIFFS,
} from './log-parser.ts';

const MAX_LINE_BYTES = 8 * 1024 * 1024;

const DAY_SECONDS = 86_400;
const SECONDS: Record<string, number> = {
  minute: 60,
  hour: 3600,
  day: DAY_SECONDS,
  week: 7 * DAY_SECONDS,
  month: 30 * DAY_SECONDS,
  year: 365 * DAY_SECONDS,
};
const AGO = /^(\d{1,4})[ .](minute|hour|day|week|month|year)s?(?:[ .]ago)?$/i;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i;

const MAX_TEXT_LENGTH = 200;
const NAMED_FILES = 5;
const CHANGES: Record<string, HistoryHit['change']> = { A: 'added', D: 'removed', R: 'renamed' };

export async function searchHistory(job: HistoryQuery): Promise<HistoryResult> {
  const { project, revision } = job;
  const { alias } = project;
  const within = pathAsWritten(project, job.root, 'root');
  const matcher = new CommitMatcher(
    job.channels,
    lineMatcher(job.pattern, job.isRegex, job.caseSensitive),
    job,
  );
  const dates = dateOptions(job);
  const checkout = new Checkout(project.root, job.deadline);

  if (!checkout.isInRepository)
    return nothing('unsupported', 'not_a_repository', `${alias} is in no Git repository.`);
  const [isShallow, head] = await Promise.all([checkout.isShallow(), checkout.head()]);
  if (isShallow === undefined) {
    return nothing(
      'unsupported',
      'git_unavailable',
      `The history of ${alias} cannot be read. ${checkout.problem ?? 'Check that git status works there.'}`,
    );
  }
  if (!head && revision === 'HEAD')
    return nothing('ok', 'no_commits', `${alias} has no commit yet.`);

  // With any path, even ".", Git leaves out merges and empty commits.
  const paths = within === '' && checkout.isAtTop ? [] : [within || '.'];
  const args = [...logOptions(job), ...dates, await rangeOf(checkout, revision), '--', ...paths];
  const failure = await readLog(checkout, args, matcher, job);
  const warnings = failure ? [stopWarning(job, matcher, failure)] : [];
  if (matcher.hits.length > job.limit) {
    warnings.push({
      code: 'max_matches_reached',
      message: 'The search stopped at max_matches. Narrow it, or go on with until.',
    });
  }
  if (isShallow) {
    const message = `${alias} is a shallow clone: older commits are missing, and the oldest seems to add every file. git fetch --unshallow gets them.`;
    warnings.push({ code: 'shallow_clone', message });
  }
  const status = warnings.length > 0 ? 'partial' : 'ok';
  if (status === 'ok' && matcher.commitCount === 0) {
    return nothing(
      status,
      'no_commits',
      `No commit of ${alias} is within that revision, those dates and that root.`,
    );
  }
  return {
    status,
    hits: matcher.hits.slice(0, job.limit),
    commitsRead: matcher.commitCount,
    warnings,
  };
}

function logOptions({ channels, include, exclude }: HistoryQuery): string[] {
  const needsFiles = channels.includes('path') || include.length + exclude.length > 0;
  const content = [
    ...(needsFiles ? ['--raw'] : []),
    ...(channels.includes('diff') ? ['--patch', '--unified=0', '--inter-hunk-context=0'] : []),
  ];
  return ['log', LOG_FORMAT, ...PLAIN_DIFFS, ...content];
}

async function readLog(
  checkout: Checkout,
  args: string[],
  matcher: CommitMatcher,
  { limit, project: { offLimits } }: HistoryQuery,
): Promise<string | undefined> {
  const parser = new LogParser(matcher);
  const splitter = new LineSplitter(MAX_LINE_BYTES);
  const take = (block: LineBlock | undefined): boolean => {
    for (const line of block?.bytes.toString().split('\n') ?? []) parser.take(line);
    return matcher.hits.length <= limit;
  };
  const failure = await checkout.stream(args, (chunk) => take(splitter.push(chunk)), offLimits);
  // A commit that was cut short would be miscounted.
  if (!failure && take(splitter.end())) parser.end();
  return failure;
}

function stopWarning(
  { project: { alias }, deadline, channels }: HistoryQuery,
  { commitCount, lastDate }: CommitMatcher,
  failure: string,
): Warning {
  const reach = `after ${plural(commitCount, 'commit')} of ${alias}${lastDate ? `, back to ${lastDate}` : ''}`;
  if (Date.now() < deadline)
    return { code: 'git_failed', message: `Git stopped ${reach}. ${failure}` };
  const faster = channels.includes('diff') ? ' match_kind commit or path is far faster.' : '';
  return {
    code: 'time_limit_reached',
    message: `Time ran out ${reach}. Go on with until, or narrow root.${faster}`,
  };
}

function nothing(status: HistoryResult['status'], code: string, message: string): HistoryResult {
  return { status, hits: [], commitsRead: 0, warnings: [{ code, message }] };
}

/** Takes one revision, `old..new` or `one...other`. Git gets only the hashes. */
async function rangeOf(checkout: Checkout, given: string): Promise<string> {
  const [, before, dots, after] = /^(.*?)(\.\.\.?)(.*)$/s.exec(given) ?? [];
  const commitOf = async (revision: string): Promise<string> => {
    const commit = await checkout.commitOf(revision || 'HEAD');
    if (commit) return commit;
    const message = `revision ${JSON.stringify(revision)} names no commit. Give a branch, a tag, a hash, or a range such as v1..HEAD.`;
    throw new HubError('invalid_argument', message);
  };
  return dots
    ? `${await commitOf(before ?? '')}${dots}${await commitOf(after ?? '')}`
    : commitOf(given);
}

/** Dates are parsed here, because Git takes any text, even a mistake, for some date. */
function dateOptions({ since, until }: { since?: string; until?: string }): string[] {
  return [
    ...(since ? [`--max-age=${secondsOf(since, 'since', '00:00:00')}`] : []),
    ...(until ? [`--min-age=${secondsOf(until, 'until', '23:59:59')}`] : []),
  ];
}

function secondsOf(given: string, field: string, usualTime: string): number {
  const text = given.trim().replace(/^yesterday$/i, '1 day ago');
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  const [, day, time = usualTime, zone = 'Z'] = MOMENT.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  const isDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const ago = Date.now() / 1000 - Number(count) * (SECONDS[unit.toLowerCase()] ?? 0);
  const seconds = isDay ? Date.parse(`${day}T${time}${zone}`) / 1000 : ago;
  if (!Number.isNaN(seconds)) return Math.max(0, Math.floor(seconds));
  const message = `${field} ${JSON.stringify(given)} is no date. Write 2026-01-31, 2026-01-31T09:00:00+01:00 or "2 weeks ago".`;
  throw new HubError('invalid_argument', message);
}

/** Collects the hits of the commits that a log lists. */
class CommitMatcher implements LogListener {
  readonly hits: HistoryHit[] = [];
  commitCount = 0;
  lastDate: string | undefined;
  private lines: { first: ChangedLine; count: number; paths: Set<string> } | undefined;
  private readonly filter: GlobFilter | undefined;
  private readonly needsFile: boolean;

  constructor(
    private readonly channels: HistoryChannel[],
    private readonly matcher: LineMatcher,
    { include, exclude }: Pick<HistoryQuery, 'include' | 'exclude'>,
  ) {
    const hasGlobs = include.length + exclude.length > 0;
    this.needsFile = include.length > 0;
    this.filter = hasGlobs ? new GlobFilter(include, exclude) : undefined;
  }

  changedLine(line: ChangedLine): void {
    if (!this.matcher.matches(line.text) || this.filter?.admits(line.path) === false) return;
    this.lines ??= { first: line, count: 0, paths: new Set() };
    this.lines.count++;
    this.lines.paths.add(line.path);
  }

  commit({ id, parent, date, author, message, files: all }: Commit): void {
    const { channels, filter, lines } = this;
    const { matches, locate } = this.matcher;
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
        text: previewAround(
          text,
          MAX_TEXT_LENGTH,
          text.length > MAX_TEXT_LENGTH ? locate(text) : 0,
        ),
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
