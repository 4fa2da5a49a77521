/** A command that a build file suggests. */
export interface Proposal {
  name: string;
  summary: string;
  command: [program: string, ...argv: string[]];
}

/** One kind of build file. */
export interface Ecosystem {
  /** Goes before an id that another ecosystem has taken. */
  name: string;
  /** The names that the build file may have. */
  files: string[];
  /** A folder with such a file holds inputs. */
  source: RegExp;
  /** Files at the top that are inputs too. */
  settings: RegExp;
  /** Folders that its tools write among the sources. */
  generated: string[];
  /** Throws where the file cannot be read. `paths` are the project's files. */
  propose(text: string, paths: string[]): Proposal[];
}
