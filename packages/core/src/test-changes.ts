/** How a change treats a project's tests. Search reads their syntax, and a plan's doubts rest on that. */

const TEST_FOLDER =
  /(?:^|\/)(?:_*tests?_*|test[-_]?(?:suite|data|utils?)|[\w.]+[-_.]tests?|specs?|e2e|_*fixtures?_*|_*mocks?_*|selftests)\/|^testing\//i;
const TEST_FILE = /(?:^|\/)(?:test_[^/]+|tests?\.\w+)$|[-_.](?:tests?|spec)\.\w+$/i;
const TEST_CLASS_FILE = /[a-z](?:Tests?|IT)\.\w+$/;

/** Whether a file is a test, or lies among tests, by its path alone. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path) || TEST_CLASS_FILE.test(path);
}

/**
 * A file as the base has it and as it is now, with line feeds for line ends. A side is undefined
 * where there is no such file. What is binary, a link or too large stands as a NUL and its hash.
 */
export interface ChangedFile {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** One way in which a change may have made a pass easier. */
export interface Finding {
  code: 'tests_removed' | 'tests_skipped' | 'tests_changed' | 'check_changed';
  file: string;
  /** The test's name in its file, with those of the classes or groups around it. */
  test?: string;
  /** In the file as it is now. */
  line?: number;
  /** A short clause that a reviewer can check against the diff, such as `lost: assert total == 3`. */
  why: string;
  /** A hash of just what is doubted, as it is now. A person's acceptance ends when this changes. */
  content: string;
  /** It holds only if a test of the base, in another file of the same process, calls this function. */
  ifCalled?: string;
}

/** A test as the code has it. */
export interface WrittenTest {
  file: string;
  /** As in a finding. */
  name: string;
  /** Its own name alone, which a runner's name for it contains. */
  title: string;
  line: number;
  /** A hash of each thing that it does or expects, whatever the layout. */
  steps: string[];
  /** Those of its steps that only check something. */
  assertions: string[];
}

export interface TestComparison {
  findings: Finding[];
  /** The tests that the base lacks. One that only moved or was renamed is not among them. */
  added: WrittenTest[];
  /** The tests of the base that have another name or place now, and that nothing marks as skipped. */
  moved: WrittenTest[];
  /** The files that could not be read by their syntax, so that only their text can be compared. */
  unparsed: string[];
}

export interface TestChange {
  files: ChangedFile[];
  /** Those of the files that configure or start the tests, and so are no test's own. */
  setUp: string[];
  /** A check runs the examples in Python's docstrings. */
  runsDoctests?: boolean;
}

/** What a plan needs from whoever parses code. */
export interface TestSyntax {
  compareTests(change: TestChange, deadline: number): Promise<TestComparison>;
  listTests(files: { path: string; text: string }[], deadline: number): Promise<WrittenTest[]>;
}

/** Whether a runner's name for a test can mean that test of the code. A title may have placeholders. */
export function isSameTest(
  written: Pick<WrittenTest, 'file' | 'title'>,
  reported: { name: string; title: string; file?: string },
): boolean {
  if ((reported.file ?? written.file) !== written.file) return false;
  // Go and Rails write a title's spaces as underscores.
  const spaced = (text: string): string => text.replace(/[\s_]+/g, ' ');
  const [start = '', ...rest] = spaced(written.title).split(/%\w|\$\{?\w|\{\w*\}/);
  return rest.length > 0
    ? spaced(reported.name).includes(start)
    : spaced(reported.title).endsWith(start);
}

/** A file that someone has changed or means to, with the keys of the symbols in question. */
export interface TouchedFile {
  path: string;
  symbols: string[];
}
