/** Judges the files that mention some names, in a code thread. */
import { hasCode, preview } from '@repohub/core';
import { languageOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import {
  type Chunk,
  type CodeSymbol,
  chunkOf,
  definesName,
  namelessBlock,
} from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import { mayHoldTests } from '../tests/reading/read-tests.ts';
import { listTests } from '../tests/test-jobs.ts';
import { Evaluator } from './evaluator.ts';
import { Hierarchy } from './hierarchy.ts';
import { implementationsIn, type Mark, type MarkedFile, usesIn } from './marks.ts';
import { type Analysis, Referent, type Subject } from './referent.ts';
import { Sources, type SourcesJob } from './sources.ts';

const MAX_LINE_LENGTH = 200;
const LEAD_IN_LONG_LINE = 60;
/** It is left for describing the hits, and for saving what was parsed. */
const SHARE_OF_TIME_KEPT = 0.25;
const CONSTRUCTOR = /^(?:constructor|__init__|__new__|initialize|__construct)$/;

export type Basis = 'resolved' | 'name';

export interface ReferenceJob extends SourcesJob {
  /** For `holders`, each hit also says which test or outermost symbol holds it. */
  kind: 'usages' | 'callers' | 'implementations' | 'holders';
  /** Each with the names under which it is known so far. */
  subjects: (Subject & { names: string[] })[];
  paths: string[];
  /** How many hits are described. All are counted, but in files without scopes. */
  enough: number;
}

export interface Reference {
  path: string;
  line: number;
  text: string;
  basis: Basis;
  label?: string;
  /** The index of its subject. */
  subject: number;
  enclosing: Chunk;
  holder?: { chunk: Chunk; isTest: boolean };
  /** Without a parser, comments and strings pass for code. */
  isParsed: boolean;
}

export interface Totals extends Record<Basis | 'namesake', number> {
  /** False if files were passed over, since there were hits enough. */
  isExact: boolean;
}

export interface References {
  hits: Reference[];
  totals: Totals;
  filesLeft: number;
  unparsed: string[];
  /** For each subject: how many declarations it stands for, and the further names that files export it by. */
  subjects: { declarationCount: number; furtherNames: { name: string; path: string }[] }[];
}

type LineMark = Mark & { line: number; subject: number };

export async function analysisOf(
  files: CodeFiles,
  job: SourcesJob,
  wanted: string[],
): Promise<Analysis> {
  const deadline = job.deadline - (job.deadline - Date.now()) * SHARE_OF_TIME_KEPT;
  const sources = await Sources.open(files, { ...job, deadline }, wanted);
  const evaluator = new Evaluator(sources);
  return { sources, evaluator, hierarchy: new Hierarchy(evaluator) };
}

/** Gives how many files were left when time ran out. */
export async function forEachInTime(
  paths: string[],
  work: (path: string) => Promise<void>,
): Promise<number> {
  for (const [at, path] of paths.entries()) {
    try {
      await work(path);
    } catch (error) {
      if (hasCode(error, 'deadline_exceeded')) return paths.length - at;
      throw error;
    }
  }
  return 0;
}

export async function referencesIn(files: CodeFiles, job: ReferenceJob): Promise<References> {
  const { kind, subjects, paths, enough } = job;
  const homes = subjects
    .flatMap(({ definitions, owners = [] }) => [...definitions, ...owners])
    .map(({ path }) => path);
  const analysis = await analysisOf(files, job, [...homes, ...paths]);
  const { sources } = analysis;
  for (const path of homes) sources.extenders.add(path);
  const searches = subjects.map((subject) => ({
    referent: new Referent(subject, analysis, kind === 'usages'),
    names: new Set(subject.names),
    furtherNames: [] as { name: string; path: string }[],
  }));

  const byLine = new Map<string, LineMark>();
  const unparsed: string[] = [];
  let isExact = true;
  const filesLeft = await forEachInTime(paths, async (path) => {
    const scopes = sources.scopesOf(path);
    if (!scopes && kind !== 'holders' && countOf(byLine) >= enough) {
      isExact = false;
      return;
    }
    const file = sources.fileAt(path);
    const outline = () => files.outlineOf(file as CodeFile);
    if (!file || (!scopes && (await outline()).problem === 'not_parsed')) unparsed.push(path);
    if (!file) return;
    const marked: MarkedFile = {
      file,
      scopes,
      outline,
      language: languageOf(path, file.source.text),
    };
    for (const [subject, { referent, names, furtherNames }] of searches.entries()) {
      const found = await (kind === 'implementations'
        ? implementationsIn(marked, referent, analysis)
        : usesIn(marked, referent, names, kind === 'callers'));
      furtherNames.push(...found.furtherNames.map((name) => ({ name, path })));
      for (const mark of found.marks.sort((left, right) => left.at - right.at)) {
        const line = sources.fileAt(mark.path)?.source.lineAt(mark.at) ?? 0;
        const key = `${subject} ${line} ${mark.path}`;
        const known = byLine.get(key);
        if (!known || RANKS[mark.basis] < RANKS[known.basis])
          byLine.set(key, { ...mark, line, subject });
      }
    }
  });

  const all = [...byLine.values()];
  const [resolved, name, namesake] = (['resolved', 'name', 'namesake'] as const).map((basis) =>
    all.filter((mark) => mark.basis === basis),
  ) as [LineMark[], LineMark[], LineMark[]];
  const describer = new Describer(files, sources, kind === 'holders');
  const hits: Reference[] = [];
  for (const mark of [...resolved, ...name].slice(0, enough))
    hits.push(await describer.describe(mark));
  return {
    hits,
    totals: { resolved: resolved.length, name: name.length, namesake: namesake.length, isExact },
    filesLeft,
    unparsed,
    subjects: searches.map(({ referent, furtherNames }) => ({
      declarationCount: referent.declarations.length,
      furtherNames,
    })),
  };
}

const RANKS = { resolved: 0, name: 1, namesake: 2 };

function countOf(byLine: Map<string, LineMark>): number {
  let count = 0;
  for (const { basis } of byLine.values()) count += Number(basis !== 'namesake');
  return count;
}

interface Outlined {
  chunks: Chunk[];
  symbols: CodeSymbol[];
  testLines: Set<number>;
  isParsed: boolean;
}

/** Gives a mark its line's text and the symbols around it. */
class Describer {
  private readonly known = new Map<string, Outlined>();

  constructor(
    private readonly files: CodeFiles,
    private readonly sources: Sources,
    private readonly withHolders: boolean,
  ) {}

  async describe({ path, at, line, basis, label, subject }: LineMark): Promise<Reference> {
    const file = this.sources.fileAt(path) as CodeFile;
    const outlined = this.known.get(path) ?? (await this.outline(file));
    this.known.set(path, outlined);
    const { source } = file;
    const lineStart = source.startOf(line);
    const start = at - lineStart > MAX_LINE_LENGTH * 0.75 ? at - LEAD_IN_LONG_LINE : lineStart;
    return {
      path,
      line,
      text: preview(source.text.slice(start, source.startOf(line + 1)), MAX_LINE_LENGTH),
      basis: basis as Basis,
      label,
      subject,
      enclosing: chunkOf(chunkAround(outlined.chunks, line)),
      holder: this.withHolders ? holderOf(outlined, line) : undefined,
      isParsed: outlined.isParsed,
    };
  }

  private async outline(file: CodeFile): Promise<Outlined> {
    const { path, source } = file;
    const outline = await this.files.outlineOf(file);
    const hasTests = this.withHolders && mayHoldTests(path, source.text);
    return {
      chunks: cutIntoPassages(source, outline).chunks,
      symbols: outline.symbols,
      testLines: new Set(hasTests ? await this.testLinesOf(file) : []),
      isParsed: languageOf(path, source.text) !== undefined && outline.problem !== 'not_parsed',
    };
  }

  private async testLinesOf(file: CodeFile): Promise<number[]> {
    const { cache } = this.files;
    const kept = cache.get<number[]>(file, 'test lines');
    if (kept) return kept;
    const tests = await listTests([{ path: file.path, text: file.source.text }]);
    return cache.put(
      file,
      'test lines',
      tests.map(({ line }) => line),
    );
  }
}

function around<Each extends Chunk>(chunks: Each[], line: number): Each[] {
  return chunks.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
}

/** The innermost symbol on the line, or else its block. A line with no words is in neither. */
function chunkAround(chunks: Chunk[], line: number): Chunk {
  const all = around(chunks, line);
  return all.findLast(({ kind }) => kind !== 'Block') ?? all[0] ?? namelessBlock(line, line);
}

/** The innermost test, or else the symbol by whose name other code reaches the line. */
function holderOf({ symbols, testLines }: Outlined, line: number): Reference['holder'] {
  const all = around(symbols, line);
  const test = all.findLast((each) => each.kind === 'Test' || testLines.has(each.line));
  if (test) return { chunk: chunkOf(test), isTest: true };
  const named = all.filter(
    (each) => definesName(each) && each.kind !== 'Module' && !CONSTRUCTOR.test(each.name),
  );
  const holder = named.find(({ kind }) => kind === 'Function' || kind === 'Method') ?? named.at(-1);
  return holder && { chunk: chunkOf(holder), isTest: false };
}
