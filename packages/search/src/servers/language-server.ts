/** One running server for one worktree. It is told of every edit before each question. */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type ChangedFile, isInside, type Project, unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Location, LocationLink } from 'vscode-languageserver-protocol';
import type { Position } from '../code/references/marks.ts';
import { MAX_PARSED_BYTES } from '../code/symbols/source-text.ts';
import { Connection } from './connection.ts';
import { languageIdOf, type ServerDefinition } from './known-servers.ts';
import { ServerProcess } from './server-process.ts';

const MAX_OPEN_FILES = 200;
/** After more edits than these, as from a switch of branches, a new server is quicker and surer. */
const MAX_CHANGES = { own: 100, all: 5000 };

/** With the protocol's numbers. */
const FILE_CHANGES = { created: 1, changed: 2, removed: 3 } as const;
export type FileChange = keyof typeof FILE_CHANGES;

export class LanguageServer {
  readonly process: ServerProcess;
  readonly connection: Connection;
  readonly initialized: Promise<void>;
  isLoaded = false;
  usedAt = Date.now();
  /** Since when it has been loading, or working on its present question. */
  busySince: number | undefined = Date.now();
  /** It can no longer be brought up to date. */
  isSpent = false;
  private readonly inTurn = pLimit(1);
  private readonly changes = new Map<string, FileChange>();
  private readonly installMark: string;
  private lastVersion = 0;
  private readonly openTexts = new LRUCache<string, { text: string; version: number }>({
    max: MAX_OPEN_FILES,
    noDisposeOnSet: true,
    dispose: (_shown, file) =>
      this.connection.notify('textDocument/didClose', { textDocument: this.documentOf(file) }),
  });

  constructor(
    readonly definition: ServerDefinition,
    readonly command: string[],
    readonly project: Project,
    scratch: string,
  ) {
    const { root } = project;
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const setUp = definition.setUp?.({ root, scratch }) ?? {};
    this.installMark = this.markOfInstalls();
    this.process = new ServerProcess(command, root, setUp.variables);
    this.connection = new Connection(this.process, root, setUp);
    void this.process.ending.then(() => this.connection.close());
    this.initialized = this.connection.initialize();
  }

  noteChange(file: string, change: FileChange): void {
    const isStillNew = change === 'changed' && this.changes.get(file) === 'created';
    this.isSpent ||= this.changes.size >= MAX_CHANGES.all || this.isBuildFile(file);
    if (!isStillNew && !this.isSpent) this.changes.set(file, change);
  }

  get needsRestart(): boolean {
    const own = [...this.changes.keys()].filter((file) => this.reads(file));
    return (
      this.isSpent || own.length > MAX_CHANGES.own || this.installMark !== this.markOfInstalls()
    );
  }

  reads(file: string): boolean {
    return languageIdOf(this.definition, file) !== undefined;
  }

  /** Questions take turns, since one of them shows the server other texts for a while. */
  ask<Result>(question: () => Promise<Result>): Promise<Result> {
    this.usedAt = Date.now();
    return this.inTurn(async () => {
      this.busySince ??= Date.now();
      try {
        await this.initialized;
        this.catchUp();
        if (this.definition.reportsLoading) await this.connection.untilQuiescent();
        const result = await question();
        this.isLoaded = true;
        return result;
      } finally {
        this.busySince = undefined;
        this.usedAt = Date.now();
      }
    });
  }

  /** Makes sure that the server has the file open. */
  open(file: string): void {
    if (this.openTexts.get(file) === undefined) this.show(file, this.textOf(file));
  }

  /** Gives the server this text in place of the disk's. Without a text, the file is closed. */
  show(file: string, text: string | undefined): void {
    const shown = this.openTexts.get(file);
    if (text === undefined) return void this.openTexts.delete(file);
    if (text === shown?.text) return;
    const version = ++this.lastVersion;
    this.openTexts.set(file, { text, version });
    const textDocument = { ...this.documentOf(file), version };
    if (shown === undefined) {
      const languageId = languageIdOf(this.definition, file);
      this.connection.notify('textDocument/didOpen', {
        textDocument: { ...textDocument, languageId, text },
      });
    } else {
      this.connection.notify('textDocument/didChange', {
        textDocument,
        contentChanges: [{ text }],
      });
    }
  }

