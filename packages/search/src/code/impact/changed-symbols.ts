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
  namelessBlock,
  ownerOf,
} from '../symbols/outline.ts';
import { type FileVersion, type Part, versionOf } from './file-version.ts';

const MAX_HEADS_LENGTH = 300;
const RUNNING_KINDS = new Set(['Function', 'Method', 'Test']);
const VALUE_KINDS = new Set(['Const', 'Variable', 'Field']);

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
  const symbols = new Comparison(path, before, after, testLines).changedSymbols();
  if (!beforeFile || !afterFile)
    return symbols.length > 0 ? symbols : [{ path, change: afterFile ? 'added' : 'removed' }];
  if (before.otherLines.join('\n') === after.otherLines.join('\n')) return symbols;
  return [...symbols, { path, change: 'body', heads: changedHeads(before, after) }];
}

class Comparison {
  /** By key. */
  private readonly changed = new Map<string, ChangedSymbol>();

  constructor(
    private readonly path: string,
    private readonly before: FileVersion,
    private readonly after: FileVersion,
    private readonly testLines: Set<number>,
  ) {}

  changedSymbols(): ChangedSymbol[] {
    const { path, before, after, changed } = this;
    for (const key of new Set([...after.parts.keys(), ...before.parts.keys()]))
      this.compareParts(before.parts.get(key), after.parts.get(key));
    const kept = new Set([...after.passedOn, ...after.outline.symbols.map(({ name }) => name)]);
    for (const name of [...before.passedOn].filter(
      (each) => !kept.has(each) && !changed.has(each),
    )) {
      const chunk: Chunk = { ...namelessBlock(1, 1), kind: 'Variable', key: name, name };
      changed.set(name, { path, chunk, change: 'removed' });
    }
    return [...changed.values()];
  }

  private compareParts(was: Part | undefined, now: Part | undefined): void {
    if (was?.text === now?.text) return;
    const change = changeBetween(was, now);
    const { symbols: all } = (now ? this.after : this.before).outline;
    const { symbols } = (now ?? was) as Part;
    const symbol =
      symbols.find(({ isDeclaration }) => !isDeclaration) ?? (symbols[0] as CodeSymbol);
    const owner = ownerOf(symbol, all);
    const isNewGroup =
      change === 'added' &&
      symbol.kind === 'Test' &&
      all.some(({ parent, kind }) => kind === 'Test' && all[parent] === symbol);
    if (isNewGroup || (owner && this.cameOrWent(owner))) return;
    this.noteWithin(symbol, change, all);
    const shape =
      owner && change !== 'body' && isPartOfShape(symbol, owner) && this.presentOf(owner);
    if (shape) this.noteWithin(shape, 'body', this.after.outline.symbols);
  }

  /** What came or went with such an owner needs no word of its own. */
  private cameOrWent({ kind, key }: Chunk): boolean {
    const isInBoth = [this.before, this.after].every(({ parts }) => parts.has(withoutMark(key)));
    return kind !== 'Impl' && kind !== 'Module' && !isInBoth;
  }

  /** What changes inside a function or a test is a change to that. `all` are the symbols of its version. */
  private noteWithin(symbol: CodeSymbol, change: Change, all: CodeSymbol[]): void {
    const holder = holderOf(all, change === 'removed' ? new Set() : this.testLines, symbol.line);
    const isTest = holder?.isTest ?? false;
    const isLocal =
      holder && RUNNING_KINDS.has(holder.chunk.kind) && holder.chunk.key !== symbol.key;
    const around = isLocal && this.presentOf(holder.chunk);
    if (!isLocal) this.note(symbol, { change, isTest }, all);
    else if (around) this.note(around, { change: 'body', isTest }, this.after.outline.symbols);
  }

  private note(
    symbol: CodeSymbol,
    facts: Pick<ChangedSymbol, 'change' | 'isTest'>,
    all: CodeSymbol[],
  ): void {
    const key = withoutMark(symbol.key);
    if ((this.changed.get(key)?.change ?? 'body') !== 'body') return;
    const owner = ownerOf(symbol, all);
    const present = owner && this.presentOf(owner);
    const type = present && chunkOf(present);
    this.changed.set(key, {
      ...facts,
      path: this.path,
      chunk: chunkOf(symbol),
      isMember: symbol.kind === 'Method' || owner !== undefined,
      usedAs: CONSTRUCTOR.test(symbol.name) ? type : undefined,
      owner: facts.change === 'removed' ? type : undefined,
    });
  }

  private presentOf({ key }: Chunk): CodeSymbol | undefined {
    return this.after.parts.get(withoutMark(key))?.symbols[0];
  }
}

function changeBetween(was: Part | undefined, now: Part | undefined): Change {
  if (!was) return 'added';
  if (!now) return 'removed';
  return signaturesOf(was) === signaturesOf(now) ? 'body' : 'signature';
}

/** A constant's signature shows its value, which is its body. */
function signaturesOf({ symbols }: Part): string {
  return symbols
    .map(({ kind, signature }) =>
      VALUE_KINDS.has(kind) ? signature.replace(/=.*/, '') : signature,
    )
    .join('\n')
    .replace(/\s+|,(?=\s*[)>\]])/g, '');
}

/** A change to such a member can break whatever implements, builds or matches the whole. */
function isPartOfShape(member: Chunk, owner: Chunk): boolean {
  if (owner.kind === 'Struct' || owner.kind === 'Enum') return member.kind !== 'Method';
  return owner.kind === 'Interface' || owner.kind === 'Trait' || owner.kind === 'TypeAlias';
}

function changedHeads(before: FileVersion, after: FileVersion): string {
  const known = new Set(before.otherLines);
  const heads = new Set<string>();
  let head = '';
  for (const line of after.otherLines) {
    if (/^\w/.test(line)) head = line;
    if (!known.has(line)) heads.add(head);
  }
  return [...heads].join(' ').slice(0, MAX_HEADS_LENGTH);
}
