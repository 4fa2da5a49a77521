import { lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { checkDeadline, sha256Of } from '@repohub/core';
import type { HashedFile } from '@repohub/core/contents';
import { Pacer, sameStamp } from '@repohub/core/files';
import type { Manifest } from '../catalog/manifest.ts';
import { FilePatterns } from './file-patterns.ts';
import { listUnignored } from './git-listing.ts';
import { listMatches } from './glob-walk.ts';
import type { Listing } from './listing.ts';

/** Asking the clock for every file would cost a tenth of the time. */
const FILES_PER_PACE = 256;

/** An entry's input files at one moment. */
export interface Snapshot {
  /** In order. A tracked file that is gone has no hash. */
  paths: string[];
  files: (HashedFile | undefined)[];
  count: number;
  digest: string;
  unseen: string[];
  idleGlobs: string[];
}

export interface FileReader {
  deadline: number;
  /** The hashes that this look has already held against the disk. */
  confirmed: Set<HashedFile>;
  hash(path: string): Promise<HashedFile | undefined>;
}

interface Listed {
  listing: Listing;
  paths: string[];
  absolutePaths: string[];
}

/** The inputs of one entry in one worktree. Every snapshot checks each file against the disk. */
export class InputSet {
  private listed: Listed | undefined;
  private last: Snapshot | undefined;

  constructor(
    private readonly root: string,
    private readonly manifest: Pick<Manifest, 'inputs' | 'outputs'>,
  ) {}

  get size(): number {
    return this.last?.paths.length ?? 0;
  }

  async snapshot(reader: FileReader): Promise<Snapshot> {
    if (!this.listed?.listing.holds()) this.listed = await this.relist(reader.deadline);
    const { listing, paths, absolutePaths } = this.listed;
    const { last } = this;
    const earlier = last?.paths === paths ? last.files : [];
    const files: Snapshot['files'] = [];
    const pacer = new Pacer();
    for (let at = 0; at < paths.length; at++) {
      const known = earlier[at];
      const holds =
        known && (reader.confirmed.has(known) || isUnchanged(known, absolutePaths[at] as string));
      const file = holds ? known : await reader.hash(paths[at] as string);
      if (file) reader.confirmed.add(file);
      files.push(file);
      if (at % FILES_PER_PACE !== 0 || !pacer.isDue()) continue;
      await pacer.rest();
      checkDeadline(reader.deadline);
    }

    const isSame = last?.paths === paths && files.every((file, at) => file === last.files[at]);
    const declaresGlobs = this.manifest.inputs.some((glob) => !glob.startsWith('!'));
    const contents = isSame
      ? last
      : {
          paths,
          files,
          count: files.filter(Boolean).length,
          digest: digestOfList(listOf({ paths, files })),
        };
    this.last = {
      ...contents,
      unseen: listing.unseen,
      idleGlobs: declaresGlobs ? listing.idleGlobs : [],
    };
    return this.last;
  }

  /** The same paths keep their arrays, by which the last snapshot's hashes are found again. */
  private async relist(deadline: number): Promise<Listed> {
    const { listing, paths } = await this.list(deadline);
    const { listed } = this;
    if (listed && isDeepStrictEqual(listed.paths, paths)) return { ...listed, listing };
    return { listing, paths, absolutePaths: paths.map((path) => `${this.root}/${path}`) };
  }

  private async list(deadline: number): Promise<Omit<Listed, 'absolutePaths'>> {
    const { root } = this;
    const inputs = new FilePatterns(this.manifest.inputs);
    if (inputs.included.length > 0) {
      const listing = await listMatches({ root, patterns: inputs, deadline, followsLinks: true });
      return { listing, paths: [...listing.paths].sort() };
    }
    const outputs = new FilePatterns(this.manifest.outputs);
    const listing = await listUnignored(root, deadline);
    const isInput = (path: string): boolean => !outputs.covers(path) && !inputs.excludes(path);
    return { listing, paths: [...listing.paths].filter(isInput).sort() };
  }
}

function digestOfList(list: string): string {
  return sha256Of(list);
}

function isUnchanged({ stamp, isSettled }: HashedFile, file: string): boolean {
  try {
    return isSettled && sameStamp(stamp, lstatSync(file));
  } catch {
    return false;
  }
}

/** Each file's hash and path, ended by NUL. It is what the digest is of. */
export function listOf({ paths, files }: Pick<Snapshot, 'paths' | 'files'>): string {
  return files.map((file, at) => (file ? `${file.hash} ${paths[at]}\0` : '')).join('');
}

/** The paths that two lists do not agree on. */
export function differingPaths(before: string, after: string): string[] {
  const [left, right] = [new Set(before.split('\0')), new Set(after.split('\0'))];
  const lines = [...left, ...right].filter((line) => left.has(line) !== right.has(line));
  return [...new Set(lines.map((line) => line.slice(line.indexOf(' ') + 1)))].sort();
}

/** The files that were written between two snapshots, even if they were then put back. */
export function movedPaths(before: Snapshot, after: Snapshot): string[] {
  if (before.files === after.files) return [];
  const earlier = new Map(before.paths.map((path, at) => [path, before.files[at]]));
  const rewritten = after.paths.filter((path, at) => {
    const [then, now] = [earlier.get(path), after.files[at]];
    return then && now && !sameStamp(then.stamp, now.stamp);
  });
  const isSame = before.digest === after.digest;
  const differing = isSame ? [] : differingPaths(listOf(before), listOf(after));
  return [...new Set([...differing, ...rewritten])].sort();
}
