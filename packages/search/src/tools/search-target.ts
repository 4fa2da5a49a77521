import { type HubError, hasCode, type Project, type ToolCall } from '@repohub/core';
import { parseEncoding } from '@repohub/core/text';
import type { SearchRequest } from '../engine/search-request.ts';
import type { Filters } from '../files/filters.ts';
import type { SearchService } from '../search-service.ts';
import { DEFAULT_MAX_MATCHES, type SearchInput } from './search-input.ts';
import type { ProjectResult } from './search-summary.ts';

/** Projects are searched in turn, each with what is left of `max_matches`. */
export async function searchTarget(
  service: SearchService,
  projects: Project[],
  input: SearchInput,
  call: ToolCall,
): Promise<ProjectResult[]> {
  const results: ProjectResult[] = [];
  let maxMatches = input.max_matches || DEFAULT_MAX_MATCHES;
  let missingRoot: HubError | undefined;
  for (const project of projects) {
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
    filters: filtersOf(input),
    encoding: input.encoding ? parseEncoding(input.encoding) : project.encoding,
    keepsLines: input.output === 'lines',
  };
}

export function filtersOf(input: SearchInput): Filters {
  return {
    root: input.root,
    include: input.include ?? [],
    exclude: input.exclude ?? [],
    hidden: input.hidden,
    ignored: input.ignored === 'include',
    generated: input.generated === 'include',
    vendor: input.vendor === 'include',
  };
}
