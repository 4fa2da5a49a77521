import type * as z from 'zod';
import { HubError } from '../errors.ts';
import { isRecord } from '../json.ts';
import { checkDepth } from '../limits.ts';
import { describeIssues } from './describe-issues.ts';
import type { JsonSchema } from './json-schema.ts';

/**
 * Reads arguments the way models write them: `"7"` for 7, `"true"` for true, one value for a list,
 * a choice in any letter case, and null or `""` for "not given". What fits no such reading is left for the schema to refuse.
 */
export function normalise(value: unknown, schema: JsonSchema | undefined): unknown {
  switch (schema?.type) {
    case 'integer':
    case 'number':
      return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value.trim())
        ? Number(value)
        : value;
    case 'boolean':
      return typeof value === 'string' && /^(true|false)$/i.test(value)
        ? value.toLowerCase() === 'true'
        : value;
    case 'string':
      return asText(value, schema);
    case 'array':
      return listOf(value)
        .filter((item) => isGiven(item, schema.items))
        .map((item) => normalise(item, schema.items));
    case 'object': {
      const fields = typeof value === 'string' ? parseIfJson(value) : value;
      return isRecord(fields) ? normaliseFields(fields, schema) : value;
    }
    default:
      return value;
  }
}

export function parseArguments<Input extends z.ZodObject>(
  input: Input,
  schema: JsonSchema,
  given: unknown,
): z.output<Input> {
  return parseExactly(input, normalise(given, schema));
}

/** For a program's request, which gets none of the leniency that a model's does. */
export function parseExactly<Input extends z.ZodType>(
  input: Input,
  given: unknown,
): z.output<Input> {
  const parsed = input.safeParse(given, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new HubError('invalid_argument', describeIssues(parsed.error, input, 'argument'));
}

export function asArguments(given: unknown): Record<string, unknown> {
  if (isRecord(given)) return given;
  throw new HubError('invalid_argument', 'The arguments must be a JSON object.');
}

function asText(value: unknown, { enum: choices }: JsonSchema): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') return value;
  return (
    choices?.find((choice) => String(choice).toLowerCase() === value.trim().toLowerCase()) ?? value
  );
}

/** A list of blanks is not given, where an empty list may clear a field. */
function isGiven(value: unknown, schema: JsonSchema | undefined): boolean {
  if (Array.isArray(value) && value.length > 0)
    return value.some((item) => isGiven(item, schema?.items));
  return value !== null && (value !== '' || schema?.keepsEmpty === true);
}

function normaliseFields(
  fields: Record<string, unknown>,
  { properties = {} }: JsonSchema,
): unknown {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    if (!Object.hasOwn(properties, name)) return [[name, value]];
    return isGiven(value, properties[name]) ? [[name, normalise(value, properties[name])]] : [];
  });
  return Object.fromEntries(entries);
}

function listOf(value: unknown): unknown[] {
  const list = typeof value === 'string' && /^\[\s*["\]]/.test(value) ? parseIfJson(value) : value;
  return Array.isArray(list) ? list : [value];
}

function parseIfJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    checkDepth(value);
    return value;
  } catch {
    return text;
  }
}
