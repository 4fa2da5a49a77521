/** The hub's own folders, which keep a runner's files out of the worktree. */
export interface HubFolders {
  /** It is empty at each start. Every file in it is read for test results afterwards. */
  reports: string;
  /** It lasts from one run of the entry in this worktree to the next, for what a build can reuse. */
  builds: string;
  /** It holds the files of `support/`: reporters for the runners that have no usable one. */
  support: string;
}

/** A file or folder that exists. */
export interface Target {
  /** From the folder that the command runs in, with no `./` before it. That folder itself is `.`. */
  path: string;
  isFolder: boolean;
  /** What followed the path and matched the runner's `selector`, or else nothing. */
  selector: string;
}

export interface TestRequest {
  /** The manifest's program, words and variables. */
  program: string;
  argv: string[];
  env: Record<string, string>;
  /** The project's top, and the folder that the command runs in. */
  root: string;
  folder: string;
  target: Target | undefined;
  /** Part of a test's name, as plain text. It never starts with `-`. */
  filter: string | undefined;
  folders: HubFolders;
}

export interface Invocation {
  argv: string[];
  env?: Record<string, string>;
  /** Texts by their paths in the hub's folders, which are written before the command starts. */
  files?: Record<string, string>;
  /** Where only variables select the tests: words that say so, which approvals and receipts show after `argv`. */
  selection?: string[];
}

/** How one test runner is told which tests to run, and where to report on them. */
export interface TestRunner {
  /**
   * Gives all the words, and the variables to add. It is also called to judge a proof, with names in
   * place of the hub's folders, so it writes nothing and reads little.
   */
  invoke(request: TestRequest): Invocation;
  /** The runner's own way to name a test after a path, such as `::name`. */
  selector?: RegExp;
  /** For a runner that can write its reports only into the worktree: globs from the folder that it runs in. */
  reportGlobs?: string[];
  /** Two of its runs in one worktree would build over each other. */
  takesTurns?: boolean;
  /** For a runner that goes on after a failure only if it also exits with 0: its last words then. */
  admitsFailure?: RegExp;
  /** Its output is the events of `go test -json`, which the hub turns back into text. */
  printsGoEvents?: boolean;
}
