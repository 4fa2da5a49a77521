/** Says which symbols differ between two versions of some files, in a code thread. */

import type { Project } from '@repohub/core';
import { linkStatIfPresent } from '@repohub/core/files';
import iconv from 'iconv-lite';
import { languageOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { CONSTRUCTOR, holderOf, testLinesOf } from '../references/describer.ts';
import { withoutMark } from '../symbols/chunk-keys.ts';
import {
  type Chunk,
  type CodeSymbol,
  chunkOf,
  emptyOutline,
  namelessBlock,
  type Outline,
  ownerOf,
} from '../symbols/outline.ts';

const COMMENT_START = /^\s*(?:\/[/*]|#(?![[!]))/;
const IMPORT_KEYWORD = /^(?:import|export|type|default|as|pub|use|crate|super|self)$/;
const MAX_HEADS_LENGTH = 300;
const WHOLE_FILE = '';

export type Change = 'added' | 'removed' | 'signature' | 'body';

export interface ChangedSymbol {
  path: string;
  /** Absent for code outside every symbol, and for a file that has none. */
  chunk?: Chunk;
  change: Change;
  isMember?: boolean;
  /** For a constructor: its class, by whose name it is used. */
  usedAs?: Chunk;
  /** For a removed member: its type, which may inherit another of that name. */
  owner?: Chunk;
  isTest?: boolean;
  /** For code outside every symbol: the first lines of the statements that changed. */
  heads?: string;
}

export interface FileChange {
  path: string;
  /** For a new or deleted file. */
  change?: 'added' | 'removed';
  /** Empty if only comments, imports or layout differ. */
  symbols: ChangedSymbol[];
  /** Only for code. */
  before?: string;
}

export interface ChangeJob {
  project: Project;
  /** `before` is absent for a new file, and null for one that is too large to compare. */
  files: { path: string; before?: Uint8Array | null }[];
}

/** One version of a file. Each symbol's text is without the symbols that it holds. */
interface Version {
  outline: Outline;
  byKey: Map<string, { symbols: CodeSymbol[]; text: string }>;
}

/** A file with the same text in both is left out. */
export async function changesIn(files: CodeFiles, job: ChangeJob): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { path, before: bytes } of job.files) {
    const after = files.readIfAble(path);
    const text = bytes ? iconv.decode(Buffer.from(bytes), job.project.encoding) : undefined;
    const before = text === undefined ? undefined : files.withBytes(path, Buffer.from(text));
    if (before && after && !after.isBinary && before.source.text === after.source.text) continue;
    const exists = linkStatIfPresent(`${job.project.root}/${path}`) !== undefined;
    if (bytes === undefined && !exists) continue;
    const change = bytes === undefined ? 'added' : exists ? undefined : 'removed';
    const isComparable = (before || change === 'added') && (after || change === 'removed');
    const isCode =
      isComparable && typeof languageOf(path, (after ?? before)?.source.text)?.parser === 'object';
    const symbols = isCode
      ? await compare(files, before, after)
      : [{ path, change: change ?? 'body' } as const];
    changes.push({ path, change, symbols, before: isCode ? text : undefined });
  }
  return changes;
}

