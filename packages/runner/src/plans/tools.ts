/** What a result depends on besides the declared inputs, as far as can be told without running it. */
import path from 'node:path';
import { resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import {
  type Execution,
  folderOf,
  type Manifest,
  type RunnableEntry,
} from '../catalog/manifest.ts';
import { scriptsOf } from '../catalog/scripts.ts';
import { FilePatterns } from '../files/file-patterns.ts';
import type { Snapshot } from '../files/input-set.ts';
import type { Look } from '../look.ts';
import { environmentFor, namedVariables } from '../processes/environment.ts';
import type { ArgumentValues } from './argument-values.ts';
import type { Tools } from './basis.ts';
import { findProgram } from './programs.ts';

export async function toolsOf(
  look: Look,
  { manifest }: RunnableEntry,
  namedFiles: string[],
): Promise<Tools> {
  const { root } = look.project;
  const { execution } = manifest;
  const { PATH } = environmentFor(execution);
  const tools: Tools = {};
  const note = async (name: string, file: string | undefined): Promise<void> => {
    tools[name] = (file && (await look.identityOf(path.resolve(root, file)))) || 'none';
  };

  for (const ref of programsOf(execution)) {
    const program = findProgram(ref, root, PATH);
    await note(`program ${ref}`, 'file' in program ? program.file : undefined);
  }
  const outputs = new FilePatterns(manifest.outputs);
  for (const script of scriptsOf(root, execution)) {
    if (!outputs.covers(script)) await note(`script ${script}`, script);
  }
  for (const file of namedFiles) await note(`file ${file}`, file);
  for (const [name, value] of namedVariables(execution)) {
    tools[`variable ${name}`] = value === undefined ? 'none' : look.seal(value);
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
  const outputs = new FilePatterns(manifest.outputs);
  const named = Object.entries(values)
    .filter(([name]) => manifest.arguments[name]?.type === 'project_path')
    .map(([, value]) => path.relative(root, resolveLinks(path.resolve(folder, String(value)))))
    .filter((given) => given !== '' && !outputs.covers(given) && !outputs.covers(`${given}/x`))
    .filter(
      (given) => !inputs.paths.some((input) => input === given || input.startsWith(`${given}/`)),
    );
  return {
    files: named.filter((given) => statIfPresent(`${root}/${given}`)?.isFile()),
    folders: named.filter((given) => statIfPresent(`${root}/${given}`)?.isDirectory()),
  };
}
