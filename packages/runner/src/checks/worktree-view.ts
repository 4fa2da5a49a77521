import { createHmac, randomBytes } from 'node:crypto';
import {
  type FileHasher,
  type FileSet,
  FileView,
  type Snapshot,
  type StampedFiles,
} from '@repohub/core/file-sets';
import { readIfPresent } from '@repohub/core/files';
import writeFileAtomic from 'write-file-atomic';
import type { CatalogContents } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import type { Manifest } from '../catalog/manifest.ts';
import type { RunnerProject } from '../settings.ts';

/** What is remembered between calls. Each part checks a stamp before it answers. */
export class Worktrees {
  readonly catalogs = new Catalogs();
  private key: string | undefined;

  constructor(
    readonly hasher: FileHasher,
    private readonly keyFile: string,
  ) {}

  /** A short secret could be guessed from a plain hash, so this one has a key that no archive holds. */
  hashOfVariable(value: string): string {
    this.key ??= readIfPresent(this.keyFile) || this.makeKey();
    return createHmac('sha256', this.key).update(value).digest('hex');
  }

  private makeKey(): string {
    const key = randomBytes(32).toString('hex');
    writeFileAtomic.sync(this.keyFile, key, { mode: 0o600 });
    return key;
  }
}

/** One worktree as one call sees it: its catalog and each of its files are checked once. */
export class WorktreeView extends FileView {
  private contents: Promise<CatalogContents> | undefined;

  constructor(
    readonly worktrees: Worktrees,
    readonly project: RunnerProject,
    deadline: number,
    trustsWatcher: boolean,
  ) {
    super(worktrees.hasher, deadline, trustsWatcher);
  }

  catalog(): Promise<CatalogContents> {
    this.contents ??= this.worktrees.catalogs.of(this.project).read(this.project, this.deadline);
    return this.contents;
  }

  /** Only the cache needs the folders. */
  outputsOf({ outputs, cache }: Manifest): Promise<StampedFiles> {
    const { root } = this.project;
    return this.stampsOf({
      root,
      globs: outputs,
      followsLinks: false,
      listsFolders: Boolean(cache),
    });
  }

  /** An entry that declares no inputs depends on all that Git does not ignore, but for its outputs. */
  async inputsOf({ inputs, outputs }: Manifest): Promise<Snapshot> {
    const declared: FileSet = { root: this.project.root, globs: inputs, followsLinks: true };
    if (inputs.some((glob) => !glob.startsWith('!'))) return this.snapshotOf(declared);
    const whole = { ...declared, globs: ['**', ...inputs], except: outputs, omitsIgnored: true };
    return { ...(await this.snapshotOf(whole)), unmatchedGlobs: [] };
  }
}
