import { posix } from 'node:path';
import type { Project } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import type { Language } from '../languages/language.ts';
import { extensionOf, languageOf, languageOfCode } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { type TreeParser, treeParserFor } from '../parsing/trees.ts';
import { readMarkup } from './markup.ts';
import { ScopeReader } from './scope-reader.ts';
import type { Layout, Module, ModuleFinder, ScopeRules } from './scope-rules.ts';
import type { Declaration, FileScopes } from './scopes.ts';

/** A file's scopes take about ten times the memory of its text. */
const REMEMBERED_TEXT_LENGTH = 8 * 1024 * 1024;

const recentScopes = new LRUCache<string, FileScopes>({ maxSize: REMEMBERED_TEXT_LENGTH });

export interface SourcesJob {
  project: Project;
  /** The project's files in languages that have scopes, and their manifests. NULs part them, since one text is quick to send. */
  layout: string;
  deadline: number;
}

interface IndexedLayout {
  text: string;
  paths: Set<string>;
  byFolder: Map<string, string[]>;
  byName: Map<string, string[]>;
  languages: Set<Language | undefined>;
}

let lastLayout: IndexedLayout | undefined;

function indexLayout(text: string): IndexedLayout {
  const paths = new Set(text.split('\0').filter(Boolean));
  const layout: IndexedLayout = {
    text,
    paths,
    byFolder: new Map(),
    byName: new Map(),
    languages: new Set(),
  };
  for (const path of paths) {
    append(layout.byFolder, posix.dirname(path), path);
    append(layout.byName, posix.basename(path), path);
    layout.languages.add(languageOf(path));
  }
  return layout;
}

/** A project's files for one question. Each is read from the disk once, when it is first needed. */
export class Sources implements Layout {
  /** Files that may extend a type, wherever they lie. */
  readonly extenders = new Set<string>();
  private readonly parsers = new Map<Language, TreeParser>();
  private readonly below = new Map<string, string[]>();
  private readonly read = new Map<string, CodeFile | undefined>();
  private readonly scopes = new Map<string, FileScopes | undefined>();
  private readonly finders = new Map<ScopeRules, ModuleFinder>();
  private readonly modules = new Map<string, Module | undefined>();
  /** For each group of files, those whose extensions name a word. */
  private readonly extendersByWord = new Map<string[], Map<string, string[]>>();
  private readonly extensions = new Map<Declaration, Declaration[]>();

  private constructor(
    readonly root: string,
    readonly files: CodeFiles,
    private readonly layout: IndexedLayout,
    private readonly deadline: number,
  ) {}

  /** Evaluating cannot wait, so this loads the grammars of all that the `wanted` files may import. */
  static async open(files: CodeFiles, job: SourcesJob, wanted: string[]): Promise<Sources> {
    const { project, deadline } = job;
    if (lastLayout?.text !== job.layout) lastLayout = indexLayout(job.layout);
    const layout = lastLayout;
    const sources = new Sources(project.root, files, layout, deadline);
    const own = wanted.map((path) => sources.languageAt(path));
    const rules = new Set(own.map((language) => language?.scopes));
    for (const language of new Set([...own, ...layout.languages])) {
      if (language?.scopes && rules.has(language.scopes) && typeof language.parser !== 'function')
        sources.parsers.set(language, await treeParserFor(language.parser));
    }
    return sources;
  }

  /** From then on no further file has scopes, and its names go by their spelling. */
  get isLate(): boolean {
    return Date.now() > this.deadline;
  }

  languageAt(path: string): Language | undefined {
    const source = languageOf(path)?.embedded && this.fileAt(path)?.source;
    if (source) return languageOfCode(path, source);
    return extensionOf(path) === '' ? languageOf(path, this.textOf(path)) : languageOf(path);
  }

  has(path: string): boolean {
    return this.layout.paths.has(path);
  }

  filesIn(folder: string): string[] {
    return this.layout.byFolder.get(folder) ?? [];
  }

  filesBelow(folder: string): string[] {
    const isBelow = (path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);
    return remembered(this.below, folder, () => [...this.layout.paths].filter(isBelow));
  }

  filesNamed(name: string): string[] {
    return this.layout.byName.get(name) ?? [];
  }

  fileAt(path: string): CodeFile | undefined {
    return remembered(this.read, path, () => this.files.recall(path));
  }

  textOf(path: string): string {
    return this.fileAt(path)?.source.text ?? '';
  }

  scopesOf(path: string): FileScopes | undefined {
    return remembered(this.scopes, path, () => {
      if (this.isLate) return undefined;
      const language = this.languageAt(path);
      const withTree = language && this.parsers.get(language);
      const file = withTree && this.fileAt(path);
      if (!file) return undefined;
      const { cache } = this.files;
      const parse = (): FileScopes | undefined =>
        withTree(file.source, (root) => {
          const reader = new ScopeReader(path, language.scopes?.nodes ?? {});
          reader.read(root);
          readMarkup(file.source, reader);
          return cache.put(file, 'scopes', reader.file);
        });
      const scopes =
        recentScopes.get(file.hash) ?? cache.get<FileScopes>(file, 'scopes') ?? parse();
      if (scopes) recentScopes.set(file.hash, scopes, { size: file.source.text.length + 1024 });
      return scopes;
    });
  }

  moduleOf(specifier: string, importer: string): Module | undefined {
    const rules = this.languageAt(importer)?.scopes;
    if (!rules) return undefined;
    const find = remembered(this.finders, rules, () => rules.modules(this));
    return remembered(this.modules, `${importer}\0${specifier}`, () => find(specifier, importer));
  }

  /** The extensions of a type are among these. */
  extensionsNaming(type: Declaration): Declaration[] {
    if (type.name === '') return [];
    return remembered(this.extensions, type, () => {
      const paths = new Set([type.path, ...this.extendersOf(type)]);
      return [...paths]
        .flatMap((path) => this.scopesOf(path)?.extensions ?? [])
        .filter(({ name }) => name === type.name);
    });
  }

  /** Those of the `extenders` that declare a member. */
  extensionsWith(member: string): Declaration[] {
    return [...this.extenders]
      .flatMap((path) => this.scopesOf(path)?.extensions ?? [])
      .filter(({ members }) => members?.names.has(member));
  }

  private extendersOf({ path, name }: Declaration): string[] {
    const rules = languageOf(path)?.scopes?.extensions;
    if (!rules) return [];
    const group = rules.groupOf(path, this);
    const byWord = remembered(this.extendersByWord, group, () => {
      const files = new Map<string, string[]>();
      for (const each of group) {
        const heads = this.textOf(each).match(rules.heads)?.join(' ');
        for (const word of new Set(heads?.match(/[\p{L}\p{N}_]+/gu))) append(files, word, each);
      }
      return files;
    });
    return [...(byWord.get(name) ?? []), ...this.extenders];
  }
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

function remembered<Key, Item>(known: Map<Key, Item>, key: Key, make: () => Item): Item {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Item;
}
