/**
 * A project is known by random ids kept in its Git directory, so `git status` stays clean and the
 * ids travel with a moved folder, but not into a fresh clone.
 */

import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { newId, sha256Hex } from '@repohub/core';
import {
  findGitLayout,
  type GitLayout,
  isListedWorktree,
  readIfPresent,
  statIfPresent,
} from '@repohub/core/files';
import writeFileAtomic from 'write-file-atomic';

const ID_SHAPE = /^(?:repo|tree)_[0-9a-f]{32}$/;
const SUBFOLDER_FILE = /-id-[0-9a-f]{32}$/;
const PLAIN_FOLDER = '.repohub';

export interface Identity {
  id: string;
  repositoryId: string;
}

/** Where a folder's ids are kept. */
export class IdentityFiles {
  readonly isLinkedWorktree: boolean;
  /** Undefined outside Git. */
  readonly layout: GitLayout | undefined;
  private readonly repositoryFile: string;
  private readonly worktreeFile: string;

  constructor(private readonly root: string) {
    const found = findGitLayout(root);
    this.isLinkedWorktree = found !== undefined && isListedWorktree(found);
    // A folder that only claims to be a worktree must not get its repository's ids.
    this.layout = found?.gitDir === found?.commonDir || this.isLinkedWorktree ? found : undefined;

    const { layout } = this;
    // Several folders of one repository can each be a project.
    const suffix =
      layout && layout.top !== root ? `-${digest(path.relative(layout.top, root))}` : '';
    const plain = path.join(root, PLAIN_FOLDER);
    const shared = layout ? path.join(layout.commonDir, 'repohub') : plain;
    const own = layout ? path.join(layout.gitDir, 'repohub') : plain;
    this.repositoryFile = path.join(shared, `repository-id${suffix}`);
    this.worktreeFile = path.join(own, `worktree-id${suffix}`);
  }

  /** Ids can be copied, so two folders are worktrees of one repository only if Git says so. */
  sharesGitDataWith(other: IdentityFiles): boolean {
    return this.layout !== undefined && this.layout.commonDir === other.layout?.commonDir;
  }

  /** The ids that the folder has now. Without kept ones, they derive from its path. */
  read(): Identity {
    return {
      id: this.readId(this.worktreeFile) ?? `tree_${digest(this.root)}`,
      repositoryId: this.readId(this.repositoryFile) ?? `repo_${digest(this.repositoryFile)}`,
    };
  }

  /** Gives the folder random ids where it has none, if it can be written to. */
  ensure(): Identity {
    if (!this.readId(this.repositoryFile)) this.writeId(this.repositoryFile, newId('repo'));
    if (!this.readId(this.worktreeFile)) this.writeId(this.worktreeFile, newId('tree'));
    return this.read();
  }

  /** Makes a copied folder a project of its own. */
  renew(): Identity {
    if (!this.isLinkedWorktree) this.writeId(this.repositoryFile, newId('repo'));
    this.writeId(this.worktreeFile, newId('tree'));
    return this.read();
  }

  /** A renamed subfolder's ids are still filed under its old path. Files them under this one. */
  takeOver(identity: Identity): void {
    const moves = [
      { id: identity.repositoryId, to: this.repositoryFile },
      { id: identity.id, to: this.worktreeFile },
    ];
    for (const { id, to } of moves) {
      const folder = path.dirname(to);
      const files = statIfPresent(folder)
        ? readdirSync(folder).map((name) => path.join(folder, name))
        : [];
      const from = files.find(
        (file) => SUBFOLDER_FILE.test(file) && readIfPresent(file)?.trim() === id,
      );
      if (from && SUBFOLDER_FILE.test(to)) renameSync(from, to);
    }
  }

  /** A folder that was a project before `git init` has its ids where `git clean` would find them. */
  shelterInGit(identity: Identity): void {
    if (!this.layout || statIfPresent(this.worktreeFile) || !this.readId(this.worktreeFile)) return;
    this.writeId(this.repositoryFile, identity.repositoryId);
    this.writeId(this.worktreeFile, identity.id);
  }

  private readId(file: string): string | undefined {
    const plainName = path.basename(file).replace(SUBFOLDER_FILE, '-id');
    const plainFile = path.join(this.root, PLAIN_FOLDER, plainName);
    const id = (readIfPresent(file) ?? readIfPresent(plainFile))?.trim();
    return id !== undefined && ID_SHAPE.test(id) ? id : undefined;
  }

  private writeId(file: string, id: string): void {
    try {
      const created = mkdirSync(path.dirname(file), { recursive: true });
      if (created && !this.layout) writeFileSync(path.join(created, '.gitignore'), '*\n');
      writeFileAtomic.sync(file, `${id}\n`);
    } catch {
      // Nothing is writable here, so the id derived from the path stands.
    }
  }
}

function digest(text: string): string {
  return sha256Hex(text).slice(0, 32);
}
