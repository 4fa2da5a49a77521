import path from 'node:path';
import { foldersUpFrom, isInside, resolveLinks } from '@repohub/core';
import { gitLayoutAt, statIfPresent } from '@repohub/core/files';
import { IdentityFiles } from './identity.ts';
import { holds, type ProjectRegistry } from './project-registry.ts';
import type { ProjectRow } from './project-store.ts';

/** Finds the project that a path lies in, and registers what may register itself on first use. */
export class PathLocator {
  constructor(
    private readonly registry: ProjectRegistry,
    private readonly autoRegister: string[],
  ) {}

  /**
   * The innermost project wins, so a worktree inside its parent's folder is never taken for the
   * parent. `mayRegister` keeps a limited token from registering what it could not then reach.
   */
  locate(given: string, mayRegister: (repositoryId: string) => boolean): ProjectRow | undefined {
    const folders = foldersUpFrom(resolveLinks(given)).filter(
      (folder) => this.registry.store.byRoot(folder) || statIfPresent(folder)?.isDirectory(),
    );
    for (const folder of folders) {
      const registered = this.registry.store.byRoot(folder);
      if (registered && holds(registered)) return registered;
      const found = this.recognise(folder, mayRegister) ?? registered;
      if (found) return found;
      // The projects above a linked worktree are other checkouts, whatever this one belongs to.
      if (this.isWorktreeOfEnclosingProject(folder, folders)) return undefined;
    }
    return undefined;
  }

  /**
   * Where a project's folder would be in the worktree that holds `cwd`. Undefined if that is the
   * project's own checkout, or no worktree of its repository.
   */
  counterpartFolder(row: ProjectRow, cwd: string): string | undefined {
    const own = new IdentityFiles(row.root);
    if (!own.layout) return undefined;
    const top = foldersUpFrom(resolveLinks(cwd)).find(
      (folder) => gitLayoutAt(folder) && own.sharesGitDataWith(new IdentityFiles(folder)),
    );
    if (!top || top === own.layout.top) return undefined;
    return path.join(top, path.relative(own.layout.top, row.root));
  }

  /** Whether a folder is a moved project, a known repository's worktree, or one to auto-register. */
  private recognise(folder: string, mayRegister: (id: string) => boolean): ProjectRow | undefined {
    const { registry } = this;
    const files = new IdentityFiles(folder);
    const { id, repositoryId } = files.read();
    if (!mayRegister(repositoryId)) return undefined;

    const known = registry.store.byId(id);
    const isCopy = known !== undefined && known.root !== folder && holds(known);
    if (known?.removedAt === null && !isCopy) return registry.add(folder, {}, known.origin);

    const sibling = registry.addedCheckoutOf(repositoryId);
    const isWorktree = sibling && files.sharesGitDataWith(new IdentityFiles(sibling.root));
    if (isWorktree) return registry.add(folder, {}, 'worktree');

    const isWatchedFolder = this.autoRegister.some((parent) => isInside(parent, folder));
    return isWatchedFolder && isRepositoryTop(folder) ? registry.add(folder) : undefined;
  }

  private isWorktreeOfEnclosingProject(folder: string, folders: string[]): boolean {
    if (!gitLayoutAt(folder)) return false;
    const files = new IdentityFiles(folder);
    return folders
      .filter((outer) => outer.length < folder.length && this.registry.store.byRoot(outer))
      .some((outer) => files.sharesGitDataWith(new IdentityFiles(outer)));
  }
}

/** A submodule is part of the repository around it, and so not one of its own. */
function isRepositoryTop(folder: string): boolean {
  const layout = gitLayoutAt(folder);
  if (!layout) return false;
  return layout.gitDir === path.join(folder, '.git') || new IdentityFiles(folder).isLinkedWorktree;
}