  /** Asks while the server sees the files as they were before. */
  async withTexts<Result>(
    files: Pick<ChangedFile, 'path' | 'before'>[],
    ask: () => Promise<Result>,
  ): Promise<Result> {
    const own = files.filter((file) => this.reads(file.path));
    for (const { path: file, before = '' } of own) this.show(file, before);
    try {
      return await ask();
    } finally {
      for (const { path: file } of own) this.show(file, this.textOf(file));
      // What it built from an earlier header would stay.
      this.isSpent ||= own.some((file) => this.isBuildFile(file.path));
    }
  }

  /** Makes the server read an open file afresh, and gives the version that it then has. */
  reopen(file: string): number {
    const text = this.openTexts.get(file)?.text ?? this.textOf(file) ?? '';
    this.show(file, undefined);
    this.show(file, text);
    return this.lastVersion;
  }

  /**
   * clangd answers about a changed file before it has indexed the change, and sends diagnostics
   * once it has. A file that is newly opened is indexed first.
   */
  async untilIndexed(file: string): Promise<void> {
    const textDocument = this.documentOf(file);
    const parsed = (): Promise<unknown> =>
      this.connection.request('textDocument/documentSymbol', { textDocument });
    await parsed();
    const shown = this.openTexts.get(file);
    if (!shown || this.connection.hasPublished(textDocument.uri, shown.version)) return;
    this.reopen(file);
    await parsed();
  }

  textOf(file: string): string | undefined {
    const { project } = this;
    const read = unlessRefused(() =>
      readProjectFile(project, file, 'file', MAX_PARSED_BYTES, project.encoding),
    );
    return read?.bytes.toString();
  }

  documentOf(file: string): { uri: string } {
    return { uri: pathToFileURL(path.join(this.project.root, file)).href };
  }

  /** From the project's top, or absolute if it lies outside. Undefined for what is no file. */
  pathOf(uri: string): string | undefined {
    if (!uri.startsWith('file:')) return undefined;
    const file = fileURLToPath(uri);
    return isInside(this.project.root, file) ? path.relative(this.project.root, file) : file;
  }

  requestAt<Result>(
    method: string,
    { path: file, line, column }: Position,
    more: object = {},
  ): Promise<Result> {
    this.open(file);
    const position = { line: line - 1, character: column };
    const params = { textDocument: this.documentOf(file), position, ...more };
    return this.connection.request(`textDocument/${method}`, params);
  }

  /** Empty where the server knows no such name, or lacks the request. */
  async locate(
    what: 'references' | 'definition' | 'implementation',
    at: Position,
  ): Promise<Position[]> {
    if (!this.connection.capabilities[`${what}Provider`]) return [];
    const context = what === 'references' ? { includeDeclaration: true } : undefined;
    const found = await this.requestAt<Location | (Location | LocationLink)[] | null>(what, at, {
      context,
    });
    return [found ?? []].flat().flatMap((each) => {
      const [uri, { start }] =
        'uri' in each ? [each.uri, each.range] : [each.targetUri, each.targetSelectionRange];
      const file = this.pathOf(uri);
      return file ? { path: file, line: start.line + 1, column: start.character } : [];
    });
  }

  /** Some servers read a changed file only later, so each is also given its text. */
  private catchUp(): void {
    const changes = [...this.changes];
    this.changes.clear();
    if (changes.length === 0) return;
    this.connection.notify('workspace/didChangeWatchedFiles', {
      changes: changes.map(([file, change]) => ({
        ...this.documentOf(file),
        type: FILE_CHANGES[change],
      })),
    });
    for (const [file] of changes) if (this.reads(file)) this.show(file, this.textOf(file));
  }

  private isBuildFile(file: string): boolean {
    return this.definition.buildFiles?.test(path.basename(file)) ?? false;
  }

  private markOfInstalls(): string {
    const { definition, project } = this;
    return String(
      definition.installs?.map((name) => statIfPresent(path.join(project.root, name))?.mtimeMs),
    );
  }
}
