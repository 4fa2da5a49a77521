import path from 'node:path';
import {
  completenessOf,
  defineTool,
  isInside,
  type MemoSource,
  nameSome,
  namesFor,
  noteMemos,
  Pager,
  type Project,
  pagedResultOf,
  pagingFields,
  pathField,
  printable,
  projectOf,
  refuseRemotePath,
  renderMemos,
  renderWarnings,
  resolveLinks,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import type { PathAnswer, PathQuestion } from '@repohub/core/files';
import { parseEncoding } from '@repohub/core/text';
import * as z from 'zod';
import { type OutsideReads, pathAsWritten, readablePath } from '../common/given-paths.ts';
import type { DiskFacts, readPathFacts } from './disk-facts.ts';
import {
  type GitFacts,
  type IgnoreRuleFacts,
  type PathFacts,
  type PathReply,
  ruleFactsOf,
  type SearchFacts,
} from './path-facts.ts';

const MAX_NAMESAKES = 20;

const input = z.strictObject({
  path: pathField.min(1).describe('A file or folder, which need not exist.'),
  action: z.string().max(256).optional().describe('Given back as it is.'),
  encoding: z.string().max(64).optional().describe("The encoding to try; else the project's."),
  byte_limit: pagingFields.byte_limit,
  time_limit_ms: pagingFields.time_limit_ms,
  project: targetFields.project,
});

export interface PathNeeds {
  search: { lookUpPath(question: PathQuestion): Promise<PathAnswer> };
  memos: MemoSource;
  outsideReads: OutsideReads;
  /** The names of the files, such as AGENTS.md, that hold rules for their folder. */
  ruleFilesOf(project: Project): string[];
}

export function pathExplainTool(readFacts: typeof readPathFacts, needs: PathNeeds): Tool {
  const pager = new Pager<PathFacts, PathReply['metadata']>();
  return defineTool({
    name: 'path_explain',
    description:
      "A path's Git state and ignore rule, links, encoding, newlines, rule files (AGENTS.md), " +
      'namesakes, memos, and why search skips it.',
    whenToUse: 'before editing an unfamiliar file, or when search or Git does not see one.',
    input,
    aliases: namesFor('path', 'file_path', 'filePath', 'file'),
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderPath,

    async handler(given, call): Promise<PathReply> {
      refuseRemotePath(given.path, call.remotes());
      const project = await projectOf(call);
      const file = fileOf(needs.outsideReads, project, given.path, call);
      const encoding = given.encoding ? parseEncoding(given.encoding) : project.encoding;
      const job = { project, file, deadline: call.deadline };
      const [{ facts: onDisk, warnings }, inSearch] = await Promise.all([
        readFacts({ ...job, encoding, ruleFiles: needs.ruleFilesOf(project) }),
        needs.search.lookUpPath({ ...job, maxNamesakes: MAX_NAMESAKES }),
      ]);
      const facts: PathFacts = {
        ...onDisk,
        basename_candidates: inSearch.namesakes,
        search: searchFactsOf(project, onDisk, inSearch),
        action: given.action,
      };
      if (!inSearch.hasAllNamesakes) {
        warnings.push({
          code: 'basename_scan_partial',
          message:
            'There may be more files of that name; mode filename of workspace_search lists them.',
        });
      }
      await noteMemos(needs.memos, [
        { project, path: facts.resolved_path ?? facts.path, items: [facts] },
      ]);

      const page = pagedResultOf([facts], 0, {
        ...completenessOf(true, { matched: 1 }),
        scan: { state: 'not_applicable' },
        warnings,
        metadata: { project: project.alias },
      });
      return pager.firstPage(page, given, call);
    },
  });
}

/** The last name of the path is not resolved, so that a link is explained rather than its target. */
function fileOf(
  outsideReads: OutsideReads,
  project: Project,
  given: string,
  call: ToolCall,
): string {
  const named = path.resolve(project.root, given.replace(/^source:mutable:/, ''));
  const file =
    named === project.root
      ? named
      : path.join(resolveLinks(path.dirname(named)), path.basename(named));
  if (!isInside(project.root, file))
    return readablePath(outsideReads, project, given, 'path', call).file;
  return path.join(project.root, pathAsWritten(project, file, 'path'));
}

function searchFactsOf(
  { root }: Project,
  { resolved_kind, encoding, size = 0 }: DiskFacts,
  { exclusion, maxRankedBytes }: PathAnswer,
): SearchFacts {
  if (exclusion) {
    const { rule, ...cause } = exclusion;
    return {
      covered: false,
      ...cause,
      ignore_rule: rule && ruleFactsOf(root, rule.file, rule.pattern),
    };
  }
  if (resolved_kind !== 'file') return { covered: true };
  if (!encoding) return { covered: false, reason: 'unreadable' };
  return encoding.binary
    ? { covered: false, reason: 'binary' }
    : { covered: true, ranked: size <= maxRankedBytes };
}

function renderPath({ items, warnings }: PathReply): string {
  const facts = items[0] as PathFacts;
  const { path, kind, size, git, rules, basename_candidates: namesakes, source_ref } = facts;
  const lines = [
    `${printable(path)}: ${kind}${size === undefined ? '' : `, ${size} bytes`}${renderLinks(facts)}`,
    git && `git: ${renderGit(git)}`,
    renderText(facts),
    `search: ${renderCoverage(facts.search)}`,
    rules.length > 0 && `rules to follow: ${rules.map((rule) => printable(rule.path)).join(', ')}`,
    namesakes.length > 0 && `same name: ${nameSome(namesakes, undefined, namesakes.length)}`,
    source_ref && `ref: ${printable(source_ref)}`,
  ];
  return [...lines.filter(Boolean), ...renderMemos(items), ...renderWarnings(warnings)].join('\n');
}

function renderLinks({ links, resolved_kind }: PathFacts): string {
  const { target, leaves_project, hardlink_count = 1 } = links;
  const names = hardlink_count > 1 ? `, one of ${hardlink_count} hard links` : '';
  if (target === undefined) return names;
  return `${names}, to ${printable(target)} (${leaves_project ? 'outside the project, not followed' : resolved_kind})`;
}

function renderGit({
  state,
  problem,
  modified,
  ignore_rule,
  repository_root = '.',
}: GitFacts): string {
  if (problem) return `${state}. ${problem}`;
  const where =
    repository_root === '.' ? '' : `, in the repository at ${printable(repository_root)}`;
  return `${state.replace('_', ' a ')}${modified ? ', modified' : ''}${renderRule(ignore_rule)}${where}`;
}

function renderRule(rule: IgnoreRuleFacts | undefined): string {
  return rule
    ? ` by ${JSON.stringify(rule.pattern)} in ${printable(rule.source)}${rule.line ? `:${rule.line}` : ''}`
    : '';
}

function renderText({ encoding, newlines }: PathFacts): string | undefined {
  if (!encoding) return undefined;
  if (!newlines) return 'content: binary';
  const { bom, requested, decode_success, candidates, observation_partial } = encoding;
  const misfit = `not ${requested}; may be ${candidates.join(', ') || 'another encoding'}`;
  const reading = bom === 'none' ? requested : `${bom} with a BOM`;
  const ends = (['lf', 'crlf', 'cr'] as const)
    .filter((end) => newlines[end] > 0)
    .map((end) => `${newlines[end]} ${end.toUpperCase()}`);
  const last = newlines.final_newline === false ? ', no final newline' : '';
  const extent = observation_partial ? ' (first MiB)' : '';
  const lineEnds = ends.join(', ') || 'no line ends';
  return `text${extent}: ${decode_success ? reading : misfit}; ${lineEnds}${last}`;
}

function renderCoverage({
  covered,
  ranked,
  reason,
  at,
  ignore_rule,
  include_with,
}: SearchFacts): string {
  if (covered) return ranked === false ? 'covered, but too large to be ranked' : 'covered';
  const place = at === undefined ? '' : ` at ${printable(at)}`;
  return `not covered: ${reason}${place}${renderRule(ignore_rule)}${include_with ? ` (pass ${include_with})` : ''}`;
}
