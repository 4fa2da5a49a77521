import {
  defineTool,
  HubError,
  ignoreHubError,
  limitField,
  namesFor,
  PATH_NAMES,
  pathField,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import { lastNameIn, type SymbolHit } from '../../code/navigation/symbol-query.ts';
import { DEFINITION_WEIGHTS } from '../../code/ranking/weights.ts';
import { nameParts } from '../../code/symbols/chunk-keys.ts';
import { CHUNK_KINDS, definesName } from '../../code/symbols/outline.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import type { NavigationJob } from '../../service/index-thread.ts';
import type { SearchService } from '../../service/search-service.ts';
import {
  type FindReply,
  type FoundSymbol,
  factsOf,
  MAX_FOUND,
  moreAdvice,
  outlineNote,
  remarksOf,
  renderResults,
} from '../common/code-replies.ts';
import { type AllHits, gatherHits, likeliestFirst } from '../common/gathered-hits.ts';
import { noteMemosOnce } from '../common/note-memos.ts';
import {
  chunkIdOf,
  locate,
  oneRootOf,
  resolveChunkId,
  rootsOf,
  type SearchRoot,
} from '../common/roots.ts';
import { serverRemarks } from '../common/server-remarks.ts';
import {
  findReferences,
  type ReferenceKind,
  type ReferenceReply,
  renderReferences,
} from './references.ts';
import { type NamedSubject, subjectNamed, subjectOfDefinitions } from './subject.ts';

/** A first question parses its files, and may then wait for a language server. */
const TIME_LIMIT_MS = 10_000;
const DEFAULT_LIMIT = 20;
const DEFAULT_IMPORTS = 200;
const MAX_DEFINITIONS = 5000;
/** A file's path with a symbol's key, or with a line. */
const CHUNK_ID = /^[^#]*(?:\/[^#]*|\.[a-z]+)#.|:\d+$/;
export const NAME = /^[\w$]+(?:(?:\.|::)[\w$]+)*$/;
const ELSEWHERE =
  'It may be in a dependency or an ignored file, made or hidden by a macro, or in a language with no parser: try workspace_search.';
const NAME_ALONE =
  'Give the name alone, with no keyword or brackets; for text, use workspace_search.';
const FIRST_ONLY = "Only each file's first import is shown; a higher limit gives all.";

const input = z.strictObject({
  symbol: z
    .string()
    .trim()
    .min(1)
    .max(1024)
    .refine((text) => !/[\0\n]/.test(text), 'must be on one line, with no NUL')
    .describe(
      '`add`, `Cart.add` or a chunk id; for imports, a file. For dependents a file, module or name.',
    ),
  kind: z
    .enum(['definition', 'usages', 'imports', 'dependents', 'callers', 'implementations', 'tests'])
    .default('definition')
    .describe('What to find.'),
  limit: limitField(MAX_FOUND, DEFAULT_LIMIT).describe('Results. For imports the default is 200.'),
  definition_kind: z
    .enum(CHUNK_KINDS)
    .exclude(['Impl', 'Block'])
    .optional()
    .describe('Only definitions of this kind.'),
  filter_path: pathField.optional().describe('Folder or file to search.'),
  ...targetFields,
});

type FindInput = z.output<typeof input>;
type Definitions = AllHits<SymbolHit> & { loosening?: string; offer?: string };

export function findTool(service: SearchService): Tool {
  return defineTool({
    name: 'find',
    description:
      "A symbol's definition or users, told from namesakes; a file's imports or dependents. " +
      'symbol: Name or Type.name. kind also gives callers, implementations or tests.',
    whenToUse:
      'go to a definition, or to its users. It also follows imports, and finds implementations ' +
      'and tests.',
    input,
    daily: ['symbol', 'kind', 'filter_path', 'limit'],
    aliases: {
      ...namesFor('filter_path', ...PATH_NAMES, 'root'),
      ...namesFor('symbol', 'name', 'symbol_name', 'query', 'chunk_id'),
      ...namesFor('limit', 'head_limit', 'item_limit'),
    },
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    render: (reply: FindReply | ReferenceReply): string =>
      'totals' in reply ? renderReferences(reply) : renderResults(reply),

    async handler(given, call): Promise<FindReply | ReferenceReply> {
      const finder = new Finder(service, await call.target(), given, call.deadline);
      const { kind } = given;
      if (kind === 'definition') return finder.definition(call);
      return kind === 'imports' || kind === 'dependents'
        ? finder[kind]()
        : finder.references(kind, call);
    },
  });
}

/** Answers one call of `find`, with a method for each kind. */
export class Finder {
  private readonly limit: number;

  constructor(
    private readonly service: SearchService,
    private readonly target: Target,
    private readonly input: FindInput,
    private readonly deadline: number,
  ) {
    this.limit = input.limit || (input.kind === 'imports' ? DEFAULT_IMPORTS : DEFAULT_LIMIT);
  }

  async definition(call: ToolCall): Promise<FindReply> {
    const { target, limit } = this;
    const byId =
      CHUNK_ID.test(this.input.symbol) && (await this.definitionWithId(call).catch(ignoreHubError));
    const found: Definitions = byId
      ? { hits: [byId], warnings: [] }
      : await this.orInDependencies(await this.definitionsOrTests());
    const { hits: all, warnings, loosening } = found;
    // A heading that names a symbol is about it, and does not define it.
    const inCode = all.filter(({ chunk }) => chunk.kind !== 'Section');
    const hits = likeliestFirst(inCode.length > 0 ? inCode : all);

    const cited = hits.slice(0, limit + 1).map(({ project, path, chunk }) => {
      const result: FoundSymbol = {
        chunk_id: chunkIdOf(target, project, path, chunk),
        ...locate(target, project, path),
        line: chunk.line,
        ...factsOf(chunk),
        score: DEFINITION_WEIGHTS[chunk.kind],
      };
      return { project, path, items: [result] };
    });
    await noteMemosOnce(this.service, cited.slice(0, limit), call.session);
    const advice = /[ (]/.test(this.input.symbol) ? NAME_ALONE : ELSEWHERE;
    const notes = [
      hits.length === 0 &&
        `No ${this.input.definition_kind ?? 'definition'} of that name was found. ${advice}`,
      hits.length > 0 ? loosening : found.offer,
    ];
    const results = cited.flatMap(({ items }) => items);
    return this.reply(results, notes, warnings);
  }

  async references(kind: ReferenceKind, call: ToolCall): Promise<ReferenceReply> {
    const { service, target, limit } = this;
    const subject = await this.subject(call);
    const jobFor = this.jobFor.bind(this);
    const { session } = call;
    const roots = this.roots();
    return findReferences(service, { target, kind, subject, roots, limit, session, jobFor });
  }

  async imports(): Promise<FindReply> {
    const { project, root } = oneRootOf(this.target, this.input.symbol, 'symbol');
    const job = { project, path: root || '.', field: 'symbol', deadline: this.deadline };
    const outline = await this.service.run('readOutline', job);
    const results = outline.imports.map(({ imported, line, kind }) => ({ imported, line, kind }));
    const note = outlineNote(outline) ?? (results.length === 0 && 'The file imports nothing.');
    return this.reply(results, [note], []);
  }

  async dependents(isOnePerFile = false): Promise<FindReply> {
    const { target, service, limit } = this;
    const { symbol } = this.input;
    const owner = target.group
      ? target.projects.find(({ alias }) => symbol.startsWith(`${alias}/`))
      : undefined;
    const name = owner ? symbol.slice(owner.alias.length + 1) : symbol;
    let isFile = false;
    const roots = this.roots().filter(({ project }) => !owner || project === owner);
    const { hits, warnings } = await gatherHits(target, roots, limit + 1, async (root, enough) => {
      const found = await service.run('dependents', {
        ...this.jobFor(root, enough),
        name,
        isOnePerFile,
      });
      isFile ||= 'file' in found.subject;
      return found;
    });
    const results = hits.map(({ project, path, line, statement, isIndirect }) => ({
      ...locate(target, project, path),
      line,
      import_statement: statement,
      indirect: isIndirect || undefined,
    }));
    // One file's many imports must not crowd the other importers off the page.
    const isCrowded =
      results.length > limit && new Set(results.map(({ path }) => path)).size < results.length;
    if (isCrowded && !isOnePerFile) return this.dependents(true);

    const method = isFile
      ? hits.length === 0 && 'Computed imports, and files with no parser, are not seen.'
      : 'No file has that path, so import statements were matched by name.';
    const notes = [hits.length === 0 && 'Nothing imports it.', method, isOnePerFile && FIRST_ONLY];
    return this.reply(results, notes, warnings);
  }

  /** Its definitions may lie outside `filter_path`. */
  async subject(call: ToolCall): Promise<NamedSubject> {
    const { target, deadline } = this;
    const { symbol, definition_kind: kind } = this.input;
    if (!CHUNK_ID.test(symbol)) {
      const halfway = (Date.now() + deadline) / 2;
      return subjectNamed(target, symbol, (text) => {
        const query = { text, kind, caseSensitive: true, allowsPart: false };
        return gatherHits(
          target,
          rootsOf(target, undefined, 'symbol'),
          MAX_DEFINITIONS,
          (root, enough) =>
            this.service.run('symbols', { ...this.jobFor(root, enough), deadline: halfway, query }),
        );
      });
    }
    const definition = await this.definitionWithId(call);
    const { chunk } = definition;
    if (definesName(chunk))
      return { ...subjectOfDefinitions(target, chunk.name, [definition]), warnings: [] };
    throw new HubError(
      'invalid_argument',
      `${JSON.stringify(symbol)} defines no name that code could use.`,
    );
  }

  private async definitionWithId(call: ToolCall): Promise<Definitions['hits'][number]> {
    const { project, id } = await resolveChunkId(this.input.symbol, 'symbol', call);
    const job = { project, id, field: 'symbol', contextLines: 0, deadline: this.deadline };
    const { path, chunk } = await this.service.run('readChunk', job);
    return { project, path, chunk, channel: 'exact' };
  }

  /** A language server may know a name that the project does not define. */
  private async orInDependencies(own: Definitions): Promise<Definitions> {
    const { symbol, definition_kind, filter_path } = this.input;
    const [root, another] = this.roots();
    const isSettled = own.hits.length > 0 && !own.loosening;
    if (isSettled || !root || another || definition_kind || filter_path || !NAME.test(symbol))
      return own;
    const job = { ...this.jobFor(root, this.limit), symbol };
    const { hits, servers } = await this.service.run('definitionsInDependencies', job);
    const { warnings, offer } = serverRemarks(servers, 'so dependencies were not looked into');
    if (hits.length === 0) return { ...own, offer, warnings: [...own.warnings, ...warnings] };
    return {
      hits: hits.map((hit) => ({ ...hit, project: root.project })),
      warnings: own.warnings,
      loosening: "The project's uses of it lead to a dependency, which get_chunk can read.",
    };
  }

  /** A name with spaces or slashes is most likely a test's. A plain name means one if no code has it. */
  private async definitionsOrTests(): Promise<Definitions> {
    const { symbol, definition_kind: kind } = this.input;
    const tests = (): Promise<Definitions> => this.definitionsOf(symbol, true, 'Test');
    const code = (): Promise<Definitions> => this.nearestDefinitions();
    if (kind) return kind === 'Test' ? tests() : code();
    const isTitle = /[ /]/.test(symbol);
    const first = await (isTitle ? tests() : code());
    if (first.hits.length > 0) return first;
    if (isTitle) return code();
    // Code that could not be searched may still define it.
    if (first.warnings.length > 0) return first;
    return {
      ...(await tests()),
      loosening: 'No code defines it; these tests have it as their title.',
    };
  }

  /** Packages and namespaces are not part of a symbol's name, so a qualifier may have to go. */
  private async nearestDefinitions(): Promise<Definitions> {
    const { symbol } = this.input;
    let found = await this.definitionsOf(symbol, true);
    if (found.hits.length === 0) found = (await this.members()) ?? found;
    const names = new Set([
      lastNameIn(symbol),
      symbol.replace(/^.*\./, ''),
      lastNameIn(symbol).replace(/^\$/, ''),
    ]);
    for (const name of [...names].filter((each) => each !== symbol && each !== '')) {
      if (found.hits.length > 0) break;
      found = await this.definitionsOf(name, true);
      if (found.hits.length > 0)
        return { ...found, loosening: `Matched as ${JSON.stringify(name)}, whatever holds it.` };
    }
    if (found.hits.length > 0 || found.warnings.length > 0) return found;
    const loosening = 'Nothing has that very name; these differ in letter case.';
    return { ...(await this.definitionsOf(symbol, false)), loosening };
  }

  /** A type may inherit the member, or have it as a field that is no symbol. */
  private async members(): Promise<Definitions | undefined> {
    const { symbol, definition_kind: kind } = this.input;
    const qualifier = nameParts(symbol).slice(0, -1).join('.');
    if (qualifier === '' || kind) return undefined;
    const { hits: types, warnings } = await this.definitionsOf(qualifier, true);
    const hits: Definitions['hits'] = [];
    for (const root of this.roots()) {
      const { project } = root;
      const owners = types
        .filter((type) => type.project.id === project.id)
        .map(({ path, chunk }) => ({ path, name: chunk.name, line: chunk.line }));
      if (owners.length === 0) continue;
      const job = {
        ...this.jobFor(root, MAX_DEFINITIONS),
        question: { name: lastNameIn(symbol), owners },
      };
      hits.push(...(await this.service.run('members', job)).map((hit) => ({ ...hit, project })));
    }
    return hits.length > 0 ? { hits, warnings } : undefined;
  }

  private definitionsOf(
    text: string,
    caseSensitive: boolean,
    kind = this.input.definition_kind,
  ): Promise<Definitions> {
    const query = { text, kind, caseSensitive, allowsPart: false };
    return gatherHits(this.target, this.roots(), MAX_DEFINITIONS, (root, enough) =>
      this.service.run('symbols', { ...this.jobFor(root, enough), query }),
    );
  }

  private roots(): SearchRoot[] {
    return rootsOf(this.target, this.input.filter_path, 'filter_path');
  }

  private jobFor({ project, root }: SearchRoot, enough: number): NavigationJob {
    return {
      project,
      filters: { ...DEFAULT_FILTERS, root },
      rootField: 'filter_path',
      enough,
      deadline: this.deadline,
    };
  }

  /** A result beyond the limit shows that there are more. */
  private reply(
    results: FindReply['results'],
    notes: Parameters<typeof remarksOf>[0],
    warnings: AllHits<never>['warnings'],
  ): FindReply {
    const hasMore = results.length > this.limit;
    return {
      results: results.slice(0, this.limit),
      has_more: hasMore || undefined,
      ...remarksOf([...notes, hasMore && moreAdvice(this.limit)], warnings),
    };
  }
}
