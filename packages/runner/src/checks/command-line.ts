/** Fills an entry's template. A value stays inside its word, and a path inside the project. */

import path from 'node:path';
import {
  HubError,
  isInside,
  jsonBytes,
  METADATA_FOLDERS,
  preview,
  resolveLinks,
} from '@repohub/core';
import { isPlainPath } from '@repohub/core/files';
import type { Manifest, RunnableEntry } from '../catalog/manifest.ts';
import { type ArgumentValues, refusal } from './argument-values.ts';

const PLACEHOLDER = /(\$?)\{([A-Za-z_]\w{0,63})\}/g;
/** A person has to read it whole. */
const MAX_COMMAND_BYTES = 65_536;

/** `${NAME}` is left for the program, unless the entry declares such an argument. */
function isPlaceholder(dollar: string | undefined, name: string, manifest: Manifest): boolean {
  return dollar === '' || Object.hasOwn(manifest.arguments, name);
}

export function placeholdersIn(word: string, manifest: Manifest): string[] {
  return [...word.matchAll(PLACEHOLDER)]
    .filter(([, dollar, name = '']) => isPlaceholder(dollar, name, manifest))
    .map(([, , name = '']) => name);
}

export function fillTemplate({ manifest }: RunnableEntry, values: ArgumentValues): string[] {
  let bytes = jsonBytes(values);
  return manifest.execution.argv_template.map((template) => {
    const word = template.replace(PLACEHOLDER, (whole, dollar: string, name: string) => {
      if (!isPlaceholder(dollar, name, manifest)) return whole;
      if (Object.hasOwn(values, name)) return `${dollar}${values[name]}`;
      if (Object.hasOwn(manifest.arguments, name))
        throw refusal(name, 'is required by the command');
      const message = `The command of ${manifest.id} has {${name}}, which its arguments do not declare.`;
      throw new HubError('capability_not_executable', message);
    });
    bytes += jsonBytes(word);
    if (bytes > MAX_COMMAND_BYTES) {
      const message = `The command and its arguments are over ${MAX_COMMAND_BYTES} bytes.`;
      throw new HubError('limit_exceeded', message);
    }
    const namesOption = template.startsWith('-')
      ? /^--?\{/.test(template) && !/^-\d+$/.test(word)
      : word.startsWith('-');
    if (namesOption) checkOption(template, manifest, values);
    return word;
  });
}

/** Only a value that the manifest itself spells out may start or name an option. */
function checkOption(template: string, manifest: Manifest, values: ArgumentValues): void {
  for (const name of placeholdersIn(template, manifest)) {
    const declaration = manifest.arguments[name];
    if (declaration?.enum || declaration?.default === String(values[name])) continue;
    throw refusal(name, 'would start a word with "-", which the program would take for an option');
  }
}

/** Gives each path argument as the program will get it: from the folder that it runs in. */
export function confinePaths(
  manifest: Manifest,
  values: ArgumentValues,
  root: string,
  folder: string,
): ArgumentValues {
  const confined = Object.entries(values).map(([name, value]) => {
    const isPath = manifest.arguments[name]?.type === 'project_path';
    return [name, isPath ? confine(name, String(value), root, folder) : value];
  });
  return Object.fromEntries(confined);
}

function confine(name: string, given: string, root: string, folder: string): string {
  const file = path.resolve(folder, given);
  const resolved = resolveLinks(file);
  const subject = `arguments.${name} ${JSON.stringify(preview(given, 200))}`;
  // Resolving leaves only links that lead nowhere yet, and a write would follow one.
  if (!isPlainPath(root, resolved)) {
    throw new HubError(
      'workspace_escape',
      `${subject} leads out of the project. Use a path in it.`,
    );
  }
  const names = path.relative(root, resolved).toLowerCase().split('/');
  if (names.some((part) => METADATA_FOLDERS.has(part))) {
    throw new HubError('invalid_argument', `${subject} is repository metadata.`);
  }

  // The system resolves `..` after a link, so such a path is passed as it was checked.
  const isPlain = !path.isAbsolute(given) && !given.split('/').includes('..');
  const passed = isPlain
    ? given
    : path.relative(folder, isInside(root, file) ? file : resolved) || '.';
  // Programs read a leading @ as a file of options, and ~ or a colon as another place.
  return /^[@~+]|^[^/:]*:[^:]/.test(passed) ? `./${passed}` : passed;
}
