/** Reads the output of `git log`, line by line. Nothing in a commit can pass for another part of it. */

/** Each line of a message is indented, and only a commit's first line starts with a control character. */
export const LOG_FORMAT = '--format=%x01%H%x01%P%x01%cI%x01%an%n%w(0,1,1)%B';

/** These override the settings of a repository that would run a program or change the output. */
export const PLAIN_DIFFS = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
  '--submodule=short',
  '--diff-merges=off',
  '--no-notes',
  '--no-color',
  '--no-decorate',
  '--no-mailmap',
  '--no-follow',
  '--root',
  '--relative',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--encoding=UTF-8',
  '-O/dev/null',
];

const FIELD_MARK = '\x01';
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
};

export interface Commit {
  id: string;
  parent: string | undefined;
  date: string;
  author: string;
  message: string[];
  files: ChangedFile[];
}

interface ChangedFile {
  path: string;
  /** Git's letter: A, D, M, R or T. */
  status: string;
  renamedFrom?: string;
}

export interface ChangedLine {
  change: 'added' | 'removed';
  /** In the commit for an added line, and in its parent for a removed one. */
  path: string;
  line: number;
  text: string;
}

export interface LogListener {
  changedLine(line: ChangedLine): void;
  /** After all of its lines. */
  commit(commit: Commit): void;
}

export class LogParser {
  private commit: Commit | undefined;
  private section: 'start' | 'file_header' | 'hunks' = 'start';
  private readonly sides = { '-': { path: '', line: 0 }, '+': { path: '', line: 0 } };

  constructor(private readonly listener: LogListener) {}

  take(text: string): void {
    const mark = text[0];
    if (mark === FIELD_MARK) this.startCommit(text);
    else if (text.startsWith('diff --git ')) this.section = 'file_header';
    else if (mark === '@' && this.section !== 'start') this.startHunk(text);
    else if (mark === '+' || mark === '-') this.takeSigned(mark, text);
    else if (this.section !== 'start') return;
    else if (mark === ':') this.commit?.files.push(fileIn(text));
    else if (mark === ' ') this.commit?.message.push(text.slice(1));
  }

  end(): void {
    if (this.commit) this.listener.commit(this.commit);
    this.commit = undefined;
  }

  private startCommit(text: string): void {
    this.end();
    const [, id = '', parents = '', date = '', author = ''] = text.split(FIELD_MARK);
    this.commit = {
      id,
      parent: parents.split(' ')[0] || undefined,
      date,
      author,
      message: [],
      files: [],
    };
    this.section = 'start';
  }

  private startHunk(text: string): void {
    const [, before, after] = /^@@ -(\d+)\S* \+(\d+)/.exec(text) ?? [];
    this.sides['-'].line = Number(before);
    this.sides['+'].line = Number(after);
    this.section = 'hunks';
  }

  private takeSigned(mark: '+' | '-', text: string): void {
    const side = this.sides[mark];
    if (this.section === 'file_header') {
      side.path = unquote(text.slice('+++ '.length).replace(/\t$/, '')).slice('a/'.length);
    } else if (this.section === 'hunks') {
      const change = mark === '+' ? 'added' : 'removed';
      this.listener.changedLine({
        change,
        path: side.path,
        line: side.line++,
        text: text.slice(1).replace(/\r$/, ''),
      });
    }
  }
}

/** `:100644 100644 1a2b 3c4d R90`, then one path or two, each after a tab. */
function fileIn(text: string): ChangedFile {
  const [facts = '', first = '', second] = text.split('\t');
  const status = facts.split(' ').at(-1)?.[0] ?? '';
  return second === undefined
    ? { path: unquote(first), status }
    : { path: unquote(second), status, renamedFrom: unquote(first) };
}

/** Git quotes an unusual name as C would, with its bytes in octal. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
