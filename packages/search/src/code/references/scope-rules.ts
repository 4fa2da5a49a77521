import type { ScopeRule } from './scope-reader.ts';

/** What an import can name: a file, a package or a namespace. */
export interface Module {
  /** The files that importing it depends on. */
  files: string[];
  /** The files that may declare a name in it, if not those. */
  filesDeclaring?(name: string): string[];
  child?(name: string): Module | undefined;
}

export type ModuleFinder = (specifier: string, importer: string) => Module | undefined;

/** A project's files, as one question sees them. */
export interface Layout {
  root: string;
  has(path: string): boolean;
  filesIn(folder: string): string[];
  filesBelow(folder: string): string[];
  filesNamed(name: string): string[];
  /** Empty for a file that cannot be read. */
  textOf(path: string): string;
}

/** How a language declares names, and how its files reach each other. */
export interface ScopeRules {
  /** A module is never a type or an object, so none of its members is a method. */
  hasPlainModules?: boolean;
  /** By node type. Of any other node, the children are read. */
  nodes: Record<string, ScopeRule>;
  /** The names of the build's files, which a `Layout` lists beside the code. */
  manifests: string[];
  /** The finder lasts for one question, and may remember what it reads. */
  modules(layout: Layout): ModuleFinder;
  /**
   * Whose uses count as a method's own, as the language's tools have it: those of the methods that it
   * overrides, or also of their other overrides. Uses of the methods that override it always do.
   */
  relatives?: 'overridden' | 'siblings';
  /** For a language in which other files can give a type its methods. */
  extensions?: {
    /** Matches each line that may do so, with the type's name, and is global. */
    heads: RegExp;
    /** The files that may extend what a file declares. It gives the same list for all of one group. */
    groupOf(path: string, layout: Layout): string[];
  };
}
