import path from 'node:path';
import {
  defineTool,
  isInside,
  type ListReply,
  Pager,
  type Project,
  pagingFields,
  pathField,
  projectOf,
  resolveLinks,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import * as z from 'zod';
import { pathInHistory } from '../history/git-options.ts';
import type { PathFacts } from '../paths/path-facts.ts';
import { renderPath } from '../rendering/render-path.ts';
import { filesIn } from '../scan/match-batch.ts';
import type { SearchService } from '../search-service.ts';
import { noteMemos } from './cited-hits.ts';
import { readablePath } from './outside-reads.ts';
import { searchInput } from './search-input.ts';
import { searchTarget } from './search-target.ts';

const MAX_CANDIDATES = 20;

const input = z.strictObject({
  path: pathField.min(1).describe('A file or folder, which need not exist.'),
  action: z.string().max(256).optional().describe('Given back as it is.'),
  encoding: z.string().max(64).optional().describe("The encoding to try; else the project's."),
  byte_limit: pagingFields.byte_limit,
  time_limit_ms: pagingFields.time_limit_ms,
  project: targetFields.project,
});

export type PathReply = ListReply<PathFacts, { project: string }>;

export function pathExplainTool(service: SearchService): Tool {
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
      const file = fileOf(service, project, given.path, call);
      const encoding = given.encoding ? parseEncoding(given.encoding) : project.encoding;
      const job = {
        project,
        file,
        encoding,
        ruleFiles: service.sourcesOf(project).ruleFiles,
        deadline: call.deadline,
      };
      const [{ facts, warnings }, namesakes] = await Promise.all([
        service.inspect('explainPath', job, call.deadline),
        namesakesOf(service, project, file, call),
      ]);
      facts.action = given.action;
      facts.basename_candidates = namesakes.paths.slice(0, MAX_CANDIDATES);
      if (!namesakes.isWhole || namesakes.paths.length > MAX_CANDIDATES) {
        warnings.push({
          code: 'basename_scan_partial',
          message:
            'There may be more files of that name; mode filename of workspace_search lists them.',
        });
      }
      await noteMemos(service.memos, [
        { project, path: facts.resolved_path ?? facts.path, items: [facts] },
      ]);

      const summary = {
        status: 'ok',
        counts: { matched: 1, relation: 'exact' },
        scan: { state: 'not_applicable' },
        warnings,
        metadata: { project: project.alias },
      } as const;
      return pager.firstPage(
        { summary, length: 1, bytes: 0, read: async () => [facts] },
        given,
        call,
      );
    },
  });
}

/** Its last name is not resolved, so that a link is explained and not what it leads to. */
function fileOf(service: SearchService, project: Project, given: string, call: ToolCall): string {
  const named = path.resolve(project.root, given.replace(/^source:mutable:/, ''));
  const file =
    named === project.root
      ? named
      : path.join(resolveLinks(path.dirname(named)), path.basename(named));
  if (!isInside(project.root, file))
    return readablePath(service, project, given, 'path', call).file;
  return path.join(project.root, pathInHistory(project, file, 'path'));
}

/** Searched files of the same name in any letter case, but for the file itself. */
async function namesakesOf(
  service: SearchService,
  project: Project,
  file: string,
  call: ToolCall,
): Promise<{ paths: string[]; isWhole: boolean }> {
  const name = path.basename(file).toLowerCase();
  if (file === project.root || name.includes('\n')) return { paths: [], isWhole: true };
  const search = searchInput.parse({
    mode: 'filename',
    pattern: name,
    hidden: name.startsWith('.'),
  });
  const [result] = await searchTarget(service, [project], search, call);
  const paths = (result?.batches ?? [])
    .flatMap(filesIn)
    .map((each) => each.path)
    .filter(
      (each) =>
        path.basename(each).toLowerCase() === name && path.join(project.root, each) !== file,
    );
  return { paths, isWhole: !result?.stoppedBy };
}
