import { completenessOf, defineTool, HubError, Pager, type Tool } from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';
import { searchTarget, searchTargetOf } from './group-search.ts';
import { searchHistories } from './history-mode.ts';
import { type SearchInput, searchAliases, searchInput } from './input.ts';
import { otherReadings } from './other-readings.ts';
import { renderSearch, type SearchItem, type SearchMetadata } from './reply.ts';
import { searchSymbols } from './symbol-mode.ts';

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
      'whole_words',
      'context_lines',
      'output',
      'item_limit',
      'cursor',
    ],
    aliases: searchAliases,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderSearch,

    async handler(given, call) {
      if (given.cursor) return pager.nextPage(given.cursor, given, call);
      // Globs with nothing to find in their files ask for the files.
      const isListing = given.mode === 'exact' && !given.pattern && given.include?.length;
      const input: SearchInput = isListing ? { ...given, mode: 'filename' } : given;
      refuseMisfits(input);
      if (input.mode === 'symbol' || input.mode === 'git_history') {
        const search = input.mode === 'symbol' ? searchSymbols : searchHistories;
        const target = await call.target();
        const found = await search(service, target, input, call.deadline);
        if (target.remotes && found.summary.status === 'ok')
          Object.assign(found.summary, completenessOf(false, found.summary.counts));
        return pager.firstPage(found, input, call, input.offset);
      }
      const target = await searchTargetOf(input, call);
      const snapshot = await searchTarget(service, target, input, call);
      const { status, counts, warnings } = snapshot.summary;
      if (status === 'ok' && counts.matched === 0)
        warnings.push(...(await otherReadings(service, target, input, call)));
      return pager.firstPage(snapshot, input, call, input.offset);
    },
  });
}

function refuseMisfits({ mode, pattern, output, whole_words }: SearchInput): void {
  const problems: [boolean, string][] = [
    [
      pattern === undefined && mode !== 'filename' && mode !== 'git_history',
      `pattern is required in mode ${mode}.`,
    ],
    [
      output !== 'lines' && (mode === 'symbol' || mode === 'git_history'),
      `Mode ${mode} has no output ${output}; counts.matched gives the total.`,
    ],
    [
      whole_words && mode !== 'exact' && mode !== 'regex',
      `whole_words is for the modes exact and regex, not ${mode}.`,
    ],
  ];
  const [, problem] = problems.find(([isSo]) => isSo) ?? [];
  if (problem) throw new HubError('invalid_argument', problem);
}
