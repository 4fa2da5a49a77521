/** Runs a command under bubblewrap: no network, and no writes but to its declared outputs. */

import { closeSync, mkdirSync, openSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { isInside, METADATA_FOLDERS, resolveLinks } from '@repohub/core';
import { findGitLayout, isPlainPath, statIfPresent } from '@repohub/core/files';
import { findOnPath } from '../checks/programs.ts';
import type { HubFolders } from '../test-runners/test-runner.ts';
import type { Command } from './messages.ts';

/** Each gets an empty stand-in: for scratch files, and to hide the sockets of other services. */
const EMPTIED_FOLDERS = ['/tmp', '/var/tmp', '/run'];
const ISOLATION = ['--unshare-all', '--cap-drop', 'ALL', '--ro-bind', '/', '/'];
const FRESH_MOUNTS = ['--dev', '/dev', '--proc', '/proc'];

interface Opening {
  file: string;
  isFolder: boolean;
}

export class Sandbox {
  private constructor(
    private readonly program: string,
    private readonly root: string,
    private readonly stateDirectory: string,
    private readonly openings: Opening[],
  ) {}

  /** The sandbox, or a sentence on why it cannot be enforced. */
  static plan(root: string, outputs: string[], stateDirectory: string): Sandbox | string {
    if (process.platform !== 'linux') return 'sandbox needs Linux.';
    const found = findOnPath('bwrap', process.env.PATH ?? '/usr/bin:/bin');
    if ('problem' in found) return `sandbox needs bubblewrap. ${found.problem}`;
    if (isInside(root, resolveLinks(found.file))) return 'bwrap must not come from the project.';

    const openings: Opening[] = [];
    for (const glob of outputs) {
      const opening = openingFor(root, glob);
      if (typeof opening === 'string') return `sandbox cannot open output ${glob}: ${opening}`;
      openings.push(opening);
    }
    return new Sandbox(found.file, root, stateDirectory, openings);
  }

  /** A probe may write nothing. A test runner gets the hub's `folders` too. */
  wrap({ file, argv, cwd, env }: Command, mayWrite: boolean, folders?: HubFolders): Command {
    const emptied = [...new Set(EMPTIED_FOLDERS.map(resolveLinks))].filter(statIfPresent);
    const needed = [
      ...(env.PATH?.split(':') ?? []),
      path.isAbsolute(file) ? resolveLinks(file) : this.root,
      findGitLayout(this.root)?.commonDir ?? this.root,
      folders?.support ?? this.root,
      this.root,
    ].filter((folder) => emptied.some((other) => folder !== other && isInside(other, folder)));
    const variables = Object.entries({ ...env, TMPDIR: '/tmp' });
    const writable = [
      ...(mayWrite ? this.openings.map((opening) => opening.file) : []),
      ...(folders ? [folders.reports, folders.builds] : []),
    ];

    const options = [
      ...ISOLATION,
      ...FRESH_MOUNTS,
      ...emptied.flatMap((folder) => ['--tmpfs', folder]),
      ...needed.flatMap((folder) => ['--ro-bind-try', folder, folder]),
      ...['--tmpfs', this.stateDirectory],
      ...writable.flatMap((place) => ['--bind', place, place]),
      // These would act on bwrap itself, before there is a sandbox.
      ...variables.filter(isForLoader).flatMap((variable) => ['--setenv', ...variable]),
      ...['--chdir', cwd],
    ];
    return {
      file: this.program,
      argv: [...options, '--', file, ...argv],
      cwd,
      env: Object.fromEntries(variables.filter((variable) => !isForLoader(variable))),
    };
  }

  /** Only what exists can be mounted. The result removes the files that stayed as they were made. */
  makeOutputs(): () => void {
    const made: { file: string; mtimeMs: number | undefined }[] = [];
    for (const { file, isFolder } of this.openings) {
      mkdirSync(isFolder ? file : path.dirname(file), { recursive: true });
      if (statIfPresent(file)) continue;
      closeSync(openSync(file, 'wx'));
      // Any write, even of nothing, then shows.
      utimesSync(file, 0, 0);
      made.push({ file, mtimeMs: statIfPresent(file)?.mtimeMs });
    }
    return () => {
      for (const { file, mtimeMs } of made) {
        if (statIfPresent(file)?.mtimeMs === mtimeMs) rmSync(file, { force: true });
      }
    };
  }
}

/** A sentence to follow bubblewrap's complaint, where that is how a lack of rights shows. */
export function remedyFor(complaint: string): string {
  if (!/Permission denied|Operation not permitted|No permissions/.test(complaint)) return '';
  return (
    '. On Ubuntu 24.04 and later AppArmor does this: ask the person to give bwrap an AppArmor ' +
    'profile that allows userns, as docs/runner.md shows. Elsewhere, allow unprivileged user namespaces.'
  );
}

function isForLoader([name]: [string, string]): boolean {
  return /^(?:LD_|GCONV_PATH$|GLIBC_)/.test(name);
}

function openingFor(root: string, glob: string): Opening | string {
  const fixed = glob.replaceAll('\\', '/').replace(/\/\*\*(?:\/\*)?$/, '/');
  if (/[*?{]|^!/.test(fixed)) return 'a mount is a whole file or folder. Write FILE or FOLDER/**.';
  const file = path.resolve(root, fixed);
  if (
    file === root ||
    path
      .relative(root, file)
      .split('/')
      .some((name) => METADATA_FOLDERS.has(name))
  ) {
    return "it holds the repository's metadata.";
  }
  if (!isPlainPath(root, file)) return 'it goes through a link.';
  return { file, isFolder: fixed.endsWith('/') || statIfPresent(file)?.isDirectory() === true };
}
