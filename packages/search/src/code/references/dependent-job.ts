/** Says which of some files depend on one, in a code thread. */
import { preview, previewAround } from '@repohub/core';
import type { ImportTarget } from '../languages/import-rules.ts';
import { importsTarget } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import type { Import } from '../symbols/outline.ts';
import { wholeWords } from '../symbols/source-text.ts';
import { type Analysis, analysisOf } from './analysis.ts';
import { declared, type Expression, type FileScopes } from './scopes.ts';
import type { SourcesJob } from './sources.ts';

const MAX_LINE_LENGTH = 200;
const MAX_STATEMENT_LINES = 400;

/** What dependents are wanted for: a file of the project, or else any module or name. */
export type ImportSubject = ImportTarget | { name: string };

export interface DependentJob extends SourcesJob {
  subject: ImportSubject;
  paths: string[];
  /** The names by which files may reach what the subject declares, without naming its file. */
  names: string[];
  isOnePerFile: boolean;
  enough: number;
}

export interface Dependent {
  path: string;
  line: number;
  statement: string;
  /** It does not import the file itself, but uses what that declares. */
  isIndirect: boolean;
}

export interface Dependents {
  hits: Dependent[];
  filesLeft: number;
  unparsed: string[];
  /** The names that the subject declares, and those under which other files pass these on. */
  furtherNames: { name: string; path: string }[];
}

export async function dependentsIn(files: CodeFiles, job: DependentJob): Promise<Dependents> {
  const { subject, paths, isOnePerFile, enough } = job;
  const target = 'file' in subject ? subject.file : undefined;
  const analysis = await analysisOf(files, job, target ? [target, ...paths] : []);
  const { sources } = analysis;
  const finder = target ? new DependencyFinder(target, job.names, analysis) : undefined;
  const hits: Dependent[] = [];
  const unparsed: string[] = [];

  let filesLeft = 0;
  let directCount = 0;
  for (const [at, path] of paths.entries()) {
    if (sources.isLate) filesLeft = paths.length - at;
    // Those that import the file itself come first, so only they can be enough.
    if (directCount >= enough || filesLeft > 0) break;
    const scopes = finder && sources.scopesOf(path);
    const file = sources.fileAt(path);
    const language = sources.languageAt(path);
    const isByRule = !finder || !scopes || language?.imports?.resolves !== undefined;
    const outline = file && isByRule ? await files.outlineOf(file) : undefined;
    if (!file || outline?.problem === 'not_parsed') unparsed.push(path);
    if (!file || !language) continue;

    const { source } = file;
    const statementOf = ({ line, endLine }: Import): string =>
      source.lines(line, Math.min(endLine, line + MAX_STATEMENT_LINES));
    const byRule = outline?.imports.filter((each) => {
      const statement = statementOf(each);
      return 'file' in subject
        ? importsTarget(
            language,
            { ...each, importer: path, statement, root: sources.root },
            subject,
          )
        : !wholeWords(statement, subject.name).next().done;
    });
    const direct = new Map(byRule?.map((each) => [each.line, statementOf(each)]));
    for (const { at, end } of scopes && !isByRule ? finder.importsIn(scopes) : [])
      direct.set(source.lineAt(at), source.text.slice(at, end));
    directCount += isOnePerFile ? Math.min(1, direct.size) : direct.size;
    const use =
      scopes && path !== target && hits.length < enough && finder.firstUseIn(file, scopes);
    const found = [...direct].map(([line, text]) => ({ line, text, isIndirect: false }));
    if (found.length === 0 && use) found.push({ ...use, isIndirect: true });
    for (const { line, text, isIndirect } of found.slice(0, isOnePerFile ? 1 : undefined))
      hits.push({ path, line, isIndirect, statement: preview(text, MAX_LINE_LENGTH) });
  }
  hits.sort((left, right) => Number(left.isIndirect) - Number(right.isIndirect));
  return {
    hits: hits.slice(0, enough),
    filesLeft,
    unparsed,
    furtherNames: finder?.furtherNames ?? [],
  };
}

class DependencyFinder {
  readonly furtherNames: { name: string; path: string }[];
  private readonly names: Set<string>;

  constructor(
    private readonly target: string,
    names: string[],
    private readonly analysis: Analysis,
  ) {
    const scopes = analysis.sources.scopesOf(target);
    const own = [...(scopes?.exports.names ?? [])]
      .filter(([, [first]]) => first && this.leadsThere(declared(first)))
      .map(([name]) => name);
    const methods =
      scopes?.extensions.flatMap(({ members }) => [...(members?.names.keys() ?? [])]) ?? [];
    this.names = new Set([...names, ...own, ...methods]);
    this.furtherNames = [...this.names].map((name) => ({ name, path: target }));
  }

  /** The statements that name the file's own module. */
  importsIn({ imports }: FileScopes): FileScopes['imports'] {
    return imports.filter(({ imported }) =>
      this.analysis.evaluator
        .meaningOf(imported)
        .some((each) => each.is === 'module' && each.module.files.includes(this.target)),
    );
  }

  /** It also notes the names under which the file passes on what the target declares. */
  firstUseIn(
    { path, source }: CodeFile,
    scopes: FileScopes,
  ): { line: number; text: string } | undefined {
    const isNamed = (site: Expression): boolean =>
      site?.op === 'either'
        ? site.of.some(isNamed)
        : (site?.op === 'name' || site?.op === 'member') && this.names.has(site.name);
    for (const alias of scopes.aliases) {
      const isExported = scopes.exports.names.get(alias.name)?.includes(alias);
      const isNew = !this.names.has(alias.name) || alias.name === 'default';
      if (isExported && isNew && isNamed(alias.value) && this.leadsThere(declared(alias)))
        this.furtherNames.push({ name: alias.name, path });
    }
    const statement = scopes.imports.find(
      ({ imported }) => isNamed(imported) && this.leadsThere(imported),
    );
    if (statement)
      return {
        line: source.lineAt(statement.at),
        text: source.text.slice(statement.at, statement.end),
      };
    const [at] = [...scopes.sites].find(([, site]) => isNamed(site) && this.leadsThere(site)) ?? [];
    if (at === undefined) return undefined;
    const line = source.lineAt(at);
    const text = previewAround(source.lines(line), MAX_LINE_LENGTH, at - source.startOf(line));
    return { line, text };
  }

  /** In JavaScript and Python, a method is reached through a value, and its file need not be imported. */
  private leadsThere(expression: Expression): boolean {
    return this.analysis.evaluator
      .meaningOf(expression)
      .some(
        (each) =>
          each.is === 'declared' &&
          each.declaration.path === this.target &&
          (!each.declaration.owner || each.declaration.owner.kind === 'extension'),
      );
  }
}
