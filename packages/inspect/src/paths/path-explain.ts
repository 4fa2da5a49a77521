import path from 'node:path';
import {
  completenessOf,
  defineTool,
  isInside,
  type MemoSource,
  noteMemos,
  Pager,
  type Project,
  pagingFields,
  pathField,
  projectOf,
  resolveLinks,
  snapshotOf,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import type { PathAnswer, PathQuestion } from '@repohub/core/files';
import { parseEncoding } from '@repohub/core/text';
import * as z from 'zod';
import { type OutsideReads, pathAsWritten, readablePath } from '../common/given-paths.ts';
import type { DiskFacts, readPathFacts } from './disk-facts.ts';
import { type PathFacts, type PathReply, ruleFactsOf, type SearchFacts } from './path-facts.ts';
import { renderPath } from './render-path.ts';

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
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderPath,

    async handler(given, call): Promise<PathReply> {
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

      const page = snapshotOf([facts], 0, {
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
