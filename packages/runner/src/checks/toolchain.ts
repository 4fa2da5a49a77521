/** What a result depends on besides the declared inputs, as far as can be told without running it. */

import path from 'node:path';
import { isInside, resolveLinks } from '@repohub/core';
import type { Snapshot } from '@repohub/core/file-sets';
import { filesIn, Globs } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import {
  type Execution,
  folderOf,
  type Manifest,
  type RunnableEntry,
} from '../catalog/manifest.ts';
import { scriptsOf } from '../catalog/scripts.ts';
import { environmentFor, namedVariables } from '../processes/environment.ts';
import type { ArgumentValues } from './argument-values.ts';
import type { Tools } from './basis.ts';
import { findProgram } from './programs.ts';
import type { WorktreeView } from './worktree-view.ts';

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
export function namedBeyond(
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