async function compare(
  files: CodeFiles,
  beforeFile: CodeFile | undefined,
  afterFile: CodeFile | undefined,
): Promise<ChangedSymbol[]> {
  const { path } = (afterFile ?? beforeFile) as CodeFile;
  const [before, after] = [await versionOf(files, beforeFile), await versionOf(files, afterFile)];
  const testLines = new Set(afterFile ? await testLinesOf(files, afterFile) : []);
  const changed = new Map<string, ChangedSymbol>();
  const note = (
    symbol: CodeSymbol,
    change: Change,
    { outline }: Version,
    isTest = symbol.kind === 'Test',
  ): void => {
    const key = withoutMark(symbol.key);
    const owner = ownerOf(symbol, outline.symbols);
    const isMember = symbol.kind === 'Method' || owner !== undefined;
    const [present] = (owner && after.byKey.get(withoutMark(owner.key))?.symbols) || [];
    const type = present && chunkOf(present);
    if (changed.get(key)?.change === undefined || changed.get(key)?.change === 'body')
      changed.set(key, {
        path,
        chunk: chunkOf(symbol),
        change,
        isMember,
        isTest,
        usedAs: CONSTRUCTOR.test(symbol.name) ? type : undefined,
        owner: change === 'removed' ? type : undefined,
      });
  };
  /** What changes inside a function or a test is a change to that. */
  const noteWithin = (symbol: CodeSymbol, change: Change, version: Version): void => {
    const holder = holderOf(
      version.outline.symbols,
      version === after ? testLines : new Set(),
      symbol.line,
    );
    const isLocal =
      holder &&
      /^(?:Function|Method|Test)$/.test(holder.chunk.kind) &&
      holder.chunk.key !== symbol.key;
    const [around] = (isLocal && after.byKey.get(withoutMark(holder.chunk.key))?.symbols) || [];
    if (!isLocal) note(symbol, change, version, holder?.isTest);
    else if (around) note(around, 'body', after, holder.isTest);
  };

  for (const key of new Set([...after.byKey.keys(), ...before.byKey.keys()])) {
    const [was, now] = [before.byKey.get(key), after.byKey.get(key)];
    if (key === WHOLE_FILE || was?.text === now?.text) continue;
    const version = now ? after : before;
    const { symbols } = (now ?? was) as NonNullable<typeof now>;
    const symbol =
      symbols.find(({ isDeclaration }) => !isDeclaration) ?? (symbols[0] as CodeSymbol);
    const change = !was
      ? 'added'
      : !now
        ? 'removed'
        : headsOf(was.symbols) === headsOf(now.symbols)
          ? 'body'
          : 'signature';
    const owner = ownerOf(symbol, version.outline.symbols);
    const ownerKey = owner && withoutMark(owner.key);
    // What came or went with its owner needs no word of its own.
    const isWithOwner =
      ownerKey &&
      owner.kind !== 'Impl' &&
      owner.kind !== 'Module' &&
      !(before.byKey.has(ownerKey) && after.byKey.has(ownerKey));
    if (
      isWithOwner ||
      symbol.kind === 'Impl' ||
      (symbol.kind === 'Test' && holdsOthers(symbol, version) && change === 'added')
    )
      continue;
    noteWithin(symbol, change, version);
    const isOfShape = ownerKey && change !== 'body' && isPartOfShape(symbol, owner);
    const [shape] = (isOfShape && after.byKey.get(ownerKey)?.symbols) || [];
    if (shape) noteWithin(shape, 'body', after);
  }
  const hasOtherChange = before.byKey.get(WHOLE_FILE)?.text !== after.byKey.get(WHOLE_FILE)?.text;
  const isNewOrGone = !(beforeFile && afterFile);
  const other: ChangedSymbol[] = (isNewOrGone ? changed.size === 0 : hasOtherChange)
    ? [
        {
          path,
          change: !afterFile ? 'removed' : beforeFile ? 'body' : 'added',
          heads: changedHeads(before, after),
        },
      ]
    : [];
  const kept = new Set([
    ...passedOnBy(afterFile, after),
    ...after.outline.symbols.map(({ name }) => name),
  ]);
  const withdrawn = [...passedOnBy(beforeFile, before)]
    .filter((name) => !kept.has(name) && !changed.has(name))
    .map(
      (name): ChangedSymbol => ({
        path,
        change: 'removed',
        chunk: { ...namelessBlock(1, 1), kind: 'Variable', key: name, name },
      }),
    );
  return [...changed.values(), ...withdrawn, ...other];
}

function changedHeads(before: Version, after: Version): string {
  const [old, present] = [before, after].map(
    ({ byKey }) => byKey.get(WHOLE_FILE)?.text.split('\n') ?? [],
  );
  const known = new Set(old);
  const heads = new Set<string>();
  let head = '';
  for (const line of present ?? []) {
    if (/^\w/.test(line)) head = line;
    if (!known.has(line)) heads.add(head);
  }
  return [...heads].join(' ').slice(0, MAX_HEADS_LENGTH);
}

