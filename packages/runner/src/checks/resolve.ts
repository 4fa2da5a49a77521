/** Turns a request into a command and its basis. It only reads: nothing is run. */

import path from 'node:path';
import type { Check } from '@repohub/core';
import { HubError, isInside, resolveLinks } from '@repohub/core';
import type { Snapshot } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import type { CatalogContents } from '../catalog/catalog.ts';
import { requireRunnable } from '../catalog/catalogs.ts';
import { folderOf, type RunnableEntry } from '../catalog/manifest.ts';
import { type Environment, environmentFor } from '../processes/environment.ts';
import type { RunnerProject } from '../settings.ts';
import { type ArgumentValues, readArguments } from './argument-values.ts';
import type { Basis } from './basis.ts';
import { confinePaths, fillTemplate } from './command-line.ts';
import { findProgram, type Program } from './programs.ts';
import { namedBeyond, toolsOf } from './toolchain.ts';
import type { WorktreeView } from './worktree-view.ts';

export interface Resolved {
  project: RunnerProject;
  entry: RunnableEntry;
  argv: string[];
  /** Where it runs: absolute, with links resolved. */
  folder: string;
  relativeFolder: string;
  env: Environment & { PATH: string };
  program: Program;
  /** The hash of the program's file. */
  identity: string | undefined;
  inputs: Snapshot;
  /** Files that path arguments name, and the inputs do not cover. */
  namedFiles: string[];
  basis: Basis;
}

/** Refuses a check that could not run, without looking at its inputs. */
export function commandFor(
  { root }: RunnerProject,
  catalog: CatalogContents,
  check: Check,
): Pick<Resolved, 'entry' | 'folder' | 'argv'> & { values: ArgumentValues } {
  const entry = requireRunnable(catalog, check.capabilityId);
  const folder = workingFolder(root, entry);
  const given = readArguments(entry.manifest, check.arguments ?? {});
  const values = confinePaths(entry.manifest, given, root, folder);
  return { entry, folder, values, argv: fillTemplate(entry, values) };
}

export async function resolveCheck(view: WorktreeView, check: Check): Promise<Resolved> {
  const { project } = view;
  const { entry, folder, values, argv } = commandFor(project, await view.catalog(), check);
  const { manifest } = entry;

  const env = environmentFor(manifest.execution);
  const program = findProgram(manifest.execution.executable_ref, project.root, env.PATH);
  const listed = await view.inputsOf(manifest);
  const named = namedBeyond(listed, manifest, values, { root: project.root, folder });
  const inputs =
    named.folders.length > 0 ? { ...listed, unseen: [...listed.unseen, ...named.folders] } : listed;
  const tools = await toolsOf(view, entry, named.files);
  const basis: Basis = {
    capabilityId: manifest.id,
    declaration: entry.declaration,
    arguments: values,
    configuration: check.configuration ?? 'default',
    tools,
    inputs: inputs.digest,
  };
  const identity = 'file' in program ? await view.contentHashOf(program.file) : undefined;
  const relativeFolder = path.relative(project.root, folder) || '.';
  return {
    project,
    entry,
    argv,
    folder,
    relativeFolder,
    env,
    program,
    identity,
    inputs,
    namedFiles: named.files,
    basis,
  };
}

function workingFolder(root: string, { manifest }: RunnableEntry): string {
  const declared = folderOf(manifest.execution);
  const folder = resolveLinks(path.resolve(root, declared));
  const subject = `The cwd of ${manifest.id}, ${JSON.stringify(declared)},`;
  if (!isInside(root, folder)) {
    throw new HubError('workspace_escape', `${subject} leads out of the project.`);
  }
  if (statIfPresent(folder)?.isDirectory()) return folder;
  throw new HubError('capability_not_executable', `${subject} is not a folder of the project.`);
}
