/** Turns a request into a command and its basis. It only reads: nothing is run. */

import path from 'node:path';
import { type Check, HubError, isInside, resolveLinks } from '@repohub/core';
import { filesIn, Globs, type Snapshot } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import type { Environment } from '@repohub/core/toolchains';
import type { CatalogContents } from '../catalog/catalog.ts';
import { requireRunnable } from '../catalog/catalogs.ts';
import {
  type Execution,
  folderOf,
  type Manifest,
  type RunnableEntry,
} from '../catalog/manifest.ts';
import { environmentFor, namedVariables } from '../processes/environment.ts';
import type { RunnerProject } from '../settings.ts';
import type { Basis, Tools } from './basis.ts';
import { type ArgumentValues, confinePaths, fillTemplate, readArguments } from './command-line.ts';
import { findProgram, type Program, scriptsOf } from './programs.ts';
import { FOLDER_NAMES, type TestCommand, testArguments, testCommandOf } from './test-command.ts';
import type { WorktreeView } from './worktree-view.ts';

export interface Resolved {
  project: RunnerProject;
  entry: RunnableEntry;
  /** As people see it. A test runner's real words have the hub's folders in them. */
  argv: string[];
  test: TestCommand | undefined;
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
  const isTest = entry.manifest.execution.test_runner !== undefined;
  const meant = isTest ? testArguments(given, { root, folder }) : given;
  const values = confinePaths(entry.manifest, meant, root, folder);
  return { entry, folder, values, argv: fillTemplate(entry, values) };
}

export async function resolveCheck(view: WorktreeView, check: Check): Promise<Resolved> {
  const { project } = view;
  const { entry, folder, values, argv } = commandFor(project, await view.catalog(), check);
  const { manifest } = entry;

  const env = environmentFor(manifest.execution);
  const test = testCommandOf(manifest.execution, values, { argv, env, root: project.root, folder });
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
  const shown = test?.invoke?.(FOLDER_NAMES);
  return {
    project,
    entry,
    argv: shown ? [...shown.argv, ...(shown.selection ?? [])] : argv,
    test,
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

/** What a result depends on besides the declared inputs, as far as can be told without running it. */
export async function toolsOf(
  view: WorktreeView,
  { manifest }: RunnableEntry,
  namedFiles: string[],
): Promise<Tools> {
  const { root } = view.project;
  const { execution } = manifest;
  const { PATH } = environmentFor(execution);
  const tools: Tools = {};
  const note = async (name: string, file: string | undefined): Promise<void> => {
    tools[name] = (file && (await view.contentHashOf(path.resolve(root, file)))) || 'none';
  };

  for (const ref of programsOf(execution)) {
    const program = findProgram(ref, root, PATH);
    await note(`program ${ref}`, 'file' in program ? program.file : undefined);
  }
  const outputs = new Globs(manifest.outputs);
  for (const script of scriptsOf(root, execution)) {
    if (!outputs.covers(script)) await note(`script ${script}`, script);
  }
  for (const file of namedFiles) await note(`file ${file}`, file);
  for (const [name, value] of namedVariables(execution)) {
    tools[`variable ${name}`] = value === undefined ? 'none' : view.worktrees.hashOfVariable(value);
  }
  const declared = path.resolve(root, folderOf(execution));
  const folder = resolveLinks(declared);
  if (folder !== declared) tools['working folder'] = path.relative(root, folder);
  return tools;
}

function programsOf({ executable_ref, preflight }: Execution): Set<string> {
  const checked = preflight.filter((check) => check.kind === 'executable');
  return new Set([executable_ref, ...checked.map((check) => check.ref || executable_ref)]);
}

/** What path arguments name outside the inputs and outputs. The manifest could not have listed it. */
function namedBeyond(
  inputs: Snapshot,
  manifest: Manifest,
  values: ArgumentValues,
  { root, folder }: { root: string; folder: string },
): { files: string[]; folders: string[] } {
  const outputs = new Globs(manifest.outputs);
  const named = Object.entries(values)
    .filter(([name]) => manifest.arguments[name]?.type === 'project_path')
    .map(([, value]) => path.relative(root, resolveLinks(path.resolve(folder, String(value)))))
    .filter((given) => given !== '' && !outputs.covers(given) && !outputs.covers(`${given}/x`))
    .filter((given) => !filesIn(inputs.list).some((input) => isInside(given, input.path)));
  return {
    files: named.filter((given) => statIfPresent(`${root}/${given}`)?.isFile()),
    folders: named.filter((given) => statIfPresent(`${root}/${given}`)?.isDirectory()),
  };
}
