import { posix } from 'node:path';
import { unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { findProgram } from '../checks/programs.ts';

const MAX_FILE_BYTES = 1024 * 1024;

/** A folder that has a build file. Its methods take and give paths that start at the folder. */
export class BuildFolder {
  private ownPaths: string[] | undefined;

  /** `path` starts at the project's top, which is `.`, and so do `projectPaths`. */
  constructor(
    readonly root: string,
    readonly path: string,
    readonly buildFile: string,
    private readonly projectPaths: string[],
    private readonly checkout: Checkout,
  ) {}

  /** The files in and below it that Git does not ignore. */
  get paths(): string[] {
    const start = this.path === '.' ? '' : `${this.path}/`;
    this.ownPaths ??= this.projectPaths
      .filter((file) => file.startsWith(start))
      .map((file) => file.slice(start.length));
    return this.ownPaths;
  }

  /** The build file's text, with no BOM and with `\n` for line ends. Throws where it cannot be read. */
  get text(): string {
    return this.textOf(this.buildFile);
  }

  /** This folder and those above it, up to the project's top: `.`, `..` and so on. */
  get upwards(): string[] {
    const depth = this.path === '.' ? 0 : this.path.split('/').length;
    return Array.from({ length: depth + 1 }, (_, steps) =>
      posix.join('.', ...Array(steps).fill('..')),
    );
  }

  /** Undefined for a file that is missing, cannot be read or lies outside the project. */
  read(file: string): string | undefined {
    return this.has(file) ? unlessRefused(() => this.textOf(file)) : undefined;
  }

  /** It looks at the disk, so it also sees what Git ignores. */
  has(file: string): boolean {
    return statIfPresent(posix.join(this.root, this.path, file)) !== undefined;
  }

  /** The nearest file or folder of that name, here or above, such as `../gradlew`. */
  findUp(name: string): string | undefined {
    return this.upwards.map((folder) => `${folder}/${name}`).find((file) => this.has(file));
  }

  /** Those that Git would show if they were written. A final slash marks a folder. */
  async unignored(files: string[]): Promise<string[]> {
    const fromTop = (file: string): string => posix.join(this.path, file);
    const ignored = new Set(await this.checkout.ignoredAmong(files.map(fromTop)));
    return files.filter((file) => !ignored.has(fromTop(file)));
  }

  pathTo(other: BuildFolder): string {
    return posix.relative(`/${this.path}`, `/${other.path}`) || '.';
  }

  /** How a manifest names the program: by its name, or by its path from the project's top. */
  programRef(program: string): string {
    if (!program.includes('/')) return program;
    const fromTop = posix.join(this.path, program);
    return fromTop.includes('/') ? fromTop : `./${fromTop}`;
  }

  canRun(program: string): boolean {
    return 'file' in findProgram(this.programRef(program), this.root, process.env.PATH ?? '');
  }

  private textOf(file: string): string {
    const fromTop = posix.join(this.path, file);
    const { bytes } = readProjectFile({ root: this.root }, fromTop, 'The file', MAX_FILE_BYTES);
    return bytes.toString().replace(/\r\n?/g, '\n');
  }
}
