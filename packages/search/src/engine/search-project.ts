import { filtersFor } from '../files/filters.ts';
import { coverageOf, resultOf, unknownCoverage } from './coverage.ts';
import type { ProjectIndex } from './project-index.ts';
import { searchPaths } from './search-paths.ts';
import type { SearchRequest, SearchResult } from './search-request.ts';
import { searchText } from './search-text.ts';
import type { Workers } from './workers.ts';

export async function searchProject(
  index: ProjectIndex,
  given: SearchRequest,
  workers: Workers,
): Promise<SearchResult> {
  const request = { ...given, filters: filtersFor(given.project, given.filters, 'root') };
  const result = await (request.subject === 'path'
    ? searchFileList(index, request)
    : searchText(index, request, workers));
  return result ?? resultOf('none', unknownCoverage(), { batches: [], stoppedBy: 'time_limit' });
}

function searchFileList(
  index: ProjectIndex,
  request: SearchRequest,
): Promise<SearchResult | undefined> {
  return index.withSelection(request.filters, request.deadline, (selection) =>
    resultOf('file_list', coverageOf(selection), searchPaths(selection, request)),
  );
}
