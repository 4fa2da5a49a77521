/** Reads a caller's values against an entry's arguments, and fills its template. A path stays inside the project. */
import path from 'node:path';
import {
  HubError,
  isInside,
  jsonBytes,
  METADATA_FOLDERS,
  messageOf,
  preview,
  resolveLinks,
} from '@repohub/core';
import { isPlainPath } from '@repohub/core/files';
import { compileRegex } from '@repohub/core/regex';
import { suggestName } from '@repohub/core/schemas';
import {
  type ArgumentDeclaration,
  MAX_VALUE_BYTES,
  type Manifest,
  type RunnableEntry,
} from '../catalog/manifest.ts';

const HOST_NAME = /^\w[\w.@:-]{0,254}$/;

const PLACEHOLDER = /(\$?)\{([A-Za-z_]\w{0,63})\}/g;
/** A person has to read it whole. */
const MAX_COMMAND_BYTES = 65_536;

type ArgumentValue = string | number | boolean;
/** In the order of the declaration, with defaults filled in. */
export type ArgumentValues = Record<string, ArgumentValue>;

export function readArguments(manifest: Manifest, given: Record<string, unknown>): ArgumentValues {
  const names = Object.keys(manifest.arguments);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const shown = unknown.slice(0, 100);
    const advice =
      names.length > 0
        ? `${suggestName(shown, names) ?? ''} It takes: ${names.join(', ')}.`.trim()
        : 'It takes none.';
    const message = `${manifest.id} has no argument ${JSON.stringify(shown)}. ${advice}`;
    throw new HubError('invalid_argument', message);
  }

  const values = new Map<string, ArgumentValue>();
  for (const [name, declaration] of Object.entries(manifest.arguments)) {
    const offered = Object.hasOwn(given, name) ? given[name] : undefined;
    const isBlank = offered === '' && (declaration.type !== 'string' || declaration.enum);
    const value = (isBlank ? undefined : offered) ?? declaration.default;
    if (value !== undefined) values.set(name, readValue(name, declaration, value));
    else if (declaration.required) throw refusal(name, 'is required');
  }
  return Object.fromEntries(values);
}

export function readValue(
  name: string,
  declaration: ArgumentDeclaration,
  given: unknown,
): ArgumentValue {
  if (typeof given === 'object') throw refusal(name, `must be one ${declaration.type} value`);
  const text = String(given);
  if (Buffer.byteLength(text) > MAX_VALUE_BYTES) {
    throw new HubError('limit_exceeded', `arguments.${name} is over ${MAX_VALUE_BYTES} bytes.`);
  }
  if (text.includes('\0')) throw refusal(name, 'must not contain a NUL character');

  const value = typedValue(declaration.type, text);
  const shown = JSON.stringify(preview(text, 60));
  if (value === undefined) throw refusal(name, `must be of type ${declaration.type}, not ${shown}`);
  const { enum: choices, pattern } = declaration;
  if (choices && !choices.some((choice) => typedValue(declaration.type, choice) === value)) {
    throw refusal(name, `must be one of ${choices.join(', ')}, not ${shown}`);
  }
  if (pattern !== undefined && !matchesWhole(pattern, String(value))) {
    throw refusal(name, `must match ${pattern}, which ${shown} does not`);
  }
  return value;
}

export function checkPattern(pattern: string): void {
  try {
    // On its own too, so that a stray bracket cannot break out of the anchors.
    compileRegex(pattern);
    matchesWhole(pattern, '');
  } catch (error) {
    const cause = messageOf(error).split('\n').at(-1);
    throw new HubError('invalid_argument', `pattern is no regular expression (${cause}).`);
  }
}

function refusal(name: string, clause: string): HubError {
  return new HubError('invalid_argument', `arguments.${name} ${clause}.`);
}

function typedValue(type: ArgumentDeclaration['type'], text: string): ArgumentValue | undefined {
  switch (type) {
    case 'integer':
      return /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
    case 'boolean':
    case 'bool':
      return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'host_ref':
      return HOST_NAME.test(text) ? text : undefined;
    default:
      return text;
  }
}

function matchesWhole(pattern: string, text: string): boolean {
  return compileRegex(`\\A(?:${pattern})\\z`).isMatch(text);
}

/** `${NAME}` is left for the program, and `{builds}` for a test runner, unless they are arguments. */
function isPlaceholder(dollar: string | undefined, name: string, manifest: Manifest): boolean {
  const isHubFolder = name === 'builds' && manifest.execution?.test_runner !== undefined;
  return (dollar === '' && !isHubFolder) || Object.hasOwn(manifest.arguments, name);
}

export function placeholdersIn(word: string, manifest: Manifest): string[] {
  return [...word.matchAll(PLACEHOLDER)]
    .filter(([, dollar, name = '']) => isPlaceholder(dollar, name, manifest))
    .map(([, , name = '']) => name);
}

/** A value stays inside its word of the template. */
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
