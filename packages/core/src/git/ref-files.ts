/** The paths whose stamps change whenever Git's answers about its refs do. */
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { GitLayout } from '../files/git-layout.ts';
import { readIfPresent } from '../files/if-present.ts';

/** For what is checked out. The folders catch a ref that is reached through a link or another ref. */
export function pathsOfHead({ gitDir, commonDir }: GitLayout): string[] {
  const ref = /^ref: (.+)/.exec(readIfPresent(join(gitDir, 'HEAD')) ?? '')?.[1] ?? 'HEAD';
  const own = ['.', 'HEAD', 'reftable/tables.list'];
  const shared = [ref, 'refs/heads', 'packed-refs', 'reftable/tables.list'];
  return [...own.map((name) => join(gitDir, name)), ...shared.map((name) => join(commonDir, name))];
}

/** For every branch, local or remote, and what each worktree has checked out. */
export function pathsOfBranches(layout: GitLayout): string[] {
  const { commonDir } = layout;
  const worktrees = join(commonDir, 'worktrees');
  const gitDirs = [commonDir, ...entriesOf(worktrees).map(({ name }) => join(worktrees, name))];
  return [
    ...pathsOfHead(layout),
    ...filesBelow(join(commonDir, 'refs/heads')),
    ...filesBelow(join(commonDir, 'refs/remotes')),
    ...gitDirs.flatMap((gitDir) => ['.', 'HEAD', 'gitdir'].map((name) => join(gitDir, name))),
  ];
}

function filesBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name),
  );
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
