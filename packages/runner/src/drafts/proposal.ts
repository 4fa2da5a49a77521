/** A command that a build file suggests. */
export interface Proposal {
  name: string;
  summary: string;
  command: [program: string, ...argv: string[]];
  env?: string[];
}

/** One kind of build file. */
export interface Ecosystem {
  /** Goes before an id that another ecosystem has taken. */
  name: string;
  /** The names that the build file may have. */
  files: string[];
  /** Those of its source files. */
  extensions: string[];
  /** Globs for what its tools find wherever it is put. */
  anywhere?: string[];
  /** Folders that its tools write among the sources. */
  generated: string[];
  /** Throws where the file cannot be read. `paths` are the project's files. */
  propose(text: string, paths: string[], root: string): Proposal[];
}
