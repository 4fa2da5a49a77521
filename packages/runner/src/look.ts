import { FileHashes, type HashedFile } from '@repohub/core/contents';
import { LRUCache } from 'lru-cache';
import type { Catalog, CatalogContents } from './catalog/catalog.ts';
import { Catalogs } from './catalog/catalogs.ts';
import type { Manifest } from './catalog/manifest.ts';
import { FileIdentities } from './files/file-identities.ts';
import { type FileReader, InputSet, type Snapshot } from './files/input-set.ts';
import type { Seal } from './files/seal.ts';
import type { RunnerProject } from './settings.ts';

const MAX_INPUT_SETS = 128;
const MAX_LISTED_FILES = 1_000_000;

/** What is remembered of the disk between calls. Each part checks a stamp before it answers. */
export class DiskMemory {
  readonly catalogs = new Catalogs();
  readonly hashes = new FileHashes();
  readonly identities = new FileIdentities();
  readonly inputSets = new LRUCache<string, InputSet>({
    max: MAX_INPUT_SETS,
    maxSize: MAX_LISTED_FILES,
    sizeCalculation: (set) => set.size + 1,
  });

  constructor(readonly seal: Seal) {}
}

/** One look at one worktree, during which each file is checked once. */
export class Look implements FileReader {
  readonly confirmed = new Set<HashedFile>();
  private contents: Promise<CatalogContents> | undefined;
  private readonly snapshots = new Map<string, Promise<Snapshot>>();

  constructor(
    private readonly memory: DiskMemory,
    readonly project: RunnerProject,
    readonly deadline: number,
  ) {}

  get openCatalog(): Catalog {
    return this.memory.catalogs.of(this.project);
  }

  catalog(): Promise<CatalogContents> {
    this.contents ??= this.openCatalog.read(this.project, this.deadline);
    return this.contents;
  }

  inputsOf({ inputs, outputs }: Manifest): Promise<Snapshot> {
    const isDeclared = inputs.some((glob) => !glob.startsWith('!'));
    const globs = { inputs, outputs: isDeclared ? [] : outputs };
    const key = JSON.stringify([this.project.root, globs]);
    const snapshot = this.snapshots.get(key) ?? this.takeSnapshot(key, globs);
    this.snapshots.set(key, snapshot);
    return snapshot;
  }

  seal(value: string): string {
    return this.memory.seal.of(value);
  }

  identityOf(file: string): Promise<string | undefined> {
    return this.memory.identities.of(file, this.deadline);
  }

  hash(path: string): Promise<HashedFile | undefined> {
    return this.memory.hashes.of(this.project.root, path, this.deadline);
  }

  private async takeSnapshot(
    key: string,
    globs: Pick<Manifest, 'inputs' | 'outputs'>,
  ): Promise<Snapshot> {
    const { inputSets } = this.memory;
    const set = inputSets.get(key) ?? new InputSet(this.project.root, globs);
    const sizeBefore = set.size;
    const snapshot = await set.snapshot(this);
    // Putting it in anew measures it anew.
    if (set.size !== sizeBefore) inputSets.delete(key);
    inputSets.set(key, set);
    return snapshot;
  }
}