/** The names that a file imports for others to use. */
function passedOnBy(file: CodeFile | undefined, { outline }: Version): Set<string> {
  const names = outline.imports.flatMap(({ line, endLine }) => {
    const statement = file?.source.lines(line, endLine).replace(/\/\/.*|#.*/g, '') ?? '';
    const isPassedOn = /^\s*(?:export|pub)\b/.test(statement) || file?.path.endsWith('__init__.py');
    return isPassedOn
      ? (statement.replace(/\bfrom\s+\S+|\w+\s+as\s|\w+::/g, ' ').match(/[\w$]+/g) ?? [])
      : [];
  });
  return new Set(names.filter((name) => !IMPORT_KEYWORD.test(name)));
}

/** A change to such a member can break whatever implements, builds or matches the whole. */
function isPartOfShape(member: Chunk, owner: Chunk): boolean {
  if (owner.kind === 'Struct' || owner.kind === 'Enum') return member.kind !== 'Method';
  return owner.kind === 'Interface' || owner.kind === 'Trait' || owner.kind === 'TypeAlias';
}

function holdsOthers(symbol: CodeSymbol, { outline: { symbols } }: Version): boolean {
  return symbols.some(({ parent, kind }) => kind === 'Test' && symbols[parent] === symbol);
}

/** A constant's signature shows its value, which is its body. */
function headsOf(symbols: CodeSymbol[]): string {
  return symbols
    .map(({ kind, signature }) =>
      /^(?:Const|Variable|Field)$/.test(kind) ? signature.replace(/=.*/, '') : signature,
    )
    .join('\n')
    .replace(/\s+|,(?=\s*[)>\]])/g, '');
}

async function versionOf(files: CodeFiles, file: CodeFile | undefined): Promise<Version> {
  if (!file) return { outline: emptyOutline(), byKey: new Map() };
  const outline = await files.outlineOf(file);
  const lines = withoutComments(file.source.text, outline).split('\n');
  for (const { line, endLine } of outline.imports) lines.fill('', line - 1, endLine);
  const byKey: Version['byKey'] = new Map([[WHOLE_FILE, { symbols: [], text: '' }]]);
  const holders: string[][] = lines.map(() => [WHOLE_FILE]);
  for (const symbol of outline.symbols) {
    // An `impl` shares its key with its type.
    const key = withoutMark(symbol.key) + (symbol.kind === 'Impl' ? ' impl' : '');
    if (!byKey.get(key)?.symbols.push(symbol)) byKey.set(key, { symbols: [symbol], text: '' });
    const { startLine, endLine } = symbol;
    const sharers =
      holders[startLine - 1]?.filter((other) =>
        byKey
          .get(other)
          ?.symbols.some(
            (each) =>
              each.startLine === startLine ||
              (each.endLine === startLine && each !== outline.symbols[symbol.parent]),
          ),
      ) ?? [];
    holders.fill([key], startLine - 1, endLine);
    holders[startLine - 1] = [...new Set([...sharers, key])];
  }
  for (const [at, line] of lines.entries()) {
    for (const key of line.trim() === '' ? [] : (holders[at] ?? [])) {
      const entry = byKey.get(key);
      if (entry) entry.text += `${line.trimEnd()}\n`;
    }
  }
  return { outline, byKey };
}

/** Every line keeps its number. */
function withoutComments(text: string, { prose }: Outline): string {
  let kept = '';
  let from = 0;
  for (let at = 0; at < prose.length; at += 2) {
    const [start = 0, end = 0] = prose.subarray(at, at + 2);
    const piece = text.slice(start, end);
    // The text of a string may start like a comment.
    if (!COMMENT_START.test(piece) || /['"`}]/.test(text.charAt(start - 1))) continue;
    kept += text.slice(from, start) + piece.replace(/[^\n]/g, '');
    from = end;
  }
  return kept + text.slice(from);
}
