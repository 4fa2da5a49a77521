/** Turns marks into the lines of an answer, in a code thread. */
import { type Project, previewAround } from '@repohub/core';
import { languageOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import {
  type Chunk,
  type CodeSymbol,
  chunkOf,
  definesName,
  isInProse,
  namelessBlock,
  type Outline,
} from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import { mayHoldTests } from '../tests/reading/read-tests.ts';
import { listTests } from '../tests/test-jobs.ts';
import { BASES, type Basis, endsDefinition, isCalledAt, type PlacedMark } from './marks.ts';
import type { ReferenceJob } from './reference-job.ts';

const MAX_LINE_LENGTH = 200;
const NAME = /^[\p{L}\p{N}_$#]+/u;
/** Of several marks on one line, the first in this order stays. */
const VERDICTS = [...BASES, 'namesake'] as const;
export const CONSTRUCTOR = /^(?:constructor|__init__|__new__|initialize|__construct)$/;

export interface Reference {
  path: string;
  line: number;
  text: string;
  basis: Basis;
  use: 'call' | 'import' | 'reference';
  label?: string;
  /** The index of its subject. */
  subject: number;
  enclosing: Chunk;
  holder?: { chunk: Chunk; isTest: boolean };
  /** Without a parser, comments and strings pass for code. */
  isParsed: boolean;
}

export type Totals = Record<(typeof VERDICTS)[number], number>;

export interface DescribingJob extends Pick<ReferenceJob, 'kind' | 'deadline'> {
  project: Project;
  marks: PlacedMark[];
  /** What only a language server has found. Those that are no use of the wanted kind are dropped. */
  further: PlacedMark[];
  /** How many hits are described. All are counted. */
  enough: number;
}

export interface Descriptions {
  hits: Reference[];
  /** For each subject. */
  totals: Totals[];
  filesLeft: number;
}

export async function describeMarks(files: CodeFiles, job: DescribingJob): Promise<Descriptions> {
  const describer = new Describer(files, job.kind);
  const marks = [...job.marks];
  for (const mark of job.further) {
    if (!(await describer.isWanted(mark))) continue;
    // It goes among the marks of its file.
    const before = marks.findLastIndex(({ path, line }) => path === mark.path && line <= mark.line);
    const first = marks.findIndex(({ path }) => path === mark.path);
    marks.splice(before >= 0 ? before + 1 : first >= 0 ? first : marks.length, 0, mark);
  }
  const byLine = new Map<string, PlacedMark>();
  for (const mark of VERDICTS.flatMap((verdict) =>
    marks.filter(({ basis }) => basis === verdict),
  )) {
    const key = `${mark.subject} ${mark.line} ${mark.path}`;
    if (!byLine.has(key)) byLine.set(key, mark);
  }

  const totals: Totals[] = [];
  for (const { subject, basis } of byLine.values()) {
    totals[subject] ??= noTotals();
    totals[subject][basis]++;
  }
  const wanted = [...byLine.values()]
    .filter(({ basis }) => basis !== 'namesake')
    .slice(0, job.enough);
  const hits: Reference[] = [];
  const left = new Set<string>();
  for (const mark of wanted) {
    const hit =
      Date.now() > job.deadline && hits.length > 0 ? undefined : await describer.describe(mark);
    if (hit) hits.push(hit);
    else left.add(mark.path);
  }
  return { hits, totals, filesLeft: left.size };
}

export function noTotals(): Totals {
  return { compiler: 0, resolved: 0, name: 0, namesake: 0 };
}

interface Outlined {
  file: CodeFile;
  outline: Outline;
  /** Its symbols and blocks, which are cut only for a line outside every symbol. */
  chunks?: Chunk[];
  testLines: Set<number>;
}

class Describer {
  private readonly known = new Map<string, Outlined | undefined>();

  constructor(
    private readonly files: CodeFiles,
    private readonly kind: ReferenceJob['kind'],
  ) {}

  async isWanted({ path, line, column }: PlacedMark): Promise<boolean> {
    const outlined = await this.outlined(path);
    if (!outlined || this.kind === 'implementations') return Boolean(outlined);
    const { file, outline } = outlined;
    const at = file.source.startOf(line) + column;
    const end = endOfName(file, line, column);
    // A link in a comment is no use, but a key such as `cart['add']` is.
    const isQuoted = /['"]/.test(file.source.text.slice(Math.max(0, at - 1), at + 1));
    if (endsDefinition(outline, end) || (isInProse(outline.prose, at) && !isQuoted)) return false;
    return this.kind !== 'callers' || isCalledAt(file.source.text, end);
  }

  /** Undefined if the file has gone meanwhile. */
  async describe({
    path,
    line,
    column,
    basis,
    label,
    subject,
  }: PlacedMark): Promise<Reference | undefined> {
    const outlined = await this.outlined(path);
    if (!outlined) return undefined;
    const { source } = outlined.file;
    return {
      path,
      line,
      text: previewAround(source.lines(line), MAX_LINE_LENGTH, column),
      basis: basis as Basis,
      use: useAt(outlined, line, column),
      label,
      subject,
      enclosing: chunkOf(chunkAround(outlined, line)),
      holder:
        this.kind === 'holders'
          ? holderOf(outlined.outline.symbols, outlined.testLines, line)
          : undefined,
      isParsed:
        languageOf(path, source.text) !== undefined && outlined.outline.problem !== 'not_parsed',
    };
  }

  private async outlined(path: string): Promise<Outlined | undefined> {
    if (this.known.has(path)) return this.known.get(path);
    const { files } = this;
    const file = files.recall(path);
    const outline = file && (await files.outlineOf(file));
    const outlined = outline && {
      file,
      outline,
      testLines: new Set(this.kind === 'holders' ? await testLinesOf(files, file) : []),
    };
    this.known.set(path, outlined);
    return outlined;
  }
}

export async function testLinesOf({ cache }: CodeFiles, file: CodeFile): Promise<number[]> {
  const { path, source } = file;
  if (!mayHoldTests(path, source.text)) return [];
  const kept = cache.get<number[]>(file, 'test lines');
  if (kept) return kept;
  const tests = await listTests([{ path, text: source.text }]);
  return cache.put(
    file,
    'test lines',
    tests.map(({ line }) => line),
  );
}

function endOfName({ source }: CodeFile, line: number, column: number): number {
  const at = source.startOf(line) + column;
  return at + (NAME.exec(source.text.slice(at, at + MAX_LINE_LENGTH))?.[0].length ?? 0);
}

function useAt({ file, outline }: Outlined, line: number, column: number): Reference['use'] {
  if (isCalledAt(file.source.text, endOfName(file, line, column))) return 'call';
  return outline.imports.some((each) => each.line <= line && line <= each.endLine)
    ? 'import'
    : 'reference';
}

function around<Each extends Chunk>(chunks: Each[], line: number): Each[] {
  return chunks.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
}

/** The innermost symbol on the line, or else its block. A line with no words is in neither. */
function chunkAround(outlined: Outlined, line: number): Chunk {
  const { file, outline } = outlined;
  const symbol = around(outline.symbols, line).at(-1);
  if (symbol) return symbol;
  outlined.chunks ??= cutIntoPassages(file.source, outline).chunks;
  return around(outlined.chunks, line)[0] ?? namelessBlock(line, line);
}

/** The innermost test, or else the symbol by whose name other code reaches the line. */
export function holderOf(
  symbols: CodeSymbol[],
  testLines: Set<number>,
  line: number,
): Reference['holder'] {
  const all = around(symbols, line);
  const test = all.findLast((each) => each.kind === 'Test' || testLines.has(each.line));
  if (test) return { chunk: chunkOf(test), isTest: true };
  const named = all.filter(
    (each) => definesName(each) && each.kind !== 'Module' && !CONSTRUCTOR.test(each.name),
  );
  const holder = named.find(({ kind }) => kind === 'Function' || kind === 'Method') ?? named.at(-1);
  return holder && { chunk: chunkOf(holder), isTest: false };
}
