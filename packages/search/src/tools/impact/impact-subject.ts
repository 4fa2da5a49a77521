/** Works out which symbol a call of `find_impact` means. */
import { HubError, type Project, type Target, type ToolCall, type Warning } from '@repohub/core';
import { type SymbolToFollow, subjectOf } from '../../code/impact/find-impact.ts';
import { extensionOf, extensionsOfLanguage } from '../../code/languages/languages.ts';
import { withoutMark } from '../../code/symbols/chunk-keys.ts';
import type { SearchService } from '../../service/search-service.ts';
import { likeliestFirst } from '../common/gathered-hits.ts';
import { chunkIdOf, oneRootOf } from '../common/roots.ts';
import { Finder } from '../navigation/find.ts';
import { subjectOfDefinitions } from '../navigation/subject.ts';

const MAX_CANDIDATES = 20;
const MAX_SYMBOLS_OF_FILE = 60;

export interface ImpactSubject {
  /** A chunk id, or a file's path. */
  id: string;
  project: Project;
  symbols: SymbolToFollow[];
  warnings: Warning[];
}

interface Naming {
  symbol_name?: string;
  symbol_key?: string;
  file?: string;
  line?: number;
  language?: string;
}

export async function impactSubjectOf(
  service: SearchService,
  target: Target,
  { symbol_name, symbol_key, file, line, language }: Naming,
  call: ToolCall,
): Promise<ImpactSubject | { candidates: string[] }> {
  const name = symbol_key ?? symbol_name;
  const home = file === undefined ? undefined : oneRootOf(target, file, 'file');
  if (home && !name && !line) return subjectOfFile(service, home.project, home.root, call);
  const symbol = name ?? `${target.group ? `${home?.project.alias}:` : ''}${home?.root}:${line}`;
  const named = await new Finder(
    service,
    target,
    { symbol, kind: 'usages' },
    call.deadline,
  ).subject(call);

  const endings = language === undefined ? undefined : extensionsOfLanguage(language);
  const definitions = likeliestFirst(named.definitions)
    .filter(({ path }) => !home || path === home.root)
    .filter(({ path }) => endings?.includes(extensionOf(path)) ?? true)
    .filter(({ chunk }) => !line || !name || (chunk.startLine <= line && line <= chunk.endLine));
  const [first] = definitions;
  if (!first) {
    const message = `No definition of ${JSON.stringify(symbol)} was found${home ? ' there' : ''}. find gives the uses of a name that is inherited, or defined elsewhere.`;
    throw new HubError('source_not_found', message);
  }
  // A prototype and its body, or overloads, are one symbol.
  const bodies = definitions.filter(
    ({ chunk }) => !chunk.isDeclaration || withoutMark(chunk.key) !== withoutMark(first.chunk.key),
  );
  const { ids } = subjectOfDefinitions(target, first.chunk.name, bodies);
  if (ids.length > 1) return { candidates: ids.slice(0, MAX_CANDIDATES) };
  const { project, path, chunk } = first;
  const subject = subjectOfDefinitions(target, chunk.name, definitions).inProject(project);
  return {
    id: chunkIdOf(target, project, path, chunk),
    project,
    symbols: [{ path, chunk, subject }],
    warnings: named.warnings,
  };
}

async function subjectOfFile(
  service: SearchService,
  project: Project,
  file: string,
  { deadline }: ToolCall,
): Promise<ImpactSubject> {
  const { path, chunks } = await service.run('readOutline', {
    project,
    path: file || '.',
    field: 'file',
    deadline,
  });
  const outermost = chunks
    .filter(({ depth }) => depth === 0)
    .map((chunk) => ({ path, chunk, subject: subjectOf({ path, chunk }) }))
    .filter(({ subject }) => subject);
  const message = `Only the first ${MAX_SYMBOLS_OF_FILE} of its ${outermost.length} symbols were followed.`;
  const warnings =
    outermost.length > MAX_SYMBOLS_OF_FILE ? [{ code: 'search_incomplete', message }] : [];
  return {
    id: path,
    project,
    symbols: [...outermost.slice(0, MAX_SYMBOLS_OF_FILE), { path }],
    warnings,
  };
}
