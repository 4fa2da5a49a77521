/** Reads a caller's values against an entry's declared arguments. */
import { HubError, messageOf, preview } from '@repohub/core';
import { compileRegex } from '@repohub/core/regex';
import { closest } from 'fastest-levenshtein';
import { type ArgumentDeclaration, MAX_VALUE_BYTES, type Manifest } from '../catalog/manifest.ts';

const HOST_NAME = /^\w[\w.@:-]{0,254}$/;

export type ArgumentValue = string | number | boolean;
/** In the order of the declaration, with defaults filled in. */
export type ArgumentValues = Record<string, ArgumentValue>;

export function readArguments(manifest: Manifest, given: Record<string, unknown>): ArgumentValues {
  const names = Object.keys(manifest.arguments);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const shown = unknown.slice(0, 100);
    const advice =
      names.length > 0
        ? `The nearest is "${closest(shown, names)}". It takes: ${names.join(', ')}.`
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

export function refusal(name: string, clause: string): HubError {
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
