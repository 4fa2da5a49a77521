/** One folder that the hub serves: a repository's checkout, or one of its linked worktrees. */
export interface Project {
  /** Names this worktree, wherever its folder moves. */
  id: string;
  /** Shared by all worktrees of a repository. */
  repositoryId: string;
  alias: string;
  /** Absolute, with every link resolved. */
  root: string;
  /** How files without a byte order mark are decoded. */
  encoding: string;
  /** Folders in it, from its top, that are projects which the caller's token may not reach. */
  offLimits?: string[];
}

/** The worktree and the repository that stored things can belong to. */
export type Owners = Pick<Project, 'id' | 'repositoryId'>;

export interface Group {
  name: string;
  /** The aliases of its projects, then the names of its remotes. */
  members: string[];
}

/** Folders that hold Git's or the hub's own bookkeeping. No tool reads them. */
export const METADATA_FOLDERS: ReadonlySet<string> = new Set(['.git', '.repohub']);
