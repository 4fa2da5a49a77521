import { defineTool, HubError, Pager, type Tool } from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';
import { searchHistories } from './history-mode.ts';
import { searchInput } from './input.ts';
import { renderSearch, type SearchItem, type SearchMetadata } from './reply.ts';
import { searchSymbols } from './symbol-mode.ts';
import { searchProjects } from './text-modes.ts';
import { SearchSnapshot } from './text-snapshot.ts';

export function workspaceSearchTool(service: SearchService): Tool {
  const pager = new Pager<SearchItem, SearchMetadata>();
  return defineTool({
    name: 'workspace_search',
    description:
      'Grep and glob from an index that sees every edit. mode: exact text, Rust regex, filename ' +
      '(a glob or part of a path), symbol (part of a name), git_history. Ignores case by ' +
      'default. include/exclude are globs. Reports what it skipped. For the next page pass only ' +
      'cursor.',
    whenToUse:
      "use it in place of grep, rg and glob. It gives ripgrep's lines, much faster, and is " +
      'current right after an edit. Narrow with root or include; output=files or count surveys ' +
      'first; context_lines saves a read. A partial result is a lower bound, not proof of ' +
      'absence.',
    input: searchInput,
    daily: [
      'pattern',
      'mode',
      'root',
      'include',
      'case_sensitive',
      'context_lines',
      'output',
      'item_limit',
      'cursor',
    ],
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderSearch,

    async handler(input, call) {
      if (input.cursor) return pager.nextPage(input.cursor, input, call);
      if (
        input.pattern === undefined &&
        input.mode !== 'filename' &&
        input.mode !== 'git_history'
      ) {
        throw new HubError('invalid_argument', `pattern is required in mode ${input.mode}.`);
      }

      const target = await call.target();
      if (input.mode === 'symbol' || input.mode === 'git_history') {
        if (input.output !== 'lines') {
          throw new HubError(
            'invalid_argument',
            `Mode ${input.mode} has no output ${input.output}; counts.matched gives the total.`,
          );
        }
        const search = input.mode === 'symbol' ? searchSymbols : searchHistories;
        return pager.firstPage(await search(service, target, input, call.deadline), input, call);
      }
      const results = await searchProjects(service, target.projects, input, call);
      const snapshot = new SearchSnapshot(service, target, input, results);
      return pager.firstPage(snapshot, input, call);
    },
  });
}
