import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { writeFiles } from '../support/sandbox.ts';
import type { Dice } from './dice.ts';

const run = promisify(execFile);

const GIT_OPTIONS = [
  'user.name=soak',
  'user.email=soak@example.invalid',
  'gc.auto=0',
  'core.compression=0',
].flatMap((setting) => ['-c', setting]);
const SOURCE_FILE = /^[\w/-]+\.(?:c|h|go|java|js|py|rb|rs|ts)$/;
const UNSEARCHED_FOLDER = /(?:^|\/)(?:build|dist|generated|vendor|node_modules)\//;
const MAX_BRANCH_FILES = 60;
const BRANCHES = ['soak-left', 'soak-right'] as const;

/** Each branch has this on the first line of every file in which the two differ. */
export const BRANCH_MARK = 'soak_branch_';

/** A scratch copy of a repository, with two branches and a log of when each file was written. */
export class Repository {
  readonly sourceFiles: string[] = [];
  branch: (typeof BRANCHES)[number] = BRANCHES[0];
  /** Whoever switches holds this until the answer has been checked. */
  readonly switching = pLimit(1);
  private readonly spareFiles: string[] = [];
  private readonly branchFiles = new Map<string, string[]>();
  private readonly writtenUntil = new Map<string, number>();

  private constructor(readonly root: string) {}

  static async copy(source: string, root: string, dice: Dice): Promise<Repository> {
    await run('cp', ['-R', source, root]);
    const repository = new Repository(root);
    if (!existsSync(path.join(root, '.git'))) await repository.startHistory();
    await repository.makeBranches(dice);
    return repository;
  }

  read(file: string): string {
    return readFileSync(path.join(this.root, file), 'utf8');
  }

  /** A source file that no one else will write. */
  takeFile(): string {
    const file = this.spareFiles.pop();
    if (!file) throw new Error(`${this.root} has too few source files for this many clients.`);
    return file;
  }

  noteWritten(files: string[], until = performance.now()): void {
    for (const file of files) this.writtenUntil.set(file, until);
  }

  /** Only then must two searches that began after `time` agree about it. */
  hasRestedSince(file: string, time: number): boolean {
    return (this.writtenUntil.get(file) ?? 0) < time;
  }

  /** Gives the files that carry the new branch's mark. */
  async switchBranch(): Promise<string[]> {
    const files = [...this.branchFiles.values()].flat();
    this.branch = this.branch === BRANCHES[0] ? BRANCHES[1] : BRANCHES[0];
    this.noteWritten(files, Number.POSITIVE_INFINITY);
    await this.git('switch', '--quiet', this.branch);
    this.noteWritten(files);
    return this.branchFiles.get(this.branch) as string[];
  }

  private async git(...args: string[]): Promise<string> {
    const options = { cwd: this.root, maxBuffer: 2 ** 28 };
    return (await run('git', [...GIT_OPTIONS, ...args], options)).stdout;
  }

  private async startHistory(): Promise<void> {
    // A source package's ignore file can hide the whole tree once that is a repository.
    for (const name of ['.gitignore', '.repohub'])
      rmSync(path.join(this.root, name), { recursive: true, force: true });
    await this.git('init', '--quiet');
    await this.git('add', '--all');
    await this.git('commit', '--quiet', '--message=Start');
  }

  private async makeBranches(dice: Dice): Promise<void> {
    // A file can be tracked and ignored too, and a search then leaves it out.
    const listed = await this.git('ls-files', '-z', '--cached', '--ignored', '--exclude-standard');
    const ignored = new Set(listed.split('\0'));
    for (const file of (await this.git('ls-files', '-z')).split('\0')) {
      const isSearched = !ignored.has(file) && !UNSEARCHED_FOLDER.test(file);
      if (isSearched && SOURCE_FILE.test(file)) this.sourceFiles.push(file);
    }
    const shuffled = dice.shuffled(this.sourceFiles);
    const shared = shuffled.splice(0, Math.min(MAX_BRANCH_FILES, shuffled.length >>> 2));
    this.spareFiles.push(...shuffled.slice(0, 1000));

    const start = (await this.git('rev-parse', 'HEAD')).trim();
    for (const branch of BRANCHES.toReversed()) {
      await this.git('switch', '--quiet', '--create', branch, start);
      const mark = `// ${BRANCH_MARK}${branch}\n`;
      const files = Object.fromEntries(shared.map((file) => [file, mark + this.read(file)]));
      files[`${branch}/only/here.txt`] = mark;
      writeFiles(this.root, files);
      this.branchFiles.set(branch, Object.keys(files));
      await this.git('add', '--force', '--', ...Object.keys(files));
      await this.git('commit', '--quiet', `--message=Mark ${branch}`);
    }
  }
}
