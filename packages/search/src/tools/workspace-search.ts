import {
  defineTool,
  HubError,
  hasCode,
  Pager,
  type Project,
  type Target,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import type { SearchRequest } from '../engine/search-request.ts';
import { renderSearch } from '../rendering/render-search.ts';
import type { SearchService } from '../search-service.ts';
import { DEFAULT_MAX_MATCHES, type SearchInput, searchInput } from './search-input.ts';
import type { SearchItem, SearchMetadata } from './search-reply.ts';
import { SearchSnapshot } from './search-snapshot.ts';
import { type ProjectResult, summarise } from './search-summary.ts';

export function workspaceSearchTool(service: SearchService): Tool {
  const pager = new Pager<SearchItem, SearchMetadata>();
  return defineTool({
    name: 'workspace_search',
    description:
      'Indexed grep that sees every edit; use it in place of grep, rg or glob. mode: exact text, ' +
      'Rust regex, or filename (part of a path). Ignores case by default. include/exclude are ' +
      'globs. Reports what it skipped. For the next page pass only cursor.',
    whenToUse:
      "find text, a regex or file names. It gives ripgrep's lines, much faster, and is current " +
      'right after an edit. Narrow with root or include; output=files or count surveys first; ' +
      'context_lines saves a read. A partial result is a lower bound, not proof of absence.',
    input: searchInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderSearch,

    async handler(input, call) {
      if (input.cursor) return pager.nextPage(input.cursor, input, call);
      if (input.pattern === undefined && input.mode !== 'filename') {
        throw new HubError('invalid_argument', `pattern is required in mode ${input.mode}.`);
      }

      const target = await call.target();
      const results = await searchTarget(service, target, input, call);
      const options = {
        output: input.mode === 'filename' ? 'files' : input.output,
        contextLines: input.context_lines ?? 0,
        isGroup: target.group !== undefined,
      };
      const snapshot = new SearchSnapshot(
        summarise(results, target, input),
        results,
        options,
        service,
      );
      return pager.firstPage(snapshot, input, call);
    },
  });
}

/** Projects are searched in turn, each with what is left of `max_matches`. */
async function searchTarget(
  service: SearchService,
  target: Target,
  input: SearchInput,
  call: ToolCall,
): Promise<ProjectResult[]> {
  const results: ProjectResult[] = [];
  let maxMatches = input.max_matches || DEFAULT_MAX_MATCHES;
  let missingRoot: HubError | undefined;
  for (const project of target.projects) {
    const request = { ...requestFor(project, input), maxMatches, deadline: call.deadline };
    try {
      const result = await service.search(request, call.signal);
      results.push({ ...result, project, encoding: request.encoding });
      if (result.stoppedBy) break;
      for (const batch of result.batches) maxMatches -= batch.matchCount;
    } catch (error) {
      // In a group, only some projects may have the folder that `root` names.
      if (!hasCode(error, 'source_not_found')) throw error;
      missingRoot = error;
    }
  }
  if (missingRoot && results.length === 0) throw missingRoot;
  return results;
}

function requestFor(
  project: Project,
  input: SearchInput,
): Omit<SearchRequest, 'maxMatches' | 'deadline' | 'stopFlag'> {
  return {
    project,
    subject: input.mode === 'filename' ? 'path' : 'text',
    pattern: {
      text: input.pattern ?? '',
      isRegex: input.mode === 'regex',
      caseSensitive: input.case_sensitive,
      multiline: input.multiline,
    },
    filters: {
      root: input.root,
      include: input.include ?? [],
      exclude: input.exclude ?? [],
      hidden: input.hidden,
      ignored: input.ignored === 'include',
      generated: input.generated === 'include',
      vendor: input.vendor === 'include',
    },
    encoding: input.encoding ? parseEncoding(input.encoding) : project.encoding,
    keepsLines: input.output === 'lines',
  };
}
