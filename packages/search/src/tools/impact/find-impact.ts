import {
  defineTool,
  HubError,
  limitField,
  nameSome,
  namesFor,
  PATH_NAMES,
  type Project,
  pathField,
  plural,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
  type Warning,
} from '@repohub/core';
import * as z from 'zod';
import type { Impact, SymbolToFollow } from '../../code/impact/find-impact.ts';
import { noTotals } from '../../code/references/describer.ts';
import { BASES } from '../../code/references/marks.ts';
import { withoutMark } from '../../code/symbols/chunk-keys.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import type { NavigationJob } from '../../service/index-thread.ts';
import type { SearchService } from '../../service/search-service.ts';
import { MAX_FOUND, remarksOf } from '../common/code-replies.ts';
import { gapWarnings } from '../common/gathered-hits.ts';
import { describeAbsence, serverRemarks } from '../common/server-remarks.ts';
import {
  changedItemsOf,
  collectedFirst,
  diagnosticsOf,
  referenceOf,
  referencesOfChange,
  testOf,
} from './impact-parts.ts';
import { describeNameInText, type ImpactReply, renderImpact } from './impact-reply.ts';
import { type ImpactSubject, impactSubjectOf } from './impact-subject.ts';

/** A language server may have to load the project and check its files. */
const TIME_LIMIT_MS = 20_000;
const DEFAULT_LIMIT = 30;
const LEAST_TEST_FILES = 10;
const MAX_MEMOS = 10;
const IDENTIFIER = /^[\p{L}_$#][\p{L}\p{N}_$]*$/u;

const name = z
  .string()
  .trim()
  .min(1)
  .max(1024)
  .refine((text) => !/[\0\n]/.test(text), 'must be on one line, with no NUL');
const input = z.strictObject({
  symbol_name: name
    .optional()
    .describe(
      'Ask about this symbol instead. It is a name such as `add` or `Cart.add`, or a chunk id.',
    ),
  symbol_key: name.optional().describe('Another name for `symbol_name`.'),
  file: pathField
    .optional()
    .describe(
      'With `line`, the symbol there; with `symbol_name`, its file; alone, all its symbols.',
    ),
  line: z.int().min(1).optional().describe('A line of `file`.'),
  language: z.string().max(64).optional().describe('Chooses among definitions of one name.'),
  base: name.optional().meta({ default: 'HEAD' }).describe('Commit or branch to compare with.'),
  rename_to: name
    .regex(IDENTIFIER, 'must be one name, with no qualifier')
    .optional()
    .describe('Gives its rename as a diff for `git apply`. No file is edited.'),
  limit: limitField(MAX_FOUND).describe(
    'The most errors, references and changed symbols; 30 if not given. A third as many test files, and at least 10.',
  ),
  ...targetFields,
});

type ImpactInput = z.output<typeof input>;

export function impactTool(service: SearchService): Tool {
  return defineTool({
    name: 'find_impact',
    description:
      'With no argument, what your edits affect: users, new compiler errors, tests to run, ' +
      'outdated checks and memos. Or those of one symbol; rename_to gives its rename as a diff.',
    whenToUse: 'after editing, see what broke and what to test. Before, see what a symbol affects.',
    input,
    daily: ['symbol_name', 'rename_to', 'base'],
    aliases: {
      ...namesFor('file', ...PATH_NAMES),
      ...namesFor('symbol_name', 'symbol', 'name', 'chunk_id'),
    },
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderImpact,

    async handler(given, call): Promise<ImpactReply> {
      const target = await call.target();
      const isOfSymbol = given.symbol_name ?? given.symbol_key ?? given.file;
      refuseMisfits(given, Boolean(isOfSymbol));
      if (!isOfSymbol)
        return new ImpactCall(service, onlyProjectOf(target), given, call).ofChange();
      const subject = await impactSubjectOf(service, target, given, call);
      if ('candidates' in subject) {
        const note = 'That name has several definitions. Give one of these as symbol_name.';
        return { ambiguous: true, candidates: subject.candidates, references: [], note };
      }
      const impact = new ImpactCall(service, subject.project, given, call);
      return given.rename_to
        ? impact.ofRename(subject, given.rename_to)
        : impact.ofSymbol(subject, target);
    },
  });
}

function refuseMisfits({ file, line, base, rename_to }: ImpactInput, isOfSymbol: boolean): void {
  const [misfit] = [
    line && !file && 'line needs file.',
    base && isOfSymbol && "base is for the worktree's changes. Pass it without a symbol or file.",
    rename_to && !isOfSymbol && 'rename_to needs symbol_name, or file and line.',
  ].filter(Boolean);
  if (misfit) throw new HubError('invalid_argument', misfit);
}

function onlyProjectOf({ projects }: Target): Project {
  if (projects.length === 1) return projects[0] as Project;
  const message = 'Changes belong to one worktree. Pass project.';
  throw new HubError('scope_required', message, {
    available_projects: projects.map(({ alias }) => alias),
  });
}

/** Answers one call about one project. */
class ImpactCall {
  private readonly limit: number;
  private readonly job: NavigationJob;

  constructor(
    private readonly service: SearchService,
    private readonly project: Project,
    private readonly input: ImpactInput,
    private readonly call: ToolCall,
  ) {
    const { deadline } = call;
    this.limit = input.limit || DEFAULT_LIMIT;
    const enough = Math.max(LEAST_TEST_FILES, Math.ceil(this.limit / 3));
    this.job = { project, filters: DEFAULT_FILTERS, rootField: 'project', enough, deadline };
  }

  async ofChange(): Promise<ImpactReply> {
    const { service, project, job, limit, input } = this;
    const [impact, checks] = await Promise.all([
      service.run('impactOfChange', { ...job, base: input.base }),
      service.needs.checks.outdatedChecks(project, job.deadline),
    ]);
    const { commit, unreadCount, unfollowedCount } = impact;
    const changed = changedItemsOf(impact);
    const { references, leftOut } = referencesOfChange(impact, limit);
    const { notes, warnings, ...shared } = await this.testsAndMemos(impact, true);
    const counts = [
      [changed.length - limit, 'changed symbol'],
      [leftOut, 'reference'],
    ] as const;
    const more = counts
      .filter(([count]) => count > 0)
      .map(([count, noun]) => plural(count, `more ${noun}`));
    const shown = changed.slice(0, limit);
    const isShown = new Set(shown.map(({ file, symbol }) => `${file}#${symbol}`));
    return {
      base: commit?.slice(0, 10),
      changed: shown,
      references: references.filter(({ uses = '' }) => isShown.has(uses)),
      ...diagnosticsOf(impact, limit),
      ...shared,
      checks,
      ...remarksOf(
        [
          changed.length === 0 &&
            `Nothing differs from ${input.base ?? 'HEAD'}.${input.base ? '' : ' For committed work, pass base.'}`,
          more.length > 0 &&
            `Left out: ${more.join(' and ')}.${limit < MAX_FOUND ? ' Raise limit.' : ''}`,
          ...notes,
        ],
        [
          ...warnings,
          ...(unreadCount + unfollowedCount > 0
            ? [
                {
                  code: 'change_too_large',
                  message: `The change is too large to follow whole: ${plural(unreadCount, 'file')} were not compared, and the users of ${plural(unfollowedCount, 'symbol')} not looked for. Run whole checks.`,
                },
              ]
            : []),
        ],
      ),
    };
  }

  async ofSymbol(
    { id, symbols, warnings: own }: ImpactSubject,
    { group }: Target,
  ): Promise<ImpactReply> {
    const impact = await this.service.run('impactOfSymbols', { ...this.job, symbols });
    // What a file uses of itself says nothing of its impact.
    const hits =
      symbols.length > 1
        ? impact.hits.filter(({ path }) => path !== symbols[0]?.path)
        : impact.hits;
    const totals = noTotals();
    for (const { basis } of hits) totals[basis]++;
    const { notes, warnings, ...shared } = await this.testsAndMemos(impact, false);
    const ofServers = serverRemarks(impact.servers, "so this is the hub's own answer");
    const { limit } = this;
    const shown = BASES.flatMap((basis) => hits.filter((hit) => hit.basis === basis)).slice(
      0,
      limit,
    );
    const { namesake: _, ...counts } = totals;
    return {
      resolved_symbol: id,
      references: shown.map((hit) => referenceOf(hit, true)),
      totals: counts,
      ...shared,
      ...remarksOf(
        [
          hits.length > limit &&
            `Left out: ${plural(hits.length - limit, 'more reference')}.${limit < MAX_FOUND ? ' Raise limit.' : ''}`,
          !impact.isExact && 'The totals are lower bounds.',
          group && `Only ${this.project.alias} was searched; find looks in a whole group.`,
          totals.name > 0 &&
            this.service.reminders.isDue(this.call.session, ofServers.offer) &&
            ofServers.offer,
          ...notes,
        ],
        [...own, ...warnings, ...ofServers.warnings],
      ),
    };
  }

  async ofRename({ id, symbols }: ImpactSubject, newName: string): Promise<ImpactReply> {
    const subject = symbols.length === 1 ? symbols[0]?.subject : undefined;
    if (!subject || !id.includes('#'))
      throw new HubError(
        'invalid_argument',
        'rename_to needs one symbol: pass symbol_name, or line.',
      );
    if (subject.name === newName)
      throw new HubError('invalid_argument', `${id} has that name already.`);
    await this.refuseClash(symbols[0] as SymbolToFollow, newName);
    const { diff, basis, editCount, fileCount, left, inText, absence } = await this.service.run(
      'rename',
      {
        ...this.job,
        subject,
        newName,
      },
    );
    const source =
      basis === 'compiler'
        ? "the compiler's rename"
        : "the hub's own resolution, which no compiler has checked";
    const notes = [
      `${plural(editCount, 'edit')} in ${plural(fileCount, 'file')}, from ${source}. Nothing was edited: git apply this at the project's top, then check with find_impact.`,
      inText && `After it, ${describeNameInText(inText)}.`,
      absence && `${describeAbsence(absence)}.`,
      left.length > 0 &&
        `It leaves ${plural(left.length, 'line')} that may mean, override or be overridden by the symbol: ${nameSome(
          left.map(({ path, line }) => `${path}:${line}`),
          left.length,
          20,
        )}.`,
    ];
    return {
      resolved_symbol: id,
      references: [],
      diff,
      name_in_text: inText,
      ...remarksOf(notes, []),
    };
  }

  /** No language server looks for this. */
  private async refuseClash({ path, chunk }: SymbolToFollow, newName: string): Promise<void> {
    const { project, deadline } = this.job;
    const { chunks } = await this.service.run('readOutline', {
      project,
      path,
      field: 'file',
      deadline,
    });
    const wanted = withoutMark(chunk?.key ?? '').replace(/[^.]*$/, () => newName);
    const taken = chunks.find(({ key }) => withoutMark(key) === wanted);
    if (taken)
      throw new HubError(
        'invalid_argument',
        `${path}#${taken.key} exists already, at line ${taken.line}. Choose another name.`,
      );
  }

  private overlapsOf(symbols: { path: string; chunk?: { key: string } }[]): Promise<Warning[]> {
    const byPath = new Map<string, string[]>();
    for (const { path, chunk } of symbols)
      byPath.set(path, [...(byPath.get(path) ?? []), ...(chunk ? [withoutMark(chunk.key)] : [])]);
    const files = Array.from(byPath, ([path, keys]) => ({ path, symbols: keys }));
    return this.service.needs.overlapsWith(this.call, this.project, files);
  }

  private async testsAndMemos(
    impact: Impact,
    isOfChange: boolean,
  ): Promise<
    Pick<ImpactReply, 'tests' | 'memos'> & { notes: (string | false)[]; warnings: Warning[] }
  > {
    const { project, job } = this;
    const { memos: source, checks } = this.service.needs;
    const tests = collectedFirst(impact.tests.slice(0, job.enough)).map(testOf);
    const cited = [...new Set(impact.symbols.map(({ path }) => path))].map((path) => ({
      path,
      lines: impact.symbols.flatMap((each) => (each.path === path ? (each.chunk?.line ?? []) : [])),
    }));
    const [overlaps, calls, memos] = await Promise.all([
      this.overlapsOf(impact.symbols),
      checks.callsFor(
        project,
        tests.map(({ file }) => file),
        job.deadline,
      ),
      source.memosCiting(project, cited, job.deadline, isOfChange ? 'outdated' : 'nearest'),
    ]);
    const hasSymbols = impact.symbols.length > 0;
    return {
      tests: tests.map((test, at) => ({ ...test, run: calls?.[at] })),
      memos: memos.slice(0, MAX_MEMOS),
      notes: [
        hasSymbols &&
          tests.length === 0 &&
          'No test was found near it. Tests that start a program, or go through a framework, are not seen.',
        !impact.hasAllTests && 'The search for tests was cut short.',
        tests.length > 0 &&
          calls?.every((each) => !each) === true &&
          'No catalog entry runs these tests; repohub catalog init drafts one.',
      ],
      warnings: [
        ...overlaps,
        ...gapWarnings({ projects: [project], unavailable: [] }, project, impact),
      ],
    };
  }
}
