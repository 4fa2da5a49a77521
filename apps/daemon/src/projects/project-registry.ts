import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { HubError, isInside, METADATA_FOLDERS, type Project, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { parseEncoding, UTF8 } from '@repohub/core/text';
import { checkName, nameFromFolder } from '../state/names.ts';
import { type Identity, IdentityFiles } from './identity.ts';
import type { ProjectRow, ProjectStore } from './project-store.ts';

export interface AddOptions {
  alias?: string;
  encoding?: string;
}

export function toProject({ id, repositoryId, alias, root, encoding }: ProjectRow): Project {
  return { id, repositoryId, alias, root, encoding };
}

/** Adds, moves and removes projects. Every method is synchronous, so registrations cannot race. */
export class ProjectRegistry {
  /** Folders refused for holding the state directory, so that calls about them can say why. */
  readonly overlapping = new Map<string, HubError>();

  constructor(
    readonly store: ProjectStore,
    private readonly stateDirectory: string,
    /** The names of the profile's remotes, which no project may have as its alias. */
    readonly remotes: string[],
  ) {
    const taken = remotes.find((name) => store.byAlias(name));
    if (!taken) return;
    const message = `In the profile, the remote ${taken} has the alias of a project. Give it another name.`;
    throw new HubError('invalid_argument', message);
  }

  /** Adding a folder again changes only what the options name. */
  add(
    folder: string,
    options: AddOptions = {},
    origin: ProjectRow['origin'] = 'added',
  ): ProjectRow {
    const root = this.checkFolder(folder);
    const encoding = options.encoding && parseEncoding(options.encoding);
    const occupant = this.store.byRoot(root);
    if (options.alias) checkName(options.alias, 'project');

    const files = new IdentityFiles(root);
    const identity = this.claimIdentity(root, files);
    const known = this.store.byId(identity.id);
    const previous = known?.removedAt === null ? known : occupant;
    const sibling = this.addedCheckoutOf(identity.repositoryId);
    const row: ProjectRow = {
      ...identity,
      root,
      alias: this.chooseAlias(options.alias ?? previous?.alias, root, sibling, [known, occupant]),
      encoding: encoding || (previous ?? sibling)?.encoding || UTF8,
      origin: known?.removedAt === null && known.origin === 'added' ? 'added' : origin,
      isLinked: files.isLinkedWorktree,
      createdAt: known?.createdAt ?? new Date().toISOString(),
      removedAt: null,
    };
    this.store.save(row, occupant?.id === row.id ? undefined : occupant);
    return row;
  }

  /** Tells the hub where a project's folder has gone. */
  move(name: string, folder: string): ProjectRow {
    const row = this.named(name);
    const root = this.checkFolder(folder);
    const files = new IdentityFiles(root);
    if (!holds(row) && !this.store.byRoot(root)) files.takeOver(row);
    if (files.read().id !== row.id) {
      throw new HubError(
        'invalid_argument',
        `${root} is not the folder that was ${row.alias}. Register it with repohub project add.`,
      );
    }
    if (root !== row.root && holds(row)) {
      const message = `${row.alias} is still at ${row.root}, so ${root} is a copy. Add it as a new project.`;
      throw new HubError('invalid_argument', message);
    }
    return this.add(root, {}, row.origin);
  }

  /** Worktrees that registered themselves go with the last checkout that a person added. */
  remove(name: string): ProjectRow {
    const row = this.named(name);
    const others = this.store.active.filter(
      (other) => other !== row && other.repositoryId === row.repositoryId,
    );
    const isStillWanted = others.some((other) => other.origin === 'added');
    this.store.retire(isStillWanted ? [row] : [row, ...others]);
    return row;
  }

  /** A project by its alias or its exact folder. */
  named(name: string): ProjectRow {
    const byFolder = path.isAbsolute(name) ? this.store.byRoot(resolveLinks(name)) : undefined;
    const row = byFolder ?? this.store.byAlias(name);
    if (row) return row;
    throw new HubError(
      'project_not_registered',
      `"${name}" is not a project. See repohub project list.`,
    );
  }

  addedCheckoutOf(repositoryId: string): ProjectRow | undefined {
    return this.store.active.find(
      (row) => row.repositoryId === repositoryId && row.origin === 'added',
    );
  }

  /** Why a registered project cannot be served now, if it cannot. */
  problemWith(row: ProjectRow): HubError | undefined {
    if (!statIfPresent(row.root)?.isDirectory()) {
      return new HubError(
        'source_not_found',
        `The folder of ${row.alias}, ${row.root}, is gone. If it has moved, run ` +
          `repohub project move ${row.alias} NEW_PATH.`,
      );
    }
    if (!isOpenToHub(row.root)) {
      return new HubError(
        'source_not_found',
        `The hub has no permission to open ${row.root}, the folder of ${row.alias}. Ask the person to restore it.`,
      );
    }
    if (!holds(row)) {
      return new HubError(
        'project_not_registered',
        `${row.root} is no longer the checkout that was registered as ${row.alias}. ` +
          'To serve what is there now, a person runs repohub project add on it, and then ' +
          'repohub project adopt to keep the earlier records and plans.',
      );
    }
    return this.overlapWith(row.root);
  }

  dropVanishedWorktrees(): void {
    const vanished = this.store.active.filter((row) => row.origin === 'worktree' && !holds(row));
    if (vanished.length > 0) this.store.retire(vanished);
  }

  private checkFolder(folder: string): string {
    const root = resolveLinks(folder);
    if (!statIfPresent(root)?.isDirectory()) {
      throw new HubError('source_not_found', `${folder} is not a folder.`);
    }
    if (root.split('/').some((name) => METADATA_FOLDERS.has(name))) {
      throw new HubError(
        'invalid_argument',
        `${root} is repository metadata. Add the folder above it.`,
      );
    }
    const overlap = this.overlapWith(root);
    if (!overlap) return root;
    this.overlapping.set(root, overlap);
    throw overlap;
  }

  private overlapWith(root: string): HubError | undefined {
    const state = this.stateDirectory;
    if (!isInside(root, state) && !isInside(state, root)) return undefined;
    return new HubError(
      'workspace_state_overlap',
      `${root} and the state directory ${state} lie one inside the other, so agents could read ` +
        'its tokens. Choose another folder, or start the hub with another --state-dir.',
    );
  }

  private claimIdentity(root: string, files: IdentityFiles): Identity {
    // A project registered while its folder was read-only keeps the ids derived from its path.
    const current = files.read();
    const identity = this.store.byRoot(root)?.id === current.id ? current : files.ensure();
    const isTakenElsewhere = ({ id, repositoryId }: Identity): boolean =>
      this.store.ofRepository(repositoryId).some((other) => {
        if (other.root === root || !holds(other)) return false;
        return other.id === id || !files.sharesGitDataWith(new IdentityFiles(other.root));
      });
    if (!isTakenElsewhere(identity)) return identity;

    const renewed = files.renew();
    if (!isTakenElsewhere(renewed)) return renewed;
    throw new HubError(
      'invalid_argument',
      `${root} is a read-only copy of another project, and cannot be given an identity of its own.`,
    );
  }

  private chooseAlias(
    wanted: string | undefined,
    root: string,
    sibling: ProjectRow | undefined,
    ownRows: (ProjectRow | undefined)[],
  ): string {
    const isFree = (alias: string): boolean => {
      const holder = this.store.byAlias(alias);
      return holder ? ownRows.includes(holder) : !this.remotes.includes(alias);
    };
    if (wanted && isFree(wanted)) return wanted;
    if (wanted)
      throw new HubError('invalid_argument', `The alias "${wanted}" is taken. Choose another.`);

    const folderName = nameFromFolder(path.basename(root));
    const base = sibling ? `${nameFromFolder(sibling.alias)}@${folderName}` : folderName;
    let alias = base;
    for (let number = 2; !isFree(alias); number++) alias = `${base}-${number}`;
    return alias;
  }
}

function isOpenToHub(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Whether the project's folder is still the one that was registered. */
export function holds(row: ProjectRow): boolean {
  if (!statIfPresent(row.root)) return false;
  const files = new IdentityFiles(row.root);
  if (files.read().id !== row.id) return false;
  files.shelterInGit(row);
  return true;
}
