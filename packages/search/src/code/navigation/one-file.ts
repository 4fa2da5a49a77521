/** Questions about one file, answered in a code thread. */
import path from 'node:path';
import { HubError, nameSome, type Project, plural } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { languageOf, maxBytesOf, mayHaveSymbols, sourceOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { parseOutline } from '../parsing/parse.ts';
import { isTestNamed, keyEndsWith, nameParts, withoutMark } from '../symbols/chunk-keys.ts';
import {
  type Chunk,
  type CodeSymbol,
  chunkOf,
  definesName,
  emptyOutline,
  type Import,
  namelessBlock,
  type Outline,
} from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import type { SourceText } from '../symbols/source-text.ts';

const MAX_CHUNK_LENGTH = 40_000;
const MAX_SIDE_LENGTH = 6000;
const MAX_MARKS_IN_PATH = 8;
/** A location as a compiler or a stack trace writes it: `path:line`, perhaps with a column. */
const PATH_AND_LINE = /^(.+?):(\d{1,9})(?::\d+)?$/;

export interface FileOutline {
  path: string;
  hasParser: boolean;
  problem: Outline['problem'];
  /** Its symbols; or its blocks, if it has none. */
  chunks: (Chunk & { depth: number })[];
  imports: Import[];
}

export interface Content {
  text: string;
  /** Set if the text ends before the chunk does. */
  cutAtLine?: number;
}

export interface ChunkText {
  path: string;
  chunk: Chunk;
  content: Content;
  docComment: string;
  before: string;
  after: string;
}

export async function readOutline(
  files: CodeFiles,
  job: { project: Project; path: string; field: string },
): Promise<FileOutline> {
  return outlineOf(files, readText(files, job.path, job.field));
}

async function outlineOf(files: CodeFiles, file: CodeFile): Promise<FileOutline> {
  const outline = await files.outlineOf(file);
  const { symbols, imports, problem } = outline;
  const depths: number[] = [];
  for (const { parent } of symbols)
    depths.push((depths[parent] ?? -1) + (isTestMacro(symbols, parent) ? 0 : 1));
  const chunks = symbols.length > 0 ? symbols : cutIntoPassages(file.source, outline).chunks;
  return {
    path: file.path,
    hasParser: languageOf(file.path, file.source.text) !== undefined,
    problem,
    chunks: chunks
      .map((chunk, at) => ({ ...chunkOf(chunk), depth: depths[at] ?? 0 }))
      .filter((_, at) => !isTestMacro(symbols, at)),
    imports,
  };
}

/** For a person's view of the file. The outline is that of the same text. */
export async function readWholeFile(
  files: CodeFiles,
  job: { project: Project; path: string },
): Promise<{ path: string; text: string; symbols: FileOutline['chunks'] }> {
  const file = readText(files, job.path, 'The file');
  const { chunks } = await outlineOf(files, file);
  return {
    path: file.path,
    text: file.source.text,
    symbols: chunks.filter(({ kind }) => kind !== 'Block'),
  };
}

/** `TEST(Cart, Adds)` is also a function `TEST`, whose id still works but says nothing. */
function isTestMacro(symbols: CodeSymbol[], at: number): boolean {
  const [symbol, next] = [symbols[at], symbols[at + 1]];
  return symbol?.kind === 'Function' && next?.kind === 'Test' && next.nameAt === symbol.nameAt;
}

/** An id with no `#` stands for the whole file only where `allowsFile` says so. */
export async function readChunk(
  files: CodeFiles,
  job: {
    project: Project;
    id: string;
    field: string;
    contextLines: number;
    allowsFile?: boolean;
    /** These lines of the id's file are read in its place. */
    lines?: { first: number; last: number };
  },
): Promise<ChunkText> {
  const { file: given, key, line } = splitId(job.project.root, job.id);
  if (key === undefined && line === undefined && !job.allowsFile) {
    const message = `No file or definition is named ${JSON.stringify(given)}. ${job.field} must be path#name, as search, find and explore give it, or path:line.`;
    throw new HubError('invalid_argument', message);
  }
  const file = readText(files, given, `The file of ${job.field},`);
  return chunkTextOf(file, await files.outlineOf(file), { ...job, key, line });
}

/** Which chunk of a file is meant. With none of the three, the whole file is. */
interface ChunkChoice {
  key?: string;
  line?: number;
  lines?: { first: number; last: number };
  contextLines: number;
}

/** For a file of no project. */
export async function readChunkOfText(
  job: ChunkChoice & { path: string; bytes: Uint8Array },
): Promise<ChunkText> {
  const { path: name, bytes } = job;
  if (bytes.includes(0))
    throw new HubError('invalid_argument', `${JSON.stringify(name)} is a binary file.`);
  const source = sourceOf(name, new TextDecoder().decode(bytes));
  const isParsed = mayHaveSymbols(name) && bytes.length <= maxBytesOf(name, 'parsed');
  const outline = isParsed ? await parseOutline(name, source) : emptyOutline();
  return chunkTextOf({ path: name, source, isBinary: false, hash: '' }, outline, job);
}

function chunkTextOf(file: CodeFile, outline: Outline, job: ChunkChoice): ChunkText {
  const { source } = file;
  const { key, line } = job;
  const unnamed =
    line === undefined ? namelessBlock(1, source.lineCount) : chunkAt(file, outline, line);
  const named = key === undefined ? unnamed : findChunk(source, outline, key);
  const chunk = job.lines ? blockOfLines(file, job.lines) : named;
  if (!chunk) throw noSuchChunk(file.path, outline, key as string);

  const { startLine, endLine } = chunk;
  const docLine = (chunk as CodeSymbol).docLine ?? startLine;
  const side = (first: number, last: number): string =>
    first > last ? '' : contentOf(source, Math.max(1, first), last, MAX_SIDE_LENGTH).text;
  return {
    path: file.path,
    chunk: chunkOf(chunk),
    content: contentOf(source, startLine, endLine, MAX_CHUNK_LENGTH),
    docComment: side(docLine, startLine - 1),
    before: side(startLine - job.contextLines, startLine - 1),
    after: side(endLine + 1, endLine + job.contextLines),
  };
}

function blockOfLines(
  { path: file, source: { lineCount } }: CodeFile,
  { first, last }: { first: number; last: number },
): Chunk {
  if (last < first) throw new HubError('invalid_argument', 'The last line is before the first.');
  if (first <= Math.max(lineCount, 1)) return namelessBlock(first, Math.min(last, lineCount));
  const message = `${JSON.stringify(file)} has only ${plural(lineCount, 'line')}.`;
  throw new HubError('source_not_found', message);
}

/** A chunk gets no content if it has moved since it was ranked. */
export async function readContents(
  files: CodeFiles,
  job: { project: Project; chunks: { path: string; chunk: Chunk }[]; maxLength: number },
): Promise<(Content | undefined)[]> {
  const contents: (Content | undefined)[] = [];
  for (const { path, chunk } of job.chunks) {
    const file = files.readIfAble(path);
    const now = file && findChunk(file.source, await files.outlineOf(file), chunk.key);
    const isInPlace = file && now?.startLine === chunk.startLine && now.endLine === chunk.endLine;
    contents.push(
      isInPlace ? contentOf(file.source, now.startLine, now.endLine, job.maxLength) : undefined,
    );
  }
  return contents;
}

function readText(files: CodeFiles, given: string, field: string): CodeFile {
  const file = files.read(given, field);
  if (!file.isBinary) return file;
  throw new HubError('invalid_argument', `${field} ${JSON.stringify(given)} is a binary file.`);
}

/** Both a path and a key may hold `#`, so the disk decides where the path ends. */
function splitId(root: string, id: string): { file: string; key?: string; line?: number } {
  const pieces = id.split('#');
  const isFile = (name: string): boolean =>
    statIfPresent(path.resolve(root, name))?.isFile() === true;
  const [, placed = '', line] = PATH_AND_LINE.exec(id) ?? [];
  if (line && !isFile(id) && (pieces.length === 1 || isFile(placed)))
    return { file: placed, line: Number(line) };

  const starts = pieces
    .slice(0, MAX_MARKS_IN_PATH)
    .map((_, at) => pieces.slice(0, at + 1).join('#'));
  const file = starts.find(isFile) ?? (pieces[0] as string);
  return file === id ? { file } : { file, key: id.slice(file.length + 1) };
}

function findChunk(source: SourceText, outline: Outline, key: string): Chunk | undefined {
  const symbol = outline.symbols.find((each) => each.key === key);
  if (symbol) return symbol;
  const blockOf = (withTests: boolean): Chunk | undefined =>
    cutIntoPassages(source, outline, withTests).chunks.find((each) => each.key === key);
  if (key.startsWith('@')) return blockOf(true) ?? blockOf(false);
  // A key with spaces or slashes is a test's name as a runner writes it. Any other may be lost code's.
  const tests = /[ /]/.test(key) ? outline.symbols.filter((each) => isTestNamed(each, key)) : [];
  return tests.length === 1 ? tests[0] : undefined;
}

/** The innermost chunk that search would rank, so that a local variable stands for its function. */
function chunkAt({ path: file, source }: CodeFile, outline: Outline, line: number): Chunk {
  const { chunks, passages } = cutIntoPassages(source, outline);
  const holds = (chunk: Chunk): boolean =>
    ((chunk as CodeSymbol).docLine ?? chunk.startLine) <= line && line <= chunk.endLine;
  const ranked = new Set(passages.map((passage) => passage.chunk));
  const namedThere = outline.symbols.findLast((each) => each.line === line && definesName(each));
  const around = chunks.findLast((each, at) => ranked.has(at) && holds(each));
  // A prototype or a one-line constant is ranked as part of a block.
  const chunk = around?.kind === 'Block' ? (namedThere ?? around) : around;
  if (chunk) return chunk;
  const message = `${JSON.stringify(file)} has ${plural(source.lineCount, 'line')}, and no code at line ${line}. explore gives its outline.`;
  throw new HubError('source_not_found', message);
}

function noSuchChunk(file: string, { symbols }: Outline, key: string): HubError {
  const subject = JSON.stringify(file);
  if (key.startsWith('@')) {
    return new HubError(
      'source_not_found',
      `Those lines of ${subject} have changed. Search again.`,
    );
  }
  const parts = nameParts(withoutMark(key)).slice(-1);
  const ids = symbols
    .filter((each) => keyEndsWith(each.key, parts) || isTestNamed(each, withoutMark(key)))
    .map((each) => `${file}#${each.key}`);
  const advice =
    ids.length > 0
      ? `Of that name it has: ${nameSome(ids)}.`
      : 'Use find, or explore for its outline.';
  const message = `${subject} has no ${JSON.stringify(key)} now. ${advice}`;
  return new HubError('source_not_found', message, { candidates: ids.slice(0, 20) });
}

function contentOf(source: SourceText, first: number, last: number, maxLength: number): Content {
  const text = source.lines(first, last);
  if (text.length <= maxLength) return { text };
  const lineEnd = text.lastIndexOf('\n', maxLength);
  const end = lineEnd > 0 ? lineEnd : maxLength;
  return { text: text.slice(0, end), cutAtLine: source.lineAt(source.startOf(first) + end) };
}
