import { homedir } from 'node:os';
import path from 'node:path';
import { foldersUpFrom, resolveLinks } from '../safe-paths.ts';
import { readIfPresent, statIfPresent } from './if-present.ts';

/** Where a checkout keeps its Git data. It is read from files, so no Git program runs. */
export interface GitLayout {
  /** The checkout's top folder. */
  top: string;
  /** This worktree's own Git directory. */
  gitDir: string;
  /** The directory that all worktrees share. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** The layout of the checkout whose top folder is `top`, if it is one. */
export function gitLayoutAt(top: string): GitLayout | undefined {
  const dotGit = path.join(top, '.git');
  const stats = statIfPresent(dotGit);
  if (!stats) return undefined;
  if (stats.isDirectory()) return { top, gitDir: dotGit, commonDir: dotGit };

  const pointer = /^gitdir: (.+)/.exec(readIfPresent(dotGit) ?? '')?.[1];
  if (!pointer) return undefined;
  const gitDir = resolveLinks(path.resolve(top, pointer));
  const common = readIfPresent(path.join(gitDir, 'commondir'))?.trimEnd();
  return { top, gitDir, commonDir: common ? resolveLinks(path.resolve(gitDir, common)) : gitDir };
}

/** The layout of the innermost checkout that holds a path. */
export function findGitLayout(start: string): GitLayout | undefined {
  for (const folder of foldersUpFrom(start)) {
    const layout = gitLayoutAt(folder);
    if (layout) return layout;
  }
  return undefined;
}

/** Anyone can write a `.git` file. Only the repository's own list makes a folder its worktree. */
export function isListedWorktree({ top, gitDir, commonDir }: GitLayout): boolean {
  if (path.dirname(gitDir) !== resolveLinks(path.join(commonDir, 'worktrees'))) return false;
  const listed = readIfPresent(path.join(gitDir, 'gitdir'))?.trimEnd();
  if (!listed) return false;
  return resolveLinks(path.resolve(gitDir, listed)) === path.join(top, '.git');
}

/** Where Git looks for the user's own `config` and `ignore`, besides `~/.gitconfig`. */
export function userGitFolder(): string {
  return path.join(process.env.XDG_CONFIG_HOME || `${homedir()}/.config`, 'git');
}
