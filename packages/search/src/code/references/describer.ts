import { preview } from '@repohub/core';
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
import type { Mark } from './marks.ts';
import type { Sources } from './sources.ts';

const MAX_LINE_LENGTH = 200;
const LEAD_IN_LONG_LINE = 60;
const CONSTRUCTOR = /^(?:constructor|__init__|__new__|initialize|__construct)$/;

export type Basis = 'resolved' | 'name';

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

export type LineMark = Mark & { line: number; subject: number };

interface Outlined {
  chunks: Chunk[];
  symbols: CodeSymbol[];
  testLines: Set<number>;
  isParsed: boolean;
}

/** Gives a mark its line's text and the symbols around it. */
export class Describer {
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
